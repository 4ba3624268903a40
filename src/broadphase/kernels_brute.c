/* The reference that specs hold the others to: every piece, in order, with nothing culled. */
#include "broadphase/kernel_sets.h"

#define SIMD_SCALAR
#include "broadphase/narrowphase.h"

static void brute_sweep(const Instance *instance, const Sweep *sweep, HitCollector *collector)
{
    Narrowphase phase;
    narrowphase_begin(&phase, instance, sweep, collector);
    const Model *model = instance->shape->model;
    size_t count = model ? model->brushes.list.count + model->triangles.count : 1;
    for (uint32_t piece = 0; piece < count; piece++) {
        Bounds bounds;
        if (!((model ? model_piece(model, piece, &bounds) : CAROM_ALL) &
              instance_mask(instance, collector->mask)))
            continue;
        double limit = collector->limit;
        collector->limit = sweep->end;
        if (model)
            piece_visitors[sweep->kind](&phase, piece);
        else
            narrowphase_shape(&phase);
        collector->limit = lesser(collector->limit, limit);
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): once a level, up to BVH_DEPTH_LIMIT */
static void visit_all(const Bvh *bvh, uint32_t node, uint32_t mask, BvhVisitor *visitor, void *context)
{
    for (unsigned lane = 0; lane < BVH_WIDTH; lane++) {
        BvhEntry entry = node_entry(&bvh->nodes[node], lane);
        if (entry.contents && !(entry.child & BVH_ITEM))
            visit_all(bvh, entry.child, mask, visitor, context);
        else if (entry.contents & mask)
            visitor(context, entry.child & ~BVH_ITEM);
    }
}

static void brute_visit(const Bvh *bvh, const SweptAabb *swept, uint32_t mask, const double *limit,
                        BvhVisitor *visitor, void *context)
{
    (void)swept;
    (void)limit;
    if (bvh->contents)
        visit_all(bvh, bvh->root, mask, visitor, context);
}

const Kernels kernels_brute = {"brute", brute_sweep, brute_visit};
