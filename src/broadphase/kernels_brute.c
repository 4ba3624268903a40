/* The reference that specs hold the other kernel sets to: every piece is tested, with nothing culled. */
#include "broadphase/kernel_sets.h"

#define SIMD_SCALAR
#include "broadphase/narrowphase.h"

/* A BvhVisitor that hides from the piece what was found before, so that it cannot be skipped as too late. */
static void test_piece(void *context, uint32_t piece)
{
    Narrowphase *phase = context;
    HitCollector *collector = phase->collector;
    double limit = collector->limit;
    collector->limit = phase->sweep->end;
    narrowphase_piece(phase, piece);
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
    for (uint32_t piece = 0; piece < model->brushes.list.count + model->triangles.count; piece++)
        if (model_hit_contents(model, piece) & mask)
            test_piece(&phase, piece);
}

/* The list always overflows, so that the caller falls back on `brute_sweep`. */
static void brute_gather(const Instance *instance, const Bounds *region, uint32_t mask, PieceList *list)
{
    (void)instance, (void)region, (void)mask;
    list->count = PIECE_LIST_ROOM + 1;
}

static void brute_sweep_pieces(const Instance *instance, const uint32_t *pieces, size_t count,
                               const Sweep *sweep, HitCollector *collector)
{
    Narrowphase phase;
    narrowphase_begin(&phase, instance, sweep, collector);
    for (size_t i = 0; i < count; i++)
        test_piece(&phase, pieces[i]);
}

const Kernels kernels_brute = {"brute", brute_sweep, bvh_visit_all, brute_gather, brute_sweep_pieces};
