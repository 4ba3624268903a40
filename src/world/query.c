#include "world/query.h"

#include "space/describe.h"
#include "world/corner.h"
#include "world/history.h"

/* A sphere or capsule that is neither turned nor scaled is already about its middle. */
static void set_round(Query *query, const carom_shape *shape)
{
    Vec reach = vec_axis(query->world->up, shape->half.z - shape->radius);
    query->solid = convex_round(reach, shape->radius);
    query->sweep.half = vec_add(reach, vec_all(shape->radius));
}

static void set_any(Query *query, const carom_shape *shape, const Matrix *basis)
{
    query->solid = shape_convex(shape, query->world->up, basis);
    Bounds bounds = convex_bounds(&query->solid);
    query->offset = bounds_center(bounds);
    query->solid.origin = vec_sub(query->solid.origin, query->offset);
    query->sweep.half = bounds_half(bounds);
}

void query_set_solid(Query *query, const carom_shape *shape)
{
    static const Body unmoved = {.pose = {.rotation = {0, 0, 0, 1}}, .scale = {1, 1, 1}};
    const Body *mover = query->mover ? query->mover : &unmoved;
    const Quat *rotation =
        query->filter && query->filter->rotated ? &query->filter->rotation : &mover->pose.rotation;
    Matrix basis;
    bool turned = shape_basis(shape, rotation, &mover->scale, &basis);
    if (!turned && (shape->kind == SHAPE_SPHERE || shape->kind == SHAPE_CAPSULE))
        set_round(query, shape);
    else
        set_any(query, shape, turned ? &basis : NULL);
    query->sweep.solid = &query->solid;
    query->sweep.kind = shape->kind == SHAPE_BOX ? MOVER_BOX : MOVER_OTHER;
}

static bool admits(const Query *query, carom_body slot)
{
    for (uint32_t i = 0; query->filter && i < query->filter->ignore_count; i++)
        if (query->filter->ignore[i] == slot)
            return false;
    return !query->mover || !bodies_related(query->mover, world_body(query->world, slot));
}

INLINE bool looks_back(const Query *query)
{
    return query->filter && query->filter->past;
}

bool query_place(const Query *query, carom_body slot, Placed *placed)
{
    const Body *body = world_body(query->world, slot);
    Pose then;
    const carom_filter *filter = query->filter;
    bool past = filter && filter->past;
    if (!admits(query, slot) || (past && !trail_pose(query->world, body, filter->at_tick, &then)))
        return false;
    body_place(query->world, slot, past ? &then : &body->pose, placed);
    return true;
}

static void visit_layer(const Query *query, Layer layer, const double *limit, TreeVisitor *visitor,
                        void *context)
{
    Beam beam = sweep_beam(&query->sweep);
    query->world->kernels->visit(&query->world->layers[layer].tree, &beam, query->mask, limit, visitor,
                                 context);
}

void query_visit(const Query *query, const double *limit, TreeVisitor *visitor, void *context)
{
    if (query->world->terrain.body != NO_BODY)
        visitor(context, (uint32_t)query->world->terrain.body);
    visit_layer(query, LAYER_SOLIDS, limit, visitor, context);
    visit_layer(query, LAYER_TRIGGERS, limit, visitor, context);
}

static void meet_body(void *context, uint32_t slot)
{
    Query *query = context;
    if (query_place(query, (carom_body)slot, &query->met))
        query->world->kernels->sweep(&query->met, &query->sweep, &query->search);
}

/* A lone body, such as a level that is one mesh, needs no tree. */
INLINE void search_layer(Query *query, Layer layer)
{
    const Index *index = &query->world->layers[layer];
    if (!(index->tree.contents & query->mask))
        return;
    if (index->count == 1)
        meet_body(query, index->item_sum);
    else
        visit_layer(query, layer, &query->search.limit, meet_body, query);
}

INLINE void search_world(Query *query)
{
    const carom_world *world = query->world;
    search_begin(&query->search, &query->sweep, query->mask);
    if (world->terrain.body != NO_BODY) {
        if (UNLIKELY(looks_back(query)))
            meet_body(query, (uint32_t)world->terrain.body);
        else if ((!query->filter && !query->mover) || admits(query, world->terrain.body))
            world->kernels->sweep(&world->terrain, &query->sweep, &query->search);
    }
    search_layer(query, LAYER_SOLIDS);
    search_layer(query, LAYER_TRIGGERS);
}

void query_search(Query *query)
{
    if (!query->only) {
        search_world(query);
        return;
    }
    search_begin(&query->search, &query->sweep, query->mask);
    query->world->kernels->sweep(query->only, &query->sweep, &query->search);
}

/* Searches on from a time inside, until the mover is clear of every piece. Gives the time of that, and leaves
 * the search with what comes after. */
static double pass_through(Query *query, double inside)
{
    Sweep *sweep = &query->sweep;
    while (inside <= sweep->end) {
        sweep->after = inside + SEAM_INSTANTS * sweep->instant;
        query_search(query);
        if (!query->search.held_contents)
            return inside;
        inside = query->search.held_until;
    }
    sweep->after = INFINITY;
    return INFINITY;
}

