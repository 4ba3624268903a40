/* The two entry points of a kernel set. Only the kernels_*.c files include this. */
#ifndef CAROM_KERNELS_H
#define CAROM_KERNELS_H

#include "space/meet.h"
#include "space/walk.h"

INLINE void visit_with_point(void *meeting, uint32_t piece)
{
    meet_piece(meeting, piece, MOVER_POINT, ((Meeting *)meeting)->search->limit);
}

INLINE void visit_with_box(void *meeting, uint32_t piece)
{
    meet_piece(meeting, piece, MOVER_BOX, ((Meeting *)meeting)->search->limit);
}

static void visit_with_other(void *meeting, uint32_t piece)
{
    meet_piece(meeting, piece, MOVER_OTHER, ((Meeting *)meeting)->search->limit);
}

static void kernel_visit(const Tree *tree, const Beam *beam, uint32_t mask, const double *limit,
                         TreeVisitor *visitor, void *context)
{
    tree_walk(tree, beam, mask, limit, visitor, context);
}

static void kernel_sweep(const Placed *placed, const Sweep *sweep, Search *search)
{
    Meeting meeting;
    meeting_begin(&meeting, placed, sweep, search);
    uint32_t mask = placed_mask(placed, search->mask);
    if (!meeting.model) {
        if (mask)
            visit_with_other(&meeting, 0);
        return;
    }
    const Tree *tree = &meeting.model->tree;
    Beam beam = placed_beam(placed, sweep_beam(&meeting.sweep));
    if (sweep->kind == MOVER_POINT)
        tree_walk(tree, &beam, mask, &search->limit, visit_with_point, &meeting);
    else if (sweep->kind == MOVER_BOX)
        tree_walk(tree, &beam, mask, &search->limit, visit_with_box, &meeting);
    else
        kernel_visit(tree, &beam, mask, &search->limit, visit_with_other, &meeting);
}

#endif
