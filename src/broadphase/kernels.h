/* The entry points of a kernel set. Only the kernels_*.c files include this. */
#ifndef CAROM_BROADPHASE_KERNELS_H
#define CAROM_BROADPHASE_KERNELS_H

#include "broadphase/grid_lookup.h"
#include "broadphase/narrowphase.h"
#include "broadphase/packet_cull.h"

static void kernel_visit(const Bvh *bvh, const SweptAabb *swept, uint32_t mask, const double *limit,
                         BvhVisitor *visitor, void *context)
{
    if (bvh->contents & mask)
        bvh_traverse(bvh, bvh->root, wide_swept_aabb_of(swept), mask, limit, visitor, context);
}

/* A sweep on its way through one model. What only packets need is made ready when the first is met. */
typedef struct {
    Narrowphase phase;
    const Model *model;
    uint32_t mask;
    bool ready, is_long;
    LineView line;
    RoundedSweep rounded;
} ModelSweep;

/* The sweep in the coordinates of the model's BVH, with its skin on the sides that `trailing_skin` allows. */
INLINE WideSweptAabb model_sweep_aabb(const ModelSweep *search, double trailing_skin)
{
    const Narrowphase *phase = &search->phase;
    const Sweep *sweep = phase->sweep;
    const Model *model = search->model;
    if (UNLIKELY(phase->instance->turned)) {
        SweptAabb turned = model_swept_aabb(model, instance_swept_aabb(phase->instance, sweep_aabb(sweep)));
        return wide_swept_aabb_of(&turned);
    }
    D4 half = d4_add(d4_of(sweep->half, 0), d4_all(model->slack)), delta = phase->wide.delta;
    D4 skin = d4_all(sweep->skin), least = d4_all(trailing_skin);
    return wide_swept_aabb(d4_sub(d4_of(sweep->from, 0), d4_of(model->origin, 0)), delta,
                           d4_add(half, d4_select(phase->wide.backward, skin, least)),
                           d4_add(half, d4_select(d4_gt(delta, d4_all(0)), skin, least)));
}

static NOINLINE void ray_packet(ModelSweep *search, uint32_t item)
{
    if (!search->ready) {
        WideSweptAabb swept = model_sweep_aabb(search, search->phase.sweep->skin);
        line_view_begin(&search->line, &swept);
        search->ready = true;
    }
    const Packet *packet = model_packet(search->model, item);
    for (unsigned near = packet_cull_line(&search->line, packet); near; near &= near - 1) {
        uint32_t piece = packet_piece(packet, (unsigned)__builtin_ctz(near));
        if (model_admits(search->model, piece, search->mask))
            narrowphase_point_triangle(&search->phase, piece);
    }
}

/* A move of more than this many of its box's widths is also culled as a line. */
enum { LINE_WIDTHS = 2 };

static NOINLINE void solid_packet(ModelSweep *search, uint32_t item)
{
    Narrowphase *phase = &search->phase;
    const Sweep *sweep = phase->sweep;
    if (!search->ready) {
        WideSweptAabb swept = model_sweep_aabb(search, sweep->skin);
        bool may_be_round = sweep->kind == MOVER_CONVEX && !phase->instance->turned;
        search->rounded = rounded_sweep(&swept, may_be_round ? sweep->solid->radius : 0);
        search->is_long = !swept_within(&swept, LINE_WIDTHS);
        if (search->is_long)
            line_view_begin(&search->line, &swept);
        search->ready = true;
    }
    packet_visit(search->model, model_packet(search->model, item), &search->rounded,
                 search->is_long ? &search->line : NULL, search->mask, &phase->collector->limit,
                 piece_visitors[sweep->kind], phase);
}

/* Defines a BvhVisitor for a ModelSweep. */
#define ITEM_VISITOR(name, brush, packet)                 \
    static inline void name(void *context, uint32_t item) \
    {                                                     \
        ModelSweep *search = context;                     \
        if (item & MODEL_PACKET)                          \
            packet(search, item);                         \
        else                                              \
            brush(&search->phase, item);                  \
    }

ITEM_VISITOR(point_item, narrowphase_point, ray_packet)
ITEM_VISITOR(box_item, narrowphase_box, solid_packet)
ITEM_VISITOR(convex_item, narrowphase_convex, solid_packet)

static BvhVisitor *const item_visitors[] = {point_item, box_item, convex_item};

/* Tests the pieces under a node of the model's BVH. A box needs its skin only on the sides that lead: a piece
 * that lies off any other side is never met. That spares a walker the floor beneath it. */
static NOINLINE void collect_subtree(ModelSweep *search, uint32_t node)
{
    const Sweep *sweep = search->phase.sweep;
    bvh_traverse(&search->model->bvh, node,
                 model_sweep_aabb(search, sweep->kind == MOVER_BOX ? 0 : sweep->skin), search->mask,
                 &search->phase.collector->limit, item_visitors[sweep->kind], search);
}

