/* One pass of a sweep over placed shapes. What it keeps does not depend on the order in which pieces are met:
 * ties go to the lower id, then to the lower piece. */
#ifndef CAROM_SEARCH_H
#define CAROM_SEARCH_H

#include "space/placed.h"

typedef struct {
    Contact contact;
    int64_t id;
    int32_t body;
    uint32_t piece;
} Found;

typedef struct {
    uint32_t mask;
    double limit; /* nothing after this time can matter */
    ContactKind kind;
    Found first;  /* the first CONTACT_HIT; failing that, the CONTACT_GAP that stops the mover soonest */
    double rival; /* the soonest stop among all other contacts */

    /* The pieces that hold the mover at the sweep's `after`, taken together. */
    uint32_t held_contents;
    double held_until;
    Found holder;
} Search;

INLINE void search_begin(Search *search, const Sweep *sweep, uint32_t mask)
{
    search->mask = mask;
    search->limit = sweep->end;
    search->kind = CONTACT_NONE;
    search->rival = search->first.contact.stop = INFINITY;
    search->held_contents = 0;
    search->held_until = 0;
}

/* A box that moves along a line, for culling. */
typedef struct {
    Vec from, delta, half;
} Beam;

INLINE Beam sweep_beam(const Sweep *sweep)
{
    return (Beam){sweep->from, sweep->delta, vec_add(sweep->half, vec_all(sweep->skin))};
}

typedef void TreeVisitor(void *context, uint32_t item);

/* The search code, compiled once for each instruction set. */
typedef struct {
    const char *name;
    /* Adds one shape's contacts to a search. */
    void (*sweep)(const Placed *placed, const Sweep *sweep, Search *search);
    /* Visits, roughly nearest first, at least the items that the beam meets before `*limit`, which the
     * visitor may lower. */
    void (*visit)(const Tree *tree, const Beam *beam, uint32_t mask, const double *limit,
                  TreeVisitor *visitor, void *context);
} Kernels;

/* The named set: "avx2", "sse2", "neon" or "scalar", or "brute", the scalar kernels on every piece without
 * any culling. NULL if this machine cannot run it. A NULL name gives the fastest. */
const Kernels *kernels_named(const char *name);

/* Visits at least the pieces of a placed shape that have contents in the mask and meet a box in the world. */
void kernels_visit_pieces(const Kernels *kernels, const Placed *placed, Bounds region, uint32_t mask,
                          TreeVisitor *visitor, void *context);

/* A beam given from the shape's position, in the model's own coordinates. */
INLINE Beam placed_beam(const Placed *placed, Beam beam)
{
    if (!placed->turned)
        return beam;
    Matrix spread = matrix_abs(&placed->normals);
    return (Beam){matrix_apply_transposed(&placed->normals, beam.from),
                  matrix_apply_transposed(&placed->normals, beam.delta),
                  matrix_apply_transposed(&spread, beam.half)};
}

/* What the pieces' own contents must meet for a search with this mask. */
INLINE uint32_t placed_mask(const Placed *placed, uint32_t mask)
{
    return !placed->contents ? mask : placed->contents & mask ? CAROM_ALL : 0;
}

#endif
