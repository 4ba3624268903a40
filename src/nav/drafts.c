#include "nav/drafts.h"

/* In spacings: the detour that is worth making round a gate, and round one that no touch opens. */
static const double GATE_TOLL = 60, SHUT_TOLL = 2000;

void drafts_free(Drafts *drafts)
{
    ARRAY_FREE(drafts->list);
    ARRAY_FREE(drafts->vias);
}

void drafts_via(Drafts *drafts, Vec at, Kind kind, int64_t entity)
{
    if (drafts->vias.count + 1 < VIA_LIMIT &&
        ARRAY_PUSH(drafts->vias, (Waypoint){at, entity, kind, false, false}))
        drafts->loose++;
    else
        drafts->failed = true;
}

double drafts_gate(Drafts *drafts, const Part *gate)
{
    if (gate)
        drafts_via(drafts, vec_all(0), KIND_GATE, gate->owner);
    return !gate ? 0 : gate->roles & PART_LOCKED ? SHUT_TOLL : GATE_TOLL;
}

double drafts_door(Drafts *drafts, Scout *scout, Vec from, Vec to)
{
    const Part *door = scout->roles & PART_DOOR ? scout_door(scout, DOOR_PLAIN | DOOR_GATE, from, to) : NULL;
    if (!door)
        return 0;
    const Part *gate = scout_door(scout, DOOR_GATE, from, to);
    if (door != gate && !(door->roles & PART_GATE))
        drafts_via(drafts, vec_all(0), KIND_DOOR, door->owner);
    return drafts_gate(drafts, gate);
}

void drafts_add(Drafts *drafts, uint32_t from, uint32_t to, Kind kind, uint32_t cost)
{
    Link link = {to, cost < COST_LIMIT ? cost : COST_LIMIT, kind, 0};
    if (drafts->loose) {
        link.via = (drafts->vias.count - drafts->loose + 1) % VIA_LIMIT;
        drafts->vias.items[drafts->vias.count - 1].last = true;
    }
    drafts->loose = 0;
    drafts->failed |= drafts->list.count == UINT32_MAX || !ARRAY_PUSH(drafts->list, (Draft){from, link});
}

void drafts_link(Drafts *drafts, Scout *scout, const Graph *graph, uint32_t from, uint32_t to, Kind kind,
                 double effort)
{
    Vec start = graph_place(graph, from), end = graph_place(graph, to);
    effort += drafts_door(drafts, scout, start, end);
    uint32_t cost = graph_cost_of(graph, vec_length(vec_sub(end, start)) + effort * graph->spacing);
    drafts_add(drafts, from, to, kind, cost + node_toll(&graph->nodes[to]));
}

void drafts_copy(Drafts *drafts, const Graph *former, const Link *link, uint32_t from, uint32_t to)
{
    for (const Waypoint *via = graph_via(former, link); via; via = via_next(via))
        drafts_via(drafts, via->at, via->kind, via->entity);
    drafts_add(drafts, from, to, link->kind, link->cost);
}

/* A counting sort. Drafts that start at no node have been withdrawn. */
bool drafts_finish(const Drafts *drafts, Graph *graph)
{
    Node *nodes = graph->nodes;
    size_t via_count = drafts->vias.count;
    graph->links.items = memory_allocate(drafts->list.count, sizeof(Link));
    graph->vias.items = memory_allocate(via_count, sizeof(Waypoint));
    if (!graph->links.items || !graph->vias.items)
        return false;
    for (uint32_t node = 0; node <= graph->count; node++)
        nodes[node].first_link = 0;
    for (size_t i = 0; i < drafts->list.count; i++)
        if (drafts->list.items[i].from != NO_NODE)
            nodes[drafts->list.items[i].from].first_link++;
    for (uint32_t node = 1; node <= graph->count; node++)
        nodes[node].first_link += nodes[node - 1].first_link;
    graph->links.count = graph->links.capacity = nodes[graph->count].first_link;
    for (size_t i = drafts->list.count; i-- > 0;)
        if (drafts->list.items[i].from != NO_NODE)
            graph->links.items[--nodes[drafts->list.items[i].from].first_link] = drafts->list.items[i].link;
    if (via_count)
        memcpy(graph->vias.items, drafts->vias.items, via_count * sizeof(Waypoint));
    graph->vias.count = graph->vias.capacity = via_count;
    return true;
}
