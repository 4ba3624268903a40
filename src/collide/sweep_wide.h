/* The SIMD kernels for points and boxes against brushes and triangles. A box is swept as a point against the
 * Minkowski sum of box and brush: each plane is moved out by how far the box reaches along its normal. The
 * planes clip the move four at a time, as clip_plane does one at a time. Where two compete for the normal,
 * the kernel hands over to convex_cast. */
#ifndef CAROM_COLLIDE_SWEEP_WIDE_H
#define CAROM_COLLIDE_SWEEP_WIDE_H

#include "base/simd.h"
#include "collide/sweep.h"

/* A wide kernel gives this in place of a ContactKind when convex_cast must decide. */
enum { CONTACT_UNSURE = CONTACT_HIT + 1 };

/* A sweep's numbers as lanes: x, y, z and one that is always inside. */
typedef struct {
    D4 top, bottom, delta, speed;
    D4 backward;  /* a mask */
    D4 closes_in; /* the mover closes on the box side that it faces if the gap is below this */
} WideSweep;

/* For each lane, over the planes so far: the latest and second latest times of entry, the earliest of
 * leaving, and the number of the first plane in the block that gave `enter`. */
typedef struct {
    D4 enter, second, leave, plane;
} WideClip;

/* Four planes, measured against a sweep: the mover's distance at time 0, the rate at which that falls, the
 * distance with the tolerance added, and a mask of the planes that it closes on. */
typedef struct {
    D4 distance, rate, gap, closes;
} WidePlanes;

INLINE WideSweep wide_sweep(const Sweep *sweep)
{
    D4 from = d4_of(sweep->from, 0), half = d4_of(sweep->half, PLANE_UNUSED), delta = d4_of(sweep->delta, 0);
    D4 speed = d4_abs(delta), zero = d4_all(0);
    D4 creeping = d4_select(d4_gt(speed, zero), d4_add(speed, speed), d4_all(-INFINITY));
    return (WideSweep){.top = d4_add(from, half),
                       .bottom = d4_sub(from, half),
                       .delta = delta,
                       .speed = speed,
                       .backward = d4_gt(zero, delta),
                       .closes_in =
                           d4_select(d4_gt(speed, d4_all(sweep->noise)), d4_all(INFINITY), creeping)};
}

INLINE D4 wide_gap(const Sweep *sweep, bool is_point, D4 distance, D4 rate)
{
    D4 noise = d4_all(sweep->noise), gap = d4_add(distance, d4_all(sweep->tolerance));
    if (!is_point)
        return gap;
    return d4_select(d4_and(d4_ge(noise, d4_abs(distance)), d4_gt(d4_abs(rate), noise)), d4_all(0), gap);
}

INLINE WidePlanes wide_planes(const Sweep *sweep, bool is_point, D4 distance, D4 rate)
{
    D4 gap = wide_gap(sweep, is_point, distance, rate);
    D4 creeps = d4_and(d4_gt(rate, d4_all(0)), d4_gt(d4_add(rate, rate), gap));
    return (WidePlanes){distance, rate, gap, d4_or(d4_gt(rate, d4_all(sweep->noise)), creeps)};
}

INLINE D4 wide_separates(const Sweep *sweep, WidePlanes planes, double limit)
{
    D4 at_limit = d4_sub(planes.distance, d4_mul(planes.rate, d4_all(limit)));
    return d4_select(planes.closes, d4_ge(at_limit, d4_all(sweep->skin)), d4_ge(planes.gap, d4_all(0)));
}

INLINE void wide_clip(WideClip *clip, WidePlanes planes, double first_plane)
{
    D4 time = d4_div(planes.gap, planes.rate);
    D4 enter = d4_select(planes.closes, time, d4_all(-INFINITY));
    clip->leave = d4_min(clip->leave, d4_select(d4_gt(d4_all(0), planes.rate), time, d4_all(INFINITY)));
    clip->plane = d4_select(d4_gt(enter, clip->enter), d4_all(first_plane), clip->plane);
    clip->second = d4_max(clip->second, d4_min(enter, clip->enter));
    clip->enter = d4_max(clip->enter, enter);
}

INLINE D4 block_heights(const PlaneBlock *block, Vec point)
{
    return d4_sub(d4_dot(d4_load(block->x), d4_load(block->y), d4_load(block->z), point),
                  d4_load(block->offset));
}

INLINE WidePlanes wide_block(const Sweep *sweep, bool is_point, const PlaneBlock *block)
{
    D4 x = d4_load(block->x), y = d4_load(block->y), z = d4_load(block->z);
    D4 distance = block_heights(block, sweep->from);
    if (!is_point)
        distance = d4_sub(distance, d4_dot(d4_abs(x), d4_abs(y), d4_abs(z), sweep->half));
    return wide_planes(sweep, is_point, distance, d4_sub(d4_all(0), d4_dot(x, y, z, sweep->delta)));
}

