/* The SIMD convex cast of spheres, capsules, OBBs and hulls against brushes, four planes at a time. It
 * settles two cases, which are nearly all: a plane keeps the two apart, or the mover strikes well inside a
 * face. The rest go to convex_cast. */
#ifndef CAROM_COLLIDE_CONVEX_CAST_WIDE_H
#define CAROM_COLLIDE_CONVEX_CAST_WIDE_H

#include "collide/sweep_wide.h"

/* How far the mover reaches against each of four normals. */
INLINE D4 mover_reach(const Convex *solid, D4 x, D4 y, D4 z)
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

INLINE WidePlanes convex_cast_block(const Sweep *sweep, const PlaneBlock *block)
{
    D4 x = d4_load(block->x), y = d4_load(block->y), z = d4_load(block->z);
    D4 distance = d4_sub(block_heights(block, sweep->from), mover_reach(sweep->solid, x, y, z));
    return wide_planes(sweep, false, distance, d4_sub(d4_all(0), d4_dot(x, y, z, sweep->delta)));
}

/* Where the mover's leading point is when it has sunk into the contact's plane. */
INLINE Vec mover_tip(const Sweep *sweep, const Contact *contact)
{
    return vec_add(convex_tip(sweep->solid, contact->normal),
                   vec_along(sweep->from, sweep->delta, contact->enter));
}

/* Which heights are not below the plane by more than the skin. */
INLINE unsigned convex_cast_shallow(const Sweep *sweep, D4 heights)
{
    return d4_bits(d4_ge(heights, d4_all(-sweep->skin)));
}

INLINE int convex_cast_hit(const Sweep *sweep, Contact *contact)
{
    double rate = -vec_dot(contact->normal, sweep->delta);
    contact->stop = sweep_stop(sweep, contact->enter * rate - sweep->tolerance, rate);
    contact->leave = INFINITY;
    return CONTACT_HIT;
}

INLINE int convex_cast_finish(const Sweep *sweep, const WideClip *clip, const Brush *brush,
                              const PlaneBlock *blocks, Contact *contact)
{
    contact->enter = d4_largest(clip->enter);
    if (contact->enter < sweep->after || contact->enter > lesser(sweep->end, d4_smallest(clip->leave)))
        return CONTACT_UNSURE;
    unsigned lane = (unsigned)__builtin_ctz(d4_bits(d4_ge(clip->enter, d4_all(contact->enter))));
    contact->plane = (int)lane_of(clip->plane, lane) + (int)lane;
    contact->normal = brush_normal(blocks, (unsigned)contact->plane);
    Vec tip = mover_tip(sweep, contact);
    unsigned shallow = convex_cast_shallow(sweep, d4_of(vec_sub(brush->box.low, tip), -PLANE_UNUSED)) |
                       convex_cast_shallow(sweep, d4_of(vec_sub(tip, brush->box.high), -PLANE_UNUSED)) << 4;
    /* Only the plane that is struck may be near the tip. */
    for (unsigned i = 0; blocks && i < brush->blocks; i++) {
        unsigned more = convex_cast_shallow(sweep, block_heights(&blocks[i], tip));
        if (shallow && more)
            return CONTACT_UNSURE;
        shallow |= more;
    }
    return shallow & (shallow - 1) ? CONTACT_UNSURE : convex_cast_hit(sweep, contact);
}

INLINE int convex_cast_brush(const Sweep *sweep, const WideSweep *wide, const Brush *brush,
                             const PlaneBlock *blocks, double limit, Contact *contact)
{
    WideClip clip;
    D4 front;
    if (!wide_box(sweep, wide, false, brush, limit, &clip, &front))
        return CONTACT_NONE;
    for (unsigned i = 0; blocks && i < brush->blocks; i++) {
        WidePlanes planes = convex_cast_block(sweep, &blocks[i]);
        if (d4_bits(wide_separates(sweep, planes, limit)))
            return CONTACT_NONE;
        wide_clip(&clip, planes, BRUSH_BOX_PLANES + 4 * i);
    }
    return convex_cast_finish(sweep, &clip, brush, blocks, contact);
}

#endif
