/* The two entry points of a kernel set. Only the kernels_*.c files include this. */
#ifndef CAROM_KERNELS_H
#define CAROM_KERNELS_H

#include "space/column.h"
#include "space/meet.h"
#include "space/walk.h"

static void kernel_visit(const Tree *tree, const Beam *beam, uint32_t mask, const double *limit,
                         TreeVisitor *visitor, void *context)
{
    if (tree->contents & mask)
        tree_walk(tree, tree->root, wide_beam_of(beam), mask, limit, visitor, context);
}

/* A box needs its skin only on the sides that lead: a piece that lies off any other side is never met. That
 * spares a walker the floor beneath it. */
INLINE WideBeam sweep_wide_beam(const Sweep *sweep, const WideSweep *wide)
{
    D4 half = d4_of(sweep->half, 0), skin = d4_all(sweep->skin), zero = d4_all(0);
    D4 least = d4_all(sweep->kind == MOVER_BOX ? 0 : sweep->skin);
    return wide_beam(d4_of(sweep->from, 0), wide->delta, d4_add(half, d4_select(wide->backward, skin, least)),
                     d4_add(half, d4_select(d4_gt(wide->delta, zero), skin, least)));
}

/* Meets what lies under a node of the model's tree. */
static NOINLINE void meet_beneath(Meeting *meeting, uint32_t node, uint32_t mask)
{
    const Sweep *sweep = meeting->sweep;
    Beam turned = placed_beam(meeting->placed, sweep_beam(sweep));
    WideBeam beam =
        UNLIKELY(meeting->placed->turned) ? wide_beam_of(&turned) : sweep_wide_beam(sweep, &meeting->wide);
    tree_walk(&meeting->placed->shape->model->tree, node, beam, mask, &meeting->search->limit,
              piece_visitors[sweep->kind], meeting);
}

INLINE void meet_lanes(Meeting *meeting, const Column *column, uint64_t lanes, uint32_t mask,
                       TreeVisitor *visitor)
{
    for (; lanes; lanes &= lanes - 1) {
        size_t lane = (size_t)__builtin_ctzll(lanes);
        uint32_t child = column->children[lane];
        if (!(column->contents[lane] & mask))
            continue;
        if (UNLIKELY(!(child & TREE_ITEM)))
            meet_beneath(meeting, child, mask);
        else
            visitor(meeting, child & ~TREE_ITEM);
    }
}

/* A column gives all that is in the box around a move. If that is more than this, and the move fills little
 * of its box, the tree does better. */
enum { FEW_LANES = 3 };

INLINE bool runs_aslant(const WideSweep *wide)
{
    unsigned long_axes = d4_bits(d4_gt(wide->speed, d4_sub(wide->top, wide->bottom)));
    return long_axes & (long_axes - 1);
}

static void kernel_sweep(const Placed *placed, const Sweep *sweep, Search *search)
{
    const Model *model = placed->shape->model;
    uint32_t mask = placed_mask(placed, search->mask);
    Meeting meeting;
    meeting_begin(&meeting, placed, sweep, search);
    if (!model || !(model->contents & mask)) {
        if (!model && mask)
            meet_shape(&meeting);
        return;
    }
    const Column *column = NULL;
    uint64_t lanes;
    if (!placed->turned && grid_may_fit(&model->grid, meeting.wide.speed)) {
        D4 half = d4_add(d4_of(sweep->half, 0), d4_all(sweep->skin));
        column = grid_column(&model->grid, d4_of(meeting.sweep->from, 0), meeting.wide.delta, half, &lanes);
    }
    if (!column || (UNLIKELY(__builtin_popcountll(lanes) > FEW_LANES) && runs_aslant(&meeting.wide)))
        meet_beneath(&meeting, model->tree.root, mask);
    else if (sweep->kind == MOVER_BOX)
        meet_lanes(&meeting, column, lanes, mask, meet_with_box);
    else
        meet_lanes(&meeting, column, lanes, mask, piece_visitors[sweep->kind]);
}

#endif
