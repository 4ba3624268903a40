/* The reference that specs hold the others to: every piece, in order, with nothing culled. */
#include "space/kernel_sets.h"

#define SIMD_SCALAR
#include "space/meet.h"

static void brute_sweep(const Placed *placed, const Sweep *sweep, Search *search)
{
    Meeting meeting;
    meeting_begin(&meeting, placed, sweep, search);
    const Model *model = placed->shape->model;
    size_t count = model ? model->brushes.list.count + model->triangles.count : 1;
    for (uint32_t piece = 0; piece < count; piece++) {
        Bounds bounds;
        if (!((model ? model_piece(model, piece, &bounds) : CAROM_ALL) & placed_mask(placed, search->mask)))
            continue;
        double limit = search->limit;
        search->limit = sweep->end;
        if (model)
            piece_visitors[sweep->kind](&meeting, piece);
        else
            meet_shape(&meeting);
        search->limit = lesser(search->limit, limit);
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): once a level, up to TREE_DEPTH_LIMIT */
static void visit_all(const Tree *tree, uint32_t node, uint32_t mask, TreeVisitor *visitor, void *context)
{
    for (unsigned lane = 0; lane < TREE_WIDTH; lane++) {
        TreeEntry entry = node_entry(&tree->nodes[node], lane);
        if (entry.contents && !(entry.child & TREE_ITEM))
            visit_all(tree, entry.child, mask, visitor, context);
        else if (entry.contents & mask)
            visitor(context, entry.child & ~TREE_ITEM);
    }
}

static void brute_visit(const Tree *tree, const Beam *beam, uint32_t mask, const double *limit,
                        TreeVisitor *visitor, void *context)
{
    (void)beam;
    (void)limit;
    if (tree->contents)
        visit_all(tree, tree->root, mask, visitor, context);
}

const Kernels kernels_brute = {"brute", brute_sweep, brute_visit};
