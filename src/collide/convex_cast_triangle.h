/* The SIMD convex cast of spheres, capsules, OBBs and hulls against a triangle, three edges at a time. It
 * settles misses, hits well inside the face, and the plain hits of a sphere or capsule on an edge or corner.
 * The rest go to convex_cast. */
#ifndef CAROM_COLLIDE_CONVEX_CAST_TRIANGLE_H
#define CAROM_COLLIDE_CONVEX_CAST_TRIANGLE_H

#include "collide/capsule_triangle.h"
#include "collide/distance.h"
#include "collide/convex_cast_wide.h"
#include "collide/round_cast.h"

/* The planes through the edges that contain a direction, facing away from the third corner if the direction
 * faces as the triangle does. A lane whose edge runs along the direction is unused. */
INLINE void edge_planes(const Edges *edges, Vec direction, PlaneBlock *block)
{
    Vec4 normal = vec4_cross(edges->way, vec4_all(direction));
    D4 length = d4_sqrt(vec4_dot(normal, normal)), used = d4_gt(length, d4_all(0));
    normal = vec4_scale(normal, d4_select(used, d4_div(d4_all(1), length), d4_all(0)));
    d4_store(block->x, normal.x);
    d4_store(block->y, normal.y);
    d4_store(block->z, normal.z);
    d4_store(block->offset, d4_select(used, vec4_dot(normal, edges->start), d4_all(PLANE_UNUSED)));
}

/* Whether the mover's whole line passes more than a skin to one side of the triangle. */
INLINE bool convex_cast_passes_by(const Sweep *sweep, const Edges *edges, double facing)
{
    if (fabs(facing) <= sweep->noise)
        return false;
    PlaneBlock sides;
    edge_planes(edges, vec_scale(sweep->delta, copysign(1, facing)), &sides);
    return d4_bits(d4_ge(convex_cast_block(sweep, &sides).distance, d4_all(sweep->skin))) != 0;
}

/* A quotient held from 0 to 1. NaN gives 0. */
INLINE D4 share_of(D4 part, D4 whole)
{
    return clamp_share(d4_div(part, whole));
}

/* Whether the mover stays more than a skin from the triangle up to `limit`, as seen along the shortest way
 * from one of the edges to the path of its middle. That finds nearly every near miss of a sphere. */
INLINE bool convex_cast_stays_clear(const Sweep *sweep, const Edges *edges, const Vec corners[3],
                                    double limit)
{
    Vec4 path = vec4_all(vec_scale(sweep->delta, limit)), way = edges->way;
    Vec4 apart = vec4_sub(vec4_all(sweep->from), edges->start);
    D4 paths = vec4_dot(path, path), ways = vec4_dot(way, way), both = vec4_dot(path, way);
    D4 on_path = vec4_dot(path, apart), on_way = vec4_dot(way, apart);
    D4 time = share_of(d4_sub(d4_mul(both, on_way), d4_mul(on_path, ways)),
                       d4_sub(d4_mul(paths, ways), d4_mul(both, both)));
    D4 place = share_of(d4_add(d4_mul(both, time), on_way), ways);
    time = share_of(d4_sub(d4_mul(both, place), on_path), paths);
    Vec4 normal = vec4_sub(apart, vec4_sub(vec4_scale(way, place), vec4_scale(path, time)));
    normal = vec4_scale(normal, d4_div(d4_all(1), d4_sqrt(vec4_dot(normal, normal))));
    D4 height = vec4_dot(normal, vec4_all(vec_sub(sweep->from, corners[0])));
    for (int i = 1; i < 3; i++)
        height = d4_min(height, vec4_dot(normal, vec4_all(vec_sub(sweep->from, corners[i]))));
    D4 least = d4_add(height, d4_min(vec4_dot(normal, path), d4_all(0)));
    D4 reach = mover_reach(sweep->solid, normal.x, normal.y, normal.z);
    return d4_bits(d4_ge(d4_sub(least, reach), d4_all(2 * sweep->skin))) != 0;
}

/* When a point that moves along `delta` first comes within a radius of the zero of each lane, or infinity. */
INLINE D4 arrival(Vec4 from, Vec4 delta, double radius)
{
    D4 closing = d4_sub(d4_all(0), vec4_dot(from, delta));
    D4 excess = d4_sub(vec4_dot(from, from), d4_all(radius * radius));
    D4 root = d4_sqrt(d4_sub(d4_mul(closing, closing), d4_mul(vec4_dot(delta, delta), excess)));
    D4 time = d4_div(excess, d4_add(closing, root));
    return d4_select(d4_gt(d4_min(closing, time), d4_all(0)), time, d4_all(INFINITY));
}

/* A moment at which a sphere's middle is at some distance from a triangle's rim. */
typedef struct {
    double time;
    Vec normal;
} Graze;