/* Starts a clip with the slab test of a brush's box. Along each axis the mover can close only on the side
 * that it faces, and leave only by the other. `front` is then its distance from the first. False if the box
 * keeps them apart. */
INLINE bool wide_box(const Sweep *sweep, const WideSweep *wide, bool is_point, const Brush *brush,
                     double limit, WideClip *clip, D4 *front)
{
    const double *corners = (const double *)(const void *)brush;
    D4 below = d4_sub(d4_load(corners), wide->top), above = d4_sub(wide->bottom, d4_load(corners + 3));
    *front = d4_select(wide->backward, above, below);
    D4 gap = wide_gap(sweep, is_point, *front, wide->speed);
    D4 behind = wide_gap(sweep, is_point, d4_select(wide->backward, below, above), wide->speed);
    WidePlanes near = {*front, wide->speed, gap, d4_gt(wide->closes_in, gap)};
    if (d4_bits(d4_or(wide_separates(sweep, near, limit), d4_ge(behind, d4_all(0)))))
        return false;
    *clip = (WideClip){.enter = d4_select(near.closes, d4_div(gap, wide->speed), d4_all(-INFINITY)),
                       .second = d4_all(-INFINITY),
                       .leave = d4_div(d4_abs(behind), wide->speed),
                       .plane = d4_select(wide->backward, d4_all(BRUSH_HIGH_SIDES), d4_all(0))};
    return true;
}

INLINE double slanted_stop(const Sweep *sweep, Plane plane)
{
    double distance = plane_distance(plane, sweep->from) - vec_dot(vec_abs(plane.normal), sweep->half);
    return sweep_stop(sweep, distance, -vec_dot(plane.normal, sweep->delta));
}

/* Whether the mover, pressed straight onto the contact's plane from the end of its move, is inside all the
 * other planes. Past a sharp edge it can be within a skin of one plane and yet far from the brush. */
static NOINLINE bool wide_over_face(const Sweep *sweep, const Brush *brush, const PlaneBlock *blocks,
                                    unsigned plane, double enter)
{
    Vec normal = brush_normal(blocks, plane);
    double height = (enter - sweep->end) * -vec_dot(normal, sweep->delta);
    Sweep landed = *sweep;
    landed.from = vec_along(vec_along(sweep->from, sweep->delta, sweep->end), normal, -height);
    Bounds reach = bounds_grow(brush->box, sweep->half);
    D4 most =
        d4_of(vec_max(vec_sub(reach.low, landed.from), vec_sub(landed.from, reach.high)), -PLANE_UNUSED);
    for (unsigned i = 0; i < brush->blocks; i++)
        most = d4_max(most, wide_block(&landed, false, &blocks[i]).distance);
    return d4_largest(most) <= sweep->noise - sweep->tolerance;
}

/* Whether the plane in the lane is the only one that is crossed from a time on. */
INLINE bool crosses_alone(const WideClip *clip, unsigned lane, double time)
{
    D4 late = d4_all(time);
    return (d4_bits(d4_ge(clip->enter, late)) | d4_bits(d4_ge(clip->second, late)) << 4) == 1U << lane;
}

/* `blocks` is NULL if the brush is only its box. */
INLINE int wide_finish(const Sweep *sweep, const WideSweep *wide, const WideClip *clip, D4 front,
                       const Brush *brush, const PlaneBlock *blocks, Contact *contact)
{
    contact->enter = d4_largest(clip->enter);
    contact->leave = d4_smallest(clip->leave);
    if (UNLIKELY(contact->enter < 0))
        return CONTACT_HIT;
    unsigned lane = (unsigned)__builtin_ctz(d4_bits(d4_ge(clip->enter, d4_all(contact->enter))));
    unsigned plane = lane + (blocks ? (unsigned)(int)lane_of(clip->plane, lane)
                                    : (d4_bits(wide->backward) >> lane & 1) * BRUSH_HIGH_SIDES);
    bool of_box = !blocks || plane < BRUSH_BOX_PLANES;
    contact->plane = (int)plane;
    contact->normal = of_box ? brush_box_normal(plane) : brush_normal(blocks, plane);
    contact->stop = of_box ? sweep_stop(sweep, lane_of(front, lane), lane_of(wide->speed, lane))
                           : slanted_stop(sweep, block_plane(blocks, plane - BRUSH_BOX_PLANES));
    ContactKind kind = sweep_classify(sweep, contact, true);
    if (kind < CONTACT_GAP)
        return (int)kind;
    double last = lesser(contact->enter, sweep->end);
    if (!crosses_alone(clip, lane, last - sweep->instant))
        return CONTACT_UNSURE;
    if (!blocks)
        return (int)kind;
    if (kind == CONTACT_GAP && !wide_over_face(sweep, brush, blocks, plane, contact->enter))
        return CONTACT_UNSURE;
    if (sweep->tolerance > 0 && contact->enter >= sweep->after &&
        !crosses_alone(clip, lane, last - INTERNAL_EDGE_INSTANTS * sweep->instant))
        contact->leave = -INFINITY;
    return (int)kind;
}

