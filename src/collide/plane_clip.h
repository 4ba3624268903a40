/* Cyrus-Beck clipping of a move against planes, one at a time. Each plane narrows the interval of time in
 * which the mover is inside all of them. Fed the separating axes of two solids, it is the swept SAT. */
#ifndef CAROM_COLLIDE_PLANE_CLIP_H
#define CAROM_COLLIDE_PLANE_CLIP_H

#include "collide/sweep.h"

typedef struct {
    const Sweep *sweep;
    double limit;
    Contact contact;
    double distance, rate; /* of the plane that gave the normal */
    double second;         /* when the last plane that faces another way is crossed */
    double runner_up;      /* the same, however slightly it differs */
    double arrive, depart; /* the time that it spends less than a skin outside all */
    bool skims;            /* it runs along one of the planes */
} PlaneClip;

INLINE PlaneClip clip_begin(const Sweep *sweep, double limit)
{
    return (PlaneClip){.sweep = sweep,
                       .limit = limit,
                       .contact = {-INFINITY, INFINITY, -INFINITY, {0, 0, 0}, NO_PLANE},
                       .distance = 0,
                       .rate = 0,
                       .second = -INFINITY,
                       .runner_up = -INFINITY,
                       .arrive = 0,
                       .depart = INFINITY,
                       .skims = false};
}

/* An AxisVisitor. False if the plane keeps the two apart. */
bool clip_plane(void *clip, Vec normal, double distance);

#endif
