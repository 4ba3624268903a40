/* A sweep clipped by planes, one at a time: what is left is the time that the mover spends inside all. */
#ifndef CAROM_CLIP_H
#define CAROM_CLIP_H

#include "geometry/sweep.h"

typedef struct {
    const Sweep *sweep;
    double limit;
    Contact contact;
    double distance, rate; /* of the plane that gave the normal */
    double second;         /* when the last plane that faces another way is crossed */
} Clip;

INLINE Clip clip_begin(const Sweep *sweep, double limit)
{
    return (Clip){sweep, limit, {-INFINITY, INFINITY, -INFINITY, {0, 0, 0}, NO_PLANE}, 0, 0, -INFINITY};
}

/* An AxisVisitor. False if the plane keeps the two apart. */
bool clip_plane(void *clip, Vec normal, double distance);

#endif
