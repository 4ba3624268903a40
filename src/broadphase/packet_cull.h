/* Which triangles of a packet a sweep may meet, eight at a time, in floats. The answers are sets of
 * triangles: a bit for the first of each lane, and above those a bit for the second. packet.h describes the
 * packet. */
#ifndef CAROM_BROADPHASE_PACKET_CULL_H
#define CAROM_BROADPHASE_PACKET_CULL_H

#include "broadphase/model.h"
#include "broadphase/traversal.h"

/* The mover is widened by this many steps. Half a step is the rounding of the corners; the rest covers that
 * of the tests, and how far the exact ray test reaches past the tip of a thin triangle. */
static const float STEP_MARGIN = 1;

enum { PACKET_TRIANGLES = 2 * BVH_WIDTH };

INLINE unsigned packet_triangles(const Packet *packet)
{
    return u8_meet_bits(packet->quads, QUAD_FIRST) | u8_top_bits(packet->quads) << BVH_WIDTH;
}

INLINE uint32_t packet_piece(const Packet *packet, unsigned bit)
{
    return (packet->quads[bit % BVH_WIDTH] & QUAD_PIECE) + bit / BVH_WIDTH;
}

/* The view along a move, as in the watertight ray test of Woop, Benthin and Wald: space is sheared so that
 * the move runs along its longest axis, and the mover is then a still rectangle across the other two. */
typedef struct {
    size_t along, across[2];
    float from[4];
    float shear[2], half[2], margin[2];
} LineView;

INLINE void line_view_begin(LineView *view, const WideSweptAabb *swept)
{
    D4 speed = d4_abs(swept->delta);
    float delta[4], half[4];
    d4_store_floats(delta, swept->delta);
    d4_store_floats(half, d4_mul(d4_sub(swept->high, swept->low), d4_all(0.5)));
    d4_store_floats(view->from, d4_mul(d4_add(swept->high, swept->low), d4_all(0.5)));
    size_t along = (size_t)__builtin_ctz(d4_bits(d4_ge(speed, d4_all(d4_largest(speed)))) | 4);
    float inverse = fabsf(delta[along]) > LEAST_SPEED ? 1 / delta[along] : 0;
    view->along = along;
    view->across[0] = along == 0;
    view->across[1] = 2 - (along == 2);
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++) {
        float shear = delta[view->across[i]] * inverse;
        view->shear[i] = shear;
        view->half[i] = half[view->across[i]] + fabsf(shear) * half[along];
        view->margin[i] = STEP_MARGIN + fabsf(shear) * STEP_MARGIN;
    }
}

/* One coordinate of the quads in that view, from the middle of the mover. */
typedef struct {
    F8 corners[4];
    F8 extent, reach; /* of the quad, and of the mover */
    F8 gap;           /* between them */
} Projection;

INLINE Projection project_quads(const LineView *view, const Packet *packet, int which)
{
    size_t across = view->across[which], along = view->along;
    float shear = view->shear[which];
    float middle =
        (view->from[across] - packet->origin[across]) - shear * (view->from[along] - packet->origin[along]);
    Projection seen;
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        F8 lean = f8_mul(f8_of_bytes(packet->steps[along][i]), f8_all(shear));
        seen.corners[i] =
            f8_sub(f8_sub(f8_of_bytes(packet->steps[across][i]), lean), f8_all(middle * packet->scale));
    }
    const F8 *at = seen.corners;
    F8 low = f8_min(f8_min(at[0], at[1]), f8_min(at[2], at[3]));
    F8 high = f8_max(f8_max(at[0], at[1]), f8_max(at[2], at[3]));
    seen.extent = f8_sub(high, low);
    seen.reach = f8_all(view->half[which] * packet->scale + view->margin[which]);
    seen.gap = f8_sub(f8_max(low, f8_sub(f8_all(0), high)), seen.reach);
    return seen;
}

