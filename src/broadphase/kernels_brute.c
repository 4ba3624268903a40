/* The reference that specs hold the other kernel sets to: every piece is tested, with nothing culled. */
#include "broadphase/kernel_sets.h"

#define SIMD_SCALAR
#include "broadphase/narrowphase.h"

/* A BvhVisitor that hides from the piece what was found before, so that it cannot be skipped as too late. */
static void test_piece(void *context, uint32_t piece)
{
    Narrowphase *phase = context;
    HitCollector *collector = phase->collector;
    const carom_shape *shape = phase->instance->shape;
    double limit = collector->limit;
    collector->limit = phase->sweep->end;
    if (shape->model)
        piece_visitors[phase->sweep->kind](phase, piece);
    else if (shape_is_composite(shape))
        narrowphase_any_piece(phase, piece);
    else
        narrowphase_shape(phase, bvh_visit_all);
    collector->limit = lesser(collector->limit, limit);
}

static void brute_sweep(const Instance *instance, const Sweep *sweep, HitCollector *collector)
{
    Narrowphase phase;
    narrowphase_begin(&phase, instance, sweep, collector);
    uint32_t mask = instance_mask(instance, collector->mask);
    const Model *model = instance->shape->model;
    if (!model) {
        shape_visit_all(instance->shape, mask, test_piece, &phase);
        return;
    }
    /* Not by way of the model's BVH, which is among the things being checked. */
    Bounds bounds;
    for (uint32_t piece = 0; piece < model->brushes.list.count + model->triangles.count; piece++)
        if (model_piece(model, piece, &bounds) & mask)
            test_piece(&phase, piece);
}

const Kernels kernels_brute = {"brute", brute_sweep, bvh_visit_all};
