/* The two entry points of a kernel set. Only the kernels_*.c files include this. */
#ifndef CAROM_KERNELS_H
#define CAROM_KERNELS_H

#include "space/meet.h"
#include "space/walk.h"

static NOINLINE void visit_with_point(void *meeting, uint32_t piece)
{
    meet_piece(meeting, piece, MOVER_POINT, ((Meeting *)meeting)->search->limit);
}

static NOINLINE void visit_with_box(void *meeting, uint32_t piece)
{
    meet_piece(meeting, piece, MOVER_BOX, ((Meeting *)meeting)->search->limit);
}

static NOINLINE void visit_with_other(void *meeting, uint32_t piece)
{
    meet_piece(meeting, piece, MOVER_OTHER, ((Meeting *)meeting)->search->limit);
}

static NOINLINE void kernel_visit(const Tree *tree, const Beam *beam, uint32_t mask, const double *limit,
                                  TreeVisitor *visitor, void *context)
{
    WideBeam wide = wide_beam_of(beam);
    tree_walk(tree, &wide, beam->delta, beam->half, mask, limit, visitor, context);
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

static void kernel_sweep(const Placed *placed, const Sweep *sweep, Search *search)
{
    static TreeVisitor *const visitors[] = {visit_with_point, visit_with_box, visit_with_other};
    Meeting meeting;
    meeting_begin(&meeting, placed, sweep, search);
    uint32_t mask = placed_mask(placed, search->mask);
    if (!meeting.model) {
        if (mask)
            visit_with_other(&meeting, 0);
    } else if (UNLIKELY(placed->turned)) {
        Beam beam = placed_beam(placed, sweep_beam(meeting.sweep));
        kernel_visit(&meeting.model->tree, &beam, mask, &search->limit, visitors[sweep->kind], &meeting);
    } else {
        WideBeam beam = sweep_wide_beam(meeting.sweep, &meeting.wide);
        tree_walk(&meeting.model->tree, &beam, sweep->delta, sweep->half, mask, &search->limit,
                  visitors[sweep->kind], &meeting);
    }
}

#endif