INLINE int wide_brush(const Sweep *sweep, const WideSweep *wide, bool is_point, const Brush *brush,
                      const PlaneBlock *blocks, double limit, Contact *contact)
{
    WideClip clip;
    D4 front;
    if (!wide_box(sweep, wide, is_point, brush, limit, &clip, &front))
        return CONTACT_NONE;
    if (!blocks)
        return wide_finish(sweep, wide, &clip, front, brush, NULL, contact);
    unsigned count = is_point ? brush->face_blocks : brush->blocks;
    for (unsigned i = 0; i < count; i++) {
        WidePlanes planes = wide_block(sweep, is_point, &blocks[i]);
        if (d4_bits(wide_separates(sweep, planes, limit)))
            return CONTACT_NONE;
        wide_clip(&clip, planes, BRUSH_BOX_PLANES + 4 * i);
    }
    return wide_finish(sweep, wide, &clip, front, brush, blocks, contact);
}

/* A normal's component below this counts as none: a plane made from it would only repeat another. */
static const double FLAT_NORMAL = 1e-9;

/* The bevels along one axis: the triangle's three edges as seen along it, facing out. `u` and `v` are the
 * corners' other two coordinates, and the results go to those components of the block. */
INLINE void triangle_bevels(const double u[3], const double v[3], double facing, double *normal_u,
                            double *normal_v, double *normal_w, double *offset)
{
    D4 from_u = d4(u[0], u[1], u[2], 0), from_v = d4(v[0], v[1], v[2], 0), zero = d4_all(0);
    D4 out_u = d4_sub(d4(v[1], v[2], v[0], 0), from_v), out_v = d4_sub(from_u, d4(u[1], u[2], u[0], 0));
    D4 length = d4_sqrt(d4_add(d4_mul(out_u, out_u), d4_mul(out_v, out_v)));
    D4 slanted = d4_gt(d4_min(d4_abs(out_u), d4_abs(out_v)), d4_mul(length, d4_all(FLAT_NORMAL)));
    D4 scale = d4_select(slanted, d4_div(d4_all(copysign(1, facing)), length), zero);
    out_u = d4_mul(out_u, scale);
    out_v = d4_mul(out_v, scale);
    d4_store(normal_u, out_u);
    d4_store(normal_v, out_v);
    d4_store(normal_w, zero);
    d4_store(offset,
             d4_select(slanted, d4_add(d4_mul(out_u, from_u), d4_mul(out_v, from_v)), d4_all(PLANE_UNUSED)));
}

/* A box meets a triangle as it would a flat brush. */
INLINE int wide_triangle(const Sweep *sweep, const WideSweep *wide, const Vec corners[3], double limit,
                         Contact *contact)
{
    Vec a = corners[0], b = corners[1], c = corners[2];
    Vec n = vec_cross(vec_sub(b, a), vec_sub(c, a));
    n = vec_scale(n, 1 / vec_length(n));
    double offset = vec_dot(n, a), height = vec_dot(n, sweep->from) - offset;
    double distance = fabs(height) - vec_dot(vec_abs(n), sweep->half);
    double rate = -copysign(1, height) * vec_dot(n, sweep->delta), gap = distance + sweep->tolerance;
    if (sweep_closes(sweep, gap, rate) ? distance - rate * limit >= sweep->skin : gap >= 0)
        return CONTACT_NONE;

    Brush brush = {.box = {vec_min(vec_min(a, b), c), vec_max(vec_max(a, b), c)}};
    PlaneBlock blocks[4], *next = blocks;
    bool has_x = fabs(n.x) > FLAT_NORMAL, has_y = fabs(n.y) > FLAT_NORMAL, has_z = fabs(n.z) > FLAT_NORMAL;
    if (has_x + has_y + has_z > 1) {
        d4_store(next->x, d4(n.x + 0, 0 - n.x, 0, 0));
        d4_store(next->y, d4(n.y + 0, 0 - n.y, 0, 0));
        d4_store(next->z, d4(n.z + 0, 0 - n.z, 0, 0));
        d4_store(next++->offset, d4(offset, -offset, PLANE_UNUSED, PLANE_UNUSED));
    }
    const double x[] = {a.x, b.x, c.x}, y[] = {a.y, b.y, c.y}, z[] = {a.z, b.z, c.z};
    triangle_bevels(y, z, n.x, next->y, next->z, next->x, next->offset);
    next += has_x;
    triangle_bevels(z, x, n.y, next->z, next->x, next->y, next->offset);
    next += has_y;
    triangle_bevels(x, y, n.z, next->x, next->y, next->z, next->offset);
    brush.blocks = (uint16_t)(next + has_z - blocks);
    return wide_brush(sweep, wide, false, &brush, brush.blocks ? blocks : NULL, limit, contact);
}

#endif
