#include "nav/build.h"

#include "nav/carriers.h"
#include "nav/inside.h"
#include "nav/ledges.h"
#include "nav/lifts.h"
#include "nav/walks.h"

enum { SLICES = 100, ANY_SIGHT = UINT8_MAX };

/* The columns in which the shape can touch a region. */
static Patch patch_near(const Scout *scout, Bounds region)
{
    const Query *query = &scout->walker.mover.query;
    Vec reach = scout_turn(scout, vec_add(query->sweep.half, vec_abs(query->offset)));
    region = bounds_grow(region, vec_add(reach, vec_all(4 * scout->skin)));
    Square low = column_at(region.low, scout->settings->spacing),
           high = column_at(region.high, scout->settings->spacing);
    return (Patch){low.i, low.j, high.i, high.j};
}

void build_begin(Build *build, Scout *scout, Patch patch, const Graph *former, Bounds change)
{
    Patch touched = former ? patch_near(scout, change) : PATCH_EMPTY;
    double reach = lesser(ceil(scout->reach / scout->settings->spacing), MOST_COLUMNS);
    build->scout = scout;
    build->graph = (Graph){.spacing = scout->settings->spacing, .patch = PATCH_EMPTY};
    build->survey.former = former;
    build->survey.changed = patch_grow(touched, 1);
    build->changed = patch_grow(touched, WALK_SIGHT + (int64_t)reach - 1);
    build->field = (Field){
        .scout = scout, .survey = &build->survey, .drafts = &build->drafts, .changed = build->changed};
    build->total = patch_is_empty(patch) ? 0 : (size_t)(patch.i1 - patch.i0 + 1);
    survey_begin(&build->survey, scout, patch);
}

void build_free(Build *build)
{
    survey_free(&build->survey);
    field_free(&build->field);
    drafts_free(&build->drafts);
    graph_free(&build->graph);
    memory_free(build->order);
}

static bool has_failed(const Build *build)
{
    return build->survey.failed || build->field.failed || build->drafts.failed;
}

/* A change can admit a far room, or shut one out. */
static void note_changed_nodes(Build *build)
{
    const Graph *former = build->survey.former;
    const Field *field = &build->field;
    for (uint32_t node = 0; node < former->count; node++)
        if (field->heirs[node] == NO_NODE || !field_site(field, field->heirs[node])->admitted)
            build->changed = patch_add(build->changed, graph_column(former, node));
    for (uint32_t node = 0; node < build->graph.count; node++)
        if (field_site(field, build->order[node])->former == NO_NODE)
            build->changed = patch_add(build->changed, graph_column(&build->graph, node));
}

static bool inherit_links(Build *build, uint32_t node, const Site *site)
{
    const Graph *former = build->survey.former;
    if (site->former == NO_NODE || site->node.flags & NODE_ON_LIFT)
        return false;
    const Node *old = &former->nodes[site->former];
    if (old->sight == ANY_SIGHT ||
        patch_has(patch_grow(build->changed, old->sight), graph_column(&build->graph, node)))
        return false;
    build->graph.nodes[node].sight = old->sight;
    for (uint32_t at = old->first_link; at < old[1].first_link; at++) {
        const Link *link = &former->links.items[at];
        uint32_t heir = build->field.heirs[link->to];
        uint32_t to = heir == NO_NODE ? NO_NODE : field_site(&build->field, heir)->number;
        if (link->kind != KIND_WALK && link->kind != KIND_LIFT && link->kind != KIND_ADDED && to != NO_NODE)
            drafts_copy(&build->drafts, former, link, node, to);
    }
    return true;
}

static uint8_t sight_of(const Rim *rim)
{
    Vec reach = vec_max(vec_sub(rim->seen.high, rim->stance.at), vec_sub(rim->stance.at, rim->seen.low));
    return (uint8_t)lesser(ceil(greater(reach.x, reach.y) / rim->graph->spacing) + 2, ANY_SIGHT);
}

static void link_node(Build *build, uint32_t node)
{
    Graph *graph = &build->graph;
    Scout *scout = build->scout;
    const Site *site = field_site(&build->field, build->order[node]);
    graph->nodes[node].sight = 0;
    if (site->node.flags & NODE_UNSAFE || (site->walks == UINT8_MAX && !(scout->roles & PART_HATCH)) ||
        inherit_links(build, node, site))
        return;
    Vec at = graph_place(graph, node);
    Rim rim = {scout,
               graph,
               &build->drafts,
               build->survey.bottom,
               node,
               graph_column(graph, node),
               scout_stance(scout, at),
               0,
               {at, at}};
    for (; rim.way < WAYS; rim.way++) {
        if (site->walks >> rim.way & 1) {
            uint32_t to = site->steps[rim.way];
            if (scout->roles & PART_HATCH && to != NO_NODE)
                ledges_link_hatch(&rim, field_site(&build->field, to)->number);
        } else {
            ledges_link(&rim);
            carriers_link(&rim);
        }
    }
    graph->nodes[node].sight = sight_of(&rim);
}

static void do_item(Build *build)
{
    size_t item = build->done++;
    if (build->phase == BUILD_FLOORS) {
        survey_row(&build->survey, build->survey.patch.i0 + (int64_t)item);
    } else if (build->phase == BUILD_WALKS) {
        walks_spread(&build->field, build->field.queue.items[item]);
        build->total = build->field.queue.count;
    } else {
        link_node(build, (uint32_t)item);
    }
}

static bool finish(Build *build)
{
    const Wire *record = &build->survey.record;
    Wire *kept = &build->graph.survey;
    if (!build->only_nodes)
        lifts_link(build->scout, &build->graph, &build->drafts);
    kept->items = memory_allocate(record->count, 1);
    kept->capacity = record->count;
    if (kept->items && record->count)
        wire_put_bytes(kept, record->items, record->count);
    return kept->items && !has_failed(build) && drafts_finish(&build->drafts, &build->graph);
}

static bool begin_next_phase(Build *build)
{
    build->done = 0;
    if (++build->phase == BUILD_WALKS) {
        if (build->total)
            inside_choose(&build->survey);
        field_begin(&build->field);
        build->total = build->field.queue.count;
    } else if (build->phase == BUILD_JUMPS) {
        if (!field_settle(&build->field, &build->graph, &build->order))
            return false;
        if (build->survey.former)
            note_changed_nodes(build);
        build->total = build->only_nodes ? 0 : build->graph.count;
    } else {
        return finish(build);
    }
    return true;
}

BuildPhase build_advance(Build *build, double *share)
{
    while (build->phase < BUILD_DONE && !has_failed(build) && build->done == build->total)
        if (!begin_next_phase(build))
            build->phase = BUILD_FAILED;
    size_t end = build->done + build->total / SLICES + 1;
    while (build->phase < BUILD_DONE && !has_failed(build) && build->done < end && build->done < build->total)
        do_item(build);
    *share = build->total ? (double)build->done / (double)build->total : 1;
    return has_failed(build) ? BUILD_FAILED : build->phase;
}