bool query_next_stretch(Query *query, bool gaps, Stretch *stretch)
{
    const Search *search = &query->search;
    if (query->sweep.after == INFINITY)
        return false;
    if (query->sweep.after == 0)
        query_search(query);
    if (!search->held_contents && search->kind < (gaps ? CONTACT_GAP : CONTACT_HIT))
        return false;
    stretch->first = search->held_contents ? search->holder : search->first;
    stretch->enter = stretch->first.contact.enter;
    stretch->leave = pass_through(query, search->held_contents ? search->held_until : stretch->enter);
    return true;
}

/* Field by field: compilers clear a whole struct with an instruction that is slow to start. */
INLINE void report_at(const Query *query, double fraction, carom_hit *hit)
{
    Vec position = fraction == 1 ? query->to : vec_along(query->from, query->sweep.delta, fraction);
    hit->fraction = fraction;
    hit->position = position;
    hit->point = position;
    hit->normal = vec_all(0);
    hit->velocity = vec_all(0);
    hit->contents = hit->surface = 0;
    hit->body = NO_BODY;
    hit->hit = hit->start_solid = hit->all_solid = hit->moved = false;
}

INLINE void report(const Query *query, const Found *found, double earliest, carom_hit *hit)
{
    const Placed *placed = &query->world->terrain;
    Placed other;
    if (found->body == query->met.body) {
        placed = &query->met;
    } else if (found->body != placed->body || looks_back(query)) {
        /* The search met the body, so the filter admits it. */
        placed = query_place(query, found->body, &other) ? &other : placed;
    }
    bool inside = found->contact.enter < 0;
    report_at(query, UNLIKELY(inside) ? 0 : greater(found->contact.stop, earliest), hit);
    hit->hit = true;
    hit->start_solid = hit->all_solid = inside;
    hit->body = found->body;
    hit->contents = placed_contents(placed, found->piece);
    if (UNLIKELY(inside))
        return;
    hit->normal = found->contact.normal;
    describe_contact(placed, found->piece, &query->sweep, &found->contact, hit);
}

void query_report(const Query *query, const Found *found, double earliest, carom_hit *hit)
{
    report(query, found, earliest, hit);
}

INLINE void report_first(Query *query, double earliest, carom_hit *hit)
{
    const Search *search = &query->search;
    if (search->kind != CONTACT_NONE &&
        UNLIKELY(search->rival < search->first.contact.stop || contact_near_edge(&search->first.contact)))
        corner_settle(query, earliest);
    if (search->kind == CONTACT_NONE)
        report_at(query, 1, hit);
    else
        report(query, &search->first, earliest, hit);
}

/* Pieces that adjoin are left as one, but other contents still stop the mover: a shot from under water does
 * not pass through the bottom. */
static NOINLINE void trace_from_inside(Query *query, Found holder, uint32_t contents, double until,
                                       carom_hit *hit)
{
    Query others = *query;
    if (pass_through(query, until) > 1) {
        query_report(query, &holder, 0, hit);
        return;
    }
    report_first(query, lesser(query->sweep.after, 1), hit);
    others.mask &= ~contents;
    search_world(&others);
    if (others.search.kind == CONTACT_HIT && others.search.first.contact.enter < query->sweep.after)
        report_first(&others, 0, hit);
    hit->start_solid = true;
}

/* A point on the seam of two brushes leaves one and strikes the other at once, yet it starts inside. */
static NOINLINE void trace_from_surface(Query *query, carom_hit *hit)
{
    Query behind = *query;
    Found struck = query->search.first;
    uint32_t contents =
        query_contents(&behind, vec_along(query->from, struck.contact.normal, 4 * query->sweep.noise));
    struck.contact.enter = -1;
    if (contents)
        trace_from_inside(query, struck, contents, 0, hit);
    else
        report_first(query, 0, hit);
}

INLINE void trace(Query *query, Vec from, Vec to, carom_hit *hit)
{
    const Search *search = &query->search;
    query_aim(query, from, to);
    search_world(query);
    if (UNLIKELY(search->held_contents))
        trace_from_inside(query, search->holder, search->held_contents, search->held_until, hit);
    else if (UNLIKELY(search->limit <= CORNER_DELAY * query->sweep.instant) &&
             query->sweep.kind == MOVER_POINT)
        trace_from_surface(query, hit);
    else
        report_first(query, 0, hit);
}

void query_trace(Query *query, Vec from, Vec to, carom_hit *hit)
{
    trace(query, from, to, hit);
}

uint32_t query_contents(Query *query, Vec position)
{
    query_aim(query, position, position);
    query_search(query);
    return query->search.held_contents;
}

void carom_world_trace(const carom_world *world, carom_body mover, const carom_shape *shape, uint32_t mask,
                       const carom_filter *filter, carom_hit *hit, double from_x, double from_y,
                       double from_z, double to_x, double to_y, double to_z)
{
    Query query;
    query_begin(&query, world, mover, shape, mask, filter);
    trace(&query, vec(from_x, from_y, from_z), vec(to_x, to_y, to_z), hit);
}

uint32_t carom_world_contents(const carom_world *world, carom_body mover, const carom_shape *shape,
                              uint32_t mask, const carom_filter *filter, double x, double y, double z)
{
    Query query;
    query_begin(&query, world, mover, shape, mask, filter);
    return query_contents(&query, vec(x, y, z));
}