/* When the middle first comes within a radius of an edge or a corner. The formulas lose digits at times, so
 * the answer is measured. False unless it is as exact as round_cast's, and the face is no nearer. */
INLINE bool sphere_graze(const Sweep *sweep, const Edges *edges, const Vec corners[3], double radius,
                         Graze *graze)
{
    Vec4 way = edges->way, delta = vec4_all(sweep->delta),
         apart = vec4_sub(vec4_all(sweep->from), edges->start);
    D4 ways = vec4_dot(way, way);
    D4 place = d4_div(vec4_dot(way, apart), ways), pace = d4_div(vec4_dot(way, delta), ways);
    D4 at_edge =
        arrival(vec4_sub(apart, vec4_scale(way, place)), vec4_sub(delta, vec4_scale(way, pace)), radius);
    D4 then = d4_add(place, d4_mul(pace, at_edge));
    at_edge = d4_select(d4_and(d4_ge(then, d4_all(0)), d4_ge(d4_all(1), then)), at_edge, d4_all(INFINITY));
    D4 times = d4_min(at_edge, arrival(apart, delta, radius));
    graze->time = d4_smallest(times);
    if (graze->time > sweep->end)
        return false;
    unsigned edge = (unsigned)__builtin_ctz(d4_bits(d4_ge(d4_all(graze->time), times)));
    Vec middle = vec_along(sweep->from, sweep->delta, graze->time);
    Vec away = away_from_edge(middle, corners[edge], corners[(edge + 1) % 3]);
    double distance = vec_length(away), precision = sweep->noise * ROUND_PRECISION;
    graze->normal = vec_add(vec_unit(away), vec_all(0));
    D4 heights = vec4_dot(vec4_sub(vec4_all(middle), edges->start), vec4_all(graze->normal));
    return fabs(distance - radius) <= precision && d4_smallest(heights) >= radius - precision &&
           -vec_dot(graze->normal, sweep->delta) > sweep->noise;
}

/* The contact of a sphere that starts more than a skin away, and strikes an edge or a corner. */
INLINE bool sphere_strikes_rim(const Sweep *sweep, const Edges *edges, const Vec corners[3], Vec face,
                               Contact *contact)
{
    double radius = sweep->solid->radius, delay = EDGE_DELAY * sweep->instant;
    Graze sunk, at_skin;
    if (radius < 2 * sweep->tolerance ||
        !sphere_graze(sweep, edges, corners, radius - sweep->tolerance, &sunk) ||
        !sphere_graze(sweep, edges, corners, radius + sweep->skin, &at_skin))
        return false;
    *contact = (Contact){lesser(sunk.time + delay, sweep->end), INFINITY, at_skin.time + delay,
                         at_skin.normal, NO_PLANE};
    return at_skin.time > sweep->after + delay && fabs(vec_dot(sunk.normal, face)) <= FACE_COSINE;
}

INLINE int convex_cast_triangle(const Sweep *sweep, const Vec corners[3], double limit, Contact *contact)
{
    Vec n = vec_unit(vec_cross(vec_sub(corners[1], corners[0]), vec_sub(corners[2], corners[0])));
    double height = vec_dot(n, vec_sub(sweep->from, corners[0])), side = copysign(1, height);
    contact->normal = vec_add(vec_scale(n, side), vec_all(0));
    double distance = fabs(height) - convex_reach(sweep->solid, vec_negate(contact->normal));
    double rate = -vec_dot(contact->normal, sweep->delta), gap = distance + sweep->tolerance;
    bool closes = sweep_closes(sweep, gap, rate);
    if (closes ? distance - rate * limit >= sweep->skin : gap >= 0)
        return CONTACT_NONE;
    Edges edges = edges_of(corners);
    PlaneBlock sides;
    edge_planes(&edges, n, &sides);
    if (d4_bits(wide_separates(sweep, convex_cast_block(sweep, &sides), limit)))
        return CONTACT_NONE;
    contact->enter = closes ? gap / rate : -1;
    contact->plane = NO_PLANE;
    if (contact->enter >= sweep->after && contact->enter <= sweep->end &&
        !convex_cast_shallow(sweep, block_heights(&sides, mover_tip(sweep, contact))))
        return convex_cast_hit(sweep, contact);
    if (sweep->solid->core == &polytope_segment) {
        double start = closes ? greater(sweep_stop(sweep, distance, rate), 0) : 0;
        return capsule_cast_rim(sweep, &edges, n, start, limit, contact);
    }
    bool is_sphere = sweep->solid->core == &polytope_point;
    if ((!is_sphere && convex_cast_passes_by(sweep, &edges, -side * rate)) ||
        convex_cast_stays_clear(sweep, &edges, corners, limit))
        return CONTACT_NONE;
    return is_sphere && sphere_strikes_rim(sweep, &edges, corners, n, contact) ? CONTACT_HIT : CONTACT_UNSURE;
}

#endif