/* Twice the signed area between the mover's middle and an edge. */
INLINE F8 edge_side(const Projection *u, const Projection *v, int from, int to)
{
    F8 way_u = f8_sub(u->corners[to], u->corners[from]), way_v = f8_sub(v->corners[to], v->corners[from]);
    return f8_sub(f8_mul(u->corners[from], way_v), f8_mul(v->corners[from], way_u));
}

/* The mover misses a triangle if it is clearly left of one edge and clearly right of another. */
INLINE unsigned line_meets(const Projection *u, const Projection *v, int tip)
{
    F8 a = edge_side(u, v, 0, 1), b = edge_side(u, v, 1, tip), c = edge_side(u, v, tip, 0);
    F8 outside = f8_min(f8_max(f8_max(a, b), c), f8_sub(f8_all(0), f8_min(f8_min(a, b), c)));
    F8 allowed = f8_add(f8_mul(u->reach, v->extent), f8_mul(v->reach, u->extent));
    return f8_le_bits(f8_max(f8_sub(outside, allowed), f8_max(u->gap, v->gap)), f8_all(0));
}

/* The triangles that the endless line of the move may meet. */
INLINE unsigned packet_cull_line(const LineView *view, const Packet *packet)
{
    Projection u = project_quads(view, packet, 0), v = project_quads(view, packet, 1);
    return (line_meets(&u, &v, 2) | line_meets(&u, &v, 3) << BVH_WIDTH) & packet_triangles(packet);
}

/* A swept AABB whose edges and corners are rounded off by a radius, which fits a sphere or capsule well. */
typedef struct {
    float from[4], half[4], delta[4], inverse[4];
    float radius;
} RoundedSweep;

INLINE RoundedSweep rounded_sweep(const WideSweptAabb *swept, double radius)
{
    RoundedSweep sweep;
    d4_store_floats(sweep.from, d4_mul(d4_add(swept->high, swept->low), d4_all(0.5)));
    d4_store_floats(sweep.half, d4_mul(d4_sub(swept->high, swept->low), d4_all(0.5)));
    d4_store_floats(sweep.delta, swept->delta);
    d4_store_floats(sweep.inverse, d4_div(d4_all(1), swept_speed(swept)));
    sweep.radius = (float)radius;
    return sweep;
}

/* The same in the steps of one packet, with its corners. */
typedef struct {
    F8 corners[4][3];
    F8 from[3], half[3], delta[3], inverse[3];
    F8 radius;
} PacketSweep;

typedef struct {
    F8 enter, leave;
} Times;

/* Narrows the times to those between two others, which come in either order. NaN narrows nothing. */
INLINE Times times_within(Times times, F8 a, F8 b)
{
    return (Times){f8_max(f8_min(a, b), times.enter), f8_min(f8_max(a, b), times.leave)};
}

/* When the mover is in the box around each quad. */
INLINE Times clip_to_boxes(const PacketSweep *sweep, Times times)
{
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        F8 a = sweep->corners[0][axis], b = sweep->corners[1][axis];
        F8 c = sweep->corners[2][axis], d = sweep->corners[3][axis];
        F8 low = f8_sub(f8_min(f8_min(a, b), f8_min(c, d)), f8_add(sweep->from[axis], sweep->half[axis]));
        F8 high = f8_sub(f8_max(f8_max(a, b), f8_max(c, d)), f8_sub(sweep->from[axis], sweep->half[axis]));
        times = times_within(times, f8_mul(low, sweep->inverse[axis]), f8_mul(high, sweep->inverse[axis]));
    }
    return times;
}

/* When it is on the plane of each triangle. The normals are exact, since the corners are small whole numbers.
 */
