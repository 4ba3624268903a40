/* The entry points of a kernel set. Only the kernels_*.c files include this. */
#ifndef CAROM_BROADPHASE_KERNELS_H
#define CAROM_BROADPHASE_KERNELS_H

#include "broadphase/grid_lookup.h"
#include "broadphase/narrowphase.h"
#include "broadphase/traversal.h"

static void kernel_visit(const Bvh *bvh, const SweptAabb *swept, uint32_t mask, const double *limit,
                         BvhVisitor *visitor, void *context)
{
    if (bvh->contents & mask)
        bvh_traverse(bvh, bvh->root, wide_swept_aabb_of(swept), mask, limit, visitor, context);
}

/* A box needs its skin only on the sides that lead: a piece that lies off any other side is never met. That
 * spares a walker the floor beneath it. */
INLINE WideSweptAabb sweep_wide_aabb(const Sweep *sweep, const WideSweep *wide)
{
    D4 half = d4_of(sweep->half, 0), skin = d4_all(sweep->skin), zero = d4_all(0);
    D4 least = d4_all(sweep->kind == MOVER_BOX ? 0 : sweep->skin);
    return wide_swept_aabb(d4_of(sweep->from, 0), wide->delta,
                           d4_add(half, d4_select(wide->backward, skin, least)),
                           d4_add(half, d4_select(d4_gt(wide->delta, zero), skin, least)));
}

/* Tests the pieces under a node of the model's BVH. */
static NOINLINE void collect_subtree(Narrowphase *phase, uint32_t node, uint32_t mask)
{
    const Sweep *sweep = phase->sweep;
    SweptAabb turned = instance_swept_aabb(phase->instance, sweep_aabb(sweep));
    WideSweptAabb swept = UNLIKELY(phase->instance->turned) ? wide_swept_aabb_of(&turned)
                                                            : sweep_wide_aabb(sweep, &phase->wide);
    bvh_traverse(&phase->instance->shape->model->bvh, node, swept, mask, &phase->collector->limit,
                 piece_visitors[sweep->kind], phase);
}

INLINE void collect_lanes(Narrowphase *phase, const Column *column, uint64_t lanes, uint32_t mask,
                          BvhVisitor *visitor)
{
    for (; lanes; lanes &= lanes - 1) {
        size_t lane = (size_t)__builtin_ctzll(lanes);
        uint32_t child = column->children[lane];
        if (!(column->contents[lane] & mask))
            continue;
        if (UNLIKELY(!(child & BVH_ITEM)))
            collect_subtree(phase, child, mask);
        else
            visitor(phase, child & ~BVH_ITEM);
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
    Narrowphase phase;
    narrowphase_begin(&phase, instance, sweep, collector);
    if (!model || !(model->contents & mask)) {
        if (!model && mask)
            narrowphase_shape(&phase, kernel_visit);
        return;
    }
    const Column *column = NULL;
    uint64_t lanes;
    if (!instance->turned && grid_may_fit(&model->grid, phase.wide.speed)) {
        D4 half = d4_add(d4_of(sweep->half, 0), d4_all(sweep->skin));
        column = grid_column(&model->grid, d4_of(phase.sweep->from, 0), phase.wide.delta, half, &lanes);
    }
    if (!column || (UNLIKELY(__builtin_popcountll(lanes) > FEW_LANES) && is_diagonal(&phase.wide)))
        collect_subtree(&phase, model->bvh.root, mask);
    else if (sweep->kind == MOVER_BOX)
        collect_lanes(&phase, column, lanes, mask, narrowphase_box);
    else
        collect_lanes(&phase, column, lanes, mask, piece_visitors[sweep->kind]);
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
    const double limit = 1;
    mask = instance_mask(instance, mask);
    for (; lanes; lanes &= lanes - 1) {
        size_t lane = (size_t)__builtin_ctzll(lanes);
        uint32_t child = column->children[lane];
        if (!(column->contents[lane] & mask))
            continue;
        if (UNLIKELY(!(child & BVH_ITEM)))
            bvh_traverse(&model->bvh, child, wide_swept_aabb_of(&box), mask, &limit, piece_list_add, list);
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