INLINE void collect_lanes(ModelSweep *search, const Column *column, uint64_t lanes, uint32_t mask,
                          BvhVisitor *visitor)
{
    for (; lanes; lanes &= lanes - 1) {
        size_t lane = (size_t)__builtin_ctzll(lanes);
        uint32_t child = column->children[lane];
        if (!(column->contents[lane] & mask))
            continue;
        if (UNLIKELY(!(child & BVH_ITEM)))
            collect_subtree(search, child);
        else
            visitor(search, child & ~BVH_ITEM);
    }
}

/* A column gives all that is in the box around a move. If that is more than this many pieces, and the move is
 * diagonal, so that it fills little of that box, the BVH does better. */
enum { FEW_LANES = 3 };

INLINE bool is_diagonal(const WideSweep *wide)
{
    unsigned long_axes = d4_bits(d4_gt(wide->speed, d4_sub(wide->top, wide->bottom)));
    return long_axes & (long_axes - 1);
}

static void kernel_sweep(const Instance *instance, const Sweep *sweep, HitCollector *collector)
{
    const Model *model = instance->shape->model;
    uint32_t mask = instance_mask(instance, collector->mask);
    ModelSweep search;
    Narrowphase *phase = &search.phase;
    narrowphase_begin(phase, instance, sweep, collector);
    if (!model || !(model->contents & mask)) {
        if (!model && mask)
            narrowphase_shape(phase, kernel_visit);
        return;
    }
    search.model = model;
    search.mask = mask;
    search.ready = false;
    const Column *column = NULL;
    uint64_t lanes;
    if (!instance->turned && grid_may_fit(&model->grid, phase->wide.speed)) {
        D4 half = d4_add(d4_of(sweep->half, 0), d4_all(sweep->skin));
        column = grid_column(&model->grid, d4_of(phase->sweep->from, 0), phase->wide.delta, half, &lanes);
    }
    if (!column || (UNLIKELY(__builtin_popcountll(lanes) > FEW_LANES) && is_diagonal(&phase->wide)))
        collect_subtree(&search, model->bvh.root);
    else if (sweep->kind == MOVER_BOX)
        collect_lanes(&search, column, lanes, mask, box_item);
    else
        collect_lanes(&search, column, lanes, mask, item_visitors[sweep->kind]);
}

/* Lists the pieces of a column's lane that is a packet or a node. */
static NOINLINE void gather_child(const Model *model, uint32_t child, const SweptAabb *box, uint32_t mask,
                                  PieceList *list)
{
    const double limit = 1;
    SweptAabb local = model_swept_aabb(model, *box);
    WideSweptAabb swept = wide_swept_aabb_of(&local);
    Unpacker unpacker = {model, mask, &limit, piece_list_add, list, rounded_sweep(&swept, 0)};
    if (child & BVH_ITEM)
        unpack_item(&unpacker, child & ~BVH_ITEM);
    else
        bvh_traverse(&model->bvh, child, swept, mask, &limit, unpack_item, &unpacker);
}

static void kernel_gather(const Instance *instance, const Bounds *region, uint32_t mask, PieceList *list)
{
    static const Kernels own = {.visit = kernel_visit};
    const Model *model = instance->shape->model;
    const Column *column = NULL;
    uint64_t lanes;
    SweptAabb box = {vec_sub(bounds_center(*region), instance->position), {0, 0, 0}, bounds_half(*region)};
    if (model && !instance->turned && model->grid.columns)
        column = grid_column(&model->grid, d4_of(box.from, 0), d4_all(0), d4_of(box.half, 0), &lanes);
    if (!column) {
        kernels_visit_pieces(&own, instance, *region, mask, piece_list_add, list);
        return;
    }
    mask = instance_mask(instance, mask);
    for (; lanes; lanes &= lanes - 1) {
        size_t lane = (size_t)__builtin_ctzll(lanes);
        uint32_t child = column->children[lane];
        if (!(column->contents[lane] & mask))
            continue;
        if ((child & (BVH_ITEM | MODEL_PACKET)) != BVH_ITEM)
            gather_child(model, child, &box, mask, list);
        else
            piece_list_add(list, child & ~BVH_ITEM);
    }
}

static void kernel_sweep_pieces(const Instance *instance, const uint32_t *pieces, size_t count,
                                const Sweep *sweep, HitCollector *collector)
{
    Narrowphase phase;
    narrowphase_begin(&phase, instance, sweep, collector);
    for (size_t i = 0; i < count; i++)
        narrowphase_piece(&phase, pieces[i]);
}

#endif
