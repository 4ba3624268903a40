#include "world/query_parts.h"

#include "broadphase/shape_compound.h"

void query_set_compound(Query *query, const carom_shape *shape, const Matrix *basis)
{
    Bounds bounds = shape_bounds(shape, query->world->up, basis);
    query->compound = shape;
    query->compound_turned = basis != NULL;
    query->compound_basis = basis ? *basis : MATRIX_IDENTITY;
    query->offset = bounds_center(bounds);
    query->sweep.half = bounds_half(bounds);
    query->solid = convex_box(vec_all(0), query->sweep.half);
}

static Convex solid_of(const Query *query, uint32_t part)
{
    return compound_part(query->compound, part, query->world->up,
                         query->compound_turned ? &query->compound_basis : NULL);
}

void query_part(const Query *query, uint32_t part, Query *alone)
{
    *alone = *query;
    if (!query->compound)
        return;
    Sweep *sweep = &alone->sweep;
    alone->compound = NULL;
    alone->solid = solid_of(query, part);
    Bounds bounds = convex_bounds(&alone->solid);
    alone->offset = bounds_center(bounds);
    alone->solid.origin = vec_sub(alone->solid.origin, alone->offset);
    sweep->from = vec_add(query->from, alone->offset);
    sweep->half = bounds_half(bounds);
    sweep->solid = &alone->solid;
    sweep->kind = alone->solid.aligned ? MOVER_BOX : MOVER_CONVEX;
    query_set_tolerance(alone);
    sweep->tolerance = lesser(sweep->tolerance, query->sweep.tolerance);
}

static bool has_lower_piece(const carom_world *world, const Hit *a, const Hit *b)
{
    return a->id != b->id ? a->id < b->id
                          : shape_precedes(world_body(world, a->body)->shape, a->piece, b->piece);
}

/* By the rules of the narrowphase. */
static bool hits_first(const carom_world *world, const HitCollector *a, const HitCollector *b)
{
    if (a->kind != b->kind || a->kind == CONTACT_NONE)
        return a->kind > b->kind;
    const Contact *ours = &a->first.contact, *theirs = &b->first.contact;
    double lead = a->kind == CONTACT_HIT ? theirs->enter - ours->enter : theirs->stop - ours->stop;
    return lead > 0 || (lead == 0 && has_lower_piece(world, &a->first, &b->first));
}

void query_join_part(const carom_world *world, HitCollector *all, const HitCollector *own, uint32_t part)
{
    if (own->held_contents && (!all->held_contents || has_lower_piece(world, &own->holder, &all->holder))) {
        all->holder = own->holder;
        all->holder.part = part;
    }
    all->held_contents |= own->held_contents;
    all->held_until = greater(all->held_until, own->held_until);
    if (hits_first(world, own, all)) {
        all->kind = own->kind;
        all->first = own->first;
        all->first.part = part;
    }
    all->limit = lesser(all->limit, own->limit);
}

Interval query_parts_interval(const Query *query, Vec direction)
{
    Interval all = {INFINITY, -INFINITY};
    for (uint32_t part = 0; part < query_part_count(query); part++) {
        Convex solid = solid_of(query, part);
        Interval own = convex_interval(&solid, direction);
        all = (Interval){lesser(all.low, own.low), greater(all.high, own.high)};
    }
    return all;
}
