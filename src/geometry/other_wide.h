/* Spheres, capsules, OBBs and hulls against brushes and triangles, four planes at a time. Two cases are
 * settled here, which are nearly all: a plane keeps the two apart, or the mover strikes well inside a face.
 */
#ifndef CAROM_OTHER_WIDE_H
#define CAROM_OTHER_WIDE_H

#include "geometry/sweep_wide.h"

/* How far the mover reaches against each of four normals. */
INLINE D4 other_reach(const Convex *solid, D4 x, D4 y, D4 z)
{
    const Polytope *core = solid->core;
    if (core->vertex_count == 1)
        return d4_all(solid->radius);
    D4 u = d4_dot(x, y, z, solid->basis.x);
    if (core->vertex_count == 2)
        return d4_add(d4_abs(u), d4_all(solid->radius));
    D4 v = d4_dot(x, y, z, solid->basis.y), w = d4_dot(x, y, z, solid->basis.z);
    if (core == &polytope_cube)
        return d4_add(d4_add(d4_abs(u), d4_abs(v)), d4_abs(w));
    D4 least = d4_all(INFINITY);
    for (uint32_t i = 0; i < core->vertex_count; i++)
        least = d4_min(least, d4_dot(u, v, w, core->vertices[i]));
    return d4_sub(d4_all(0), d4_add(least, d4_dot(x, y, z, solid->origin)));
}

INLINE WidePlanes other_block(const Sweep *sweep, const PlaneBlock *block)
{
    D4 x = d4_load(block->x), y = d4_load(block->y), z = d4_load(block->z);
    D4 distance = d4_sub(block_heights(block, sweep->from), other_reach(sweep->solid, x, y, z));
    return wide_planes(sweep, false, distance, d4_sub(d4_all(0), d4_dot(x, y, z, sweep->delta)));
}

/* Where the mover's leading point is when it has sunk into the contact's plane. */
INLINE Vec other_tip(const Sweep *sweep, const Contact *contact)
{
    return vec_add(convex_tip(sweep->solid, contact->normal),
                   vec_along(sweep->from, sweep->delta, contact->enter));
}

/* Which heights are not below the plane by more than the skin. */
INLINE unsigned other_shallow(const Sweep *sweep, D4 heights)
{
    return d4_bits(d4_ge(heights, d4_all(-sweep->skin)));
}

INLINE int other_hit(const Sweep *sweep, Contact *contact)
{
    double rate = -vec_dot(contact->normal, sweep->delta);
    contact->stop = sweep_stop(sweep, contact->enter * rate - sweep->tolerance, rate);
    contact->leave = INFINITY;
    return CONTACT_HIT;
}

INLINE int other_finish(const Sweep *sweep, const WideClip *clip, const Brush *brush,
                        const PlaneBlock *blocks, Contact *contact)
{
    contact->enter = d4_largest(clip->enter);
    if (contact->enter < sweep->after || contact->enter > lesser(sweep->end, d4_smallest(clip->leave)))
        return CONTACT_UNSURE;
    unsigned lane = (unsigned)__builtin_ctz(d4_bits(d4_ge(clip->enter, d4_all(contact->enter))));
    contact->plane = (int)lane_of(clip->plane, lane) + (int)lane;
    contact->normal = brush_normal(blocks, (unsigned)contact->plane);
    Vec tip = other_tip(sweep, contact);
    unsigned shallow = other_shallow(sweep, d4_of(vec_sub(brush->box.low, tip), -PLANE_UNUSED)) |
                       other_shallow(sweep, d4_of(vec_sub(tip, brush->box.high), -PLANE_UNUSED)) << 4;
    /* Only the plane that is struck may be near the tip. */
    for (unsigned i = 0; blocks && i < brush->blocks; i++) {
        unsigned more = other_shallow(sweep, block_heights(&blocks[i], tip));
        if (shallow && more)
            return CONTACT_UNSURE;
        shallow |= more;
    }
    return shallow & (shallow - 1) ? CONTACT_UNSURE : other_hit(sweep, contact);
}

INLINE int other_brush(const Sweep *sweep, const WideSweep *wide, const Brush *brush,
                       const PlaneBlock *blocks, double limit, Contact *contact)
{
    WideClip clip;
    D4 front;
    if (!wide_box(sweep, wide, false, brush, limit, &clip, &front))
        return CONTACT_NONE;
    for (unsigned i = 0; blocks && i < brush->blocks; i++) {
        WidePlanes planes = other_block(sweep, &blocks[i]);
        if (d4_bits(wide_separates(sweep, planes, limit)))
            return CONTACT_NONE;
        wide_clip(&clip, planes, BRUSH_BOX_PLANES + 4 * i);
    }
    return other_finish(sweep, &clip, brush, blocks, contact);
}

/* A triangle's three edges, and one of no length. */
typedef struct {
    Vec4 start, way;
} Edges;

INLINE Edges edges_of(const Vec corners[3])
{
    Vec a = corners[0], b = corners[1], c = corners[2];
    Vec4 start = {d4(a.x, b.x, c.x, a.x), d4(a.y, b.y, c.y, a.y), d4(a.z, b.z, c.z, a.z)};
    Vec4 end = {d4(b.x, c.x, a.x, a.x), d4(b.y, c.y, a.y, a.y), d4(b.z, c.z, a.z, a.z)};
    return (Edges){start, vec4_sub(end, start)};
}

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
INLINE bool other_passes_by(const Sweep *sweep, const Edges *edges, double facing)
{
    if (fabs(facing) <= sweep->noise)
        return false;
    PlaneBlock sides;
    edge_planes(edges, vec_scale(sweep->delta, copysign(1, facing)), &sides);
    return d4_bits(d4_ge(other_block(sweep, &sides).distance, d4_all(sweep->skin))) != 0;
}

/* A quotient held from 0 to 1. NaN gives 0. */
INLINE D4 share_of(D4 part, D4 whole)
{
    return d4_min(d4_max(d4_div(part, whole), d4_all(0)), d4_all(1));
}

/* Whether the mover stays more than a skin from the triangle up to `limit`, as seen along the shortest way
 * from one of the edges to the path of its middle. That finds nearly every near miss of a sphere. */
INLINE bool other_stays_clear(const Sweep *sweep, const Edges *edges, const Vec corners[3], double limit)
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
    D4 reach = other_reach(sweep->solid, normal.x, normal.y, normal.z);
    return d4_bits(d4_ge(d4_sub(least, reach), d4_all(2 * sweep->skin))) != 0;
}

INLINE int other_triangle(const Sweep *sweep, const Vec corners[3], double limit, Contact *contact)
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
    if (d4_bits(wide_separates(sweep, other_block(sweep, &sides), limit)))
        return CONTACT_NONE;
    contact->enter = closes ? gap / rate : -1;
    contact->plane = NO_PLANE;
    if (contact->enter >= sweep->after && contact->enter <= sweep->end &&
        !other_shallow(sweep, block_heights(&sides, other_tip(sweep, contact))))
        return other_hit(sweep, contact);
    bool misses = (sweep->solid->core != &polytope_point && other_passes_by(sweep, &edges, -side * rate)) ||
                  other_stays_clear(sweep, &edges, corners, limit);
    return misses ? CONTACT_NONE : CONTACT_UNSURE;
}

#endif