INLINE Times clip_to_planes(const PacketSweep *sweep, int tip, Times times)
{
    const F8 *a = sweep->corners[0], *b = sweep->corners[1], *c = sweep->corners[tip];
    F8 height = f8_all(0), rate = f8_all(0), reach = f8_all(0), square = f8_all(0);
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        int u = (axis + 1) % 3, v = (axis + 2) % 3;
        F8 normal = f8_sub(f8_mul(f8_sub(b[u], a[u]), f8_sub(c[v], a[v])),
                           f8_mul(f8_sub(b[v], a[v]), f8_sub(c[u], a[u])));
        height = f8_add(height, f8_mul(normal, f8_sub(a[axis], sweep->from[axis])));
        rate = f8_add(rate, f8_mul(normal, sweep->delta[axis]));
        reach = f8_add(reach, f8_mul(f8_abs(normal), f8_sub(sweep->half[axis], sweep->radius)));
        square = f8_add(square, f8_mul(normal, normal));
    }
    reach = f8_add(reach, f8_mul(f8_sqrt(square), sweep->radius));
    F8 inverse = f8_div(f8_all(1), rate);
    return times_within(times, f8_mul(f8_sub(height, reach), inverse),
                        f8_mul(f8_add(height, reach), inverse));
}

/* The triangles that the mover may meet before the limit, and for each a time before which it cannot. */
INLINE unsigned packet_cull_sweep(const RoundedSweep *rounded, const Packet *packet, float limit,
                                  float enter[PACKET_TRIANGLES])
{
    float scale = packet->scale, step = 1 / scale;
    PacketSweep sweep;
    sweep.radius = f8_all(rounded->radius * scale);
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
#pragma GCC unroll 4
        for (int corner = 0; corner < 4; corner++)
            sweep.corners[corner][axis] = f8_of_bytes(packet->steps[axis][corner]);
        sweep.from[axis] = f8_all((rounded->from[axis] - packet->origin[axis]) * scale);
        sweep.half[axis] = f8_all(rounded->half[axis] * scale + STEP_MARGIN);
        sweep.delta[axis] = f8_all(rounded->delta[axis] * scale);
        sweep.inverse[axis] = f8_all(rounded->inverse[axis] * step);
    }
    Times boxes = clip_to_boxes(&sweep, (Times){f8_all(0), f8_all(limit)});
    if (!f8_le_bits(boxes.enter, boxes.leave))
        return 0;
    Times first = clip_to_planes(&sweep, 2, boxes), second = clip_to_planes(&sweep, 3, boxes);
    f8_store(enter, first.enter);
    f8_store(enter + BVH_WIDTH, second.enter);
    return (f8_le_bits(first.enter, first.leave) | f8_le_bits(second.enter, second.leave) << BVH_WIDTH) &
           packet_triangles(packet);
}

/* Visits, nearest first, those of a packet's triangles that have contents in the mask and that the mover may
 * meet before `*limit`. `line` is optional: it pays for a long move. */
INLINE void packet_visit(const Model *model, const Packet *packet, const RoundedSweep *sweep,
                         const LineView *line, uint32_t mask, const double *limit, BvhVisitor *visitor,
                         void *context)
{
    float enter[PACKET_TRIANGLES], times[PACKET_TRIANGLES];
    uint32_t pieces[PACKET_TRIANGLES];
    unsigned near = packet_cull_sweep(sweep, packet, (float)*limit, enter);
    if (near && line)
        near &= packet_cull_line(line, packet);
    size_t count = 0;
    for (; near; near &= near - 1) {
        unsigned bit = (unsigned)__builtin_ctz(near);
        pieces[count] = packet_piece(packet, bit);
        times[count] = enter[bit];
        count += model_admits(model, pieces[count], mask);
    }
    visit_in_order(pieces, times, count, limit, visitor, context);
}

/* Turns a visit of a model's items into one of its pieces. */
typedef struct {
    const Model *model;
    uint32_t mask;
    const double *limit;
    BvhVisitor *visitor;
    void *context;
    RoundedSweep sweep;
} Unpacker;

/* A BvhVisitor for an Unpacker. */
static inline void unpack_item(void *context, uint32_t item)
{
    const Unpacker *to = context;
    if (item & MODEL_PACKET)
        packet_visit(to->model, model_packet(to->model, item), &to->sweep, NULL, to->mask, to->limit,
                     to->visitor, to->context);
    else
        to->visitor(to->context, item);
}

#endif
