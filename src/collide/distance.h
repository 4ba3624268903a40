/* The distance and nearest points of two convex solids, by GJK. Only their cores count: the radius of a
 * sphere or capsule is left to the caller. */
#ifndef CAROM_COLLIDE_DISTANCE_H
#define CAROM_COLLIDE_DISTANCE_H

#include "collide/convex.h"

typedef struct {
    double distance; /* zero if they meet; the other fields then mean little */
    Vec normal;      /* from the piece toward the mover */
    Vec point;       /* on the piece's core */
} Proximity;

/* The mover is first moved by `shift`. `guess` is a likely normal, or zero; a good one saves steps. */
Proximity distance_between(const Convex *mover, Vec shift, const Convex *piece, Vec guess);

/* From the nearest point of a segment to a point. */
INLINE Vec away_from_edge(Vec point, Vec from, Vec to)
{
    Vec edge = vec_sub(to, from), away = vec_sub(point, from);
    double along = vec_dot(away, edge), square = vec_dot(edge, edge);
    if (along <= 0 || along >= square)
        return along <= 0 ? away : vec_sub(point, to);
    away = vec_along(away, edge, -along / square);
    return vec_along(away, edge, -vec_dot(away, edge) / square);
}

#endif
