#include "nav/route.h"

#include "nav/ledges.h"
#include "nav/lifts.h"
#include "nav/stride.h"

Kind route_kind(Kind kind)
{
    return kind == KIND_LEAP ? KIND_JUMP : kind == KIND_HATCH ? KIND_DROP : kind;
}

/* The cheapest link between two nodes, or NULL if that is a plain walk. */
INLINE const Link *link_between(const Search *search, uint32_t from, uint32_t to)
{
    const Graph *graph = search->graph;
    const Node *node = &graph->nodes[from], *end = &graph->nodes[to];
    const Link *best = NULL;
    uint32_t least = COST_CLOSED;
    for (uint32_t at = node->first_link; at < node[1].first_link; at++) {
        const Link *link = &graph->links.items[at];
        uint32_t cost = link->to == to ? search_link_cost(search, node, link) : COST_CLOSED;
        if (cost < least) {
            best = link;
            least = cost;
        }
    }
    for (int way = 0; best && way < WAYS; way++)
        if (node + node->steps[way] == end &&
            graph_weigh(node, end, graph_step_cost(graph, node, end, way)) <= least)
            return NULL;
    return best;
}

static void reverse(Waypoints *route, size_t first)
{
    for (size_t low = first, high = route->count; low + 1 < high; low++, high--) {
        Waypoint held = route->items[low];
        route->items[low] = route->items[high - 1];
        route->items[high - 1] = held;
    }
}

INLINE Waypoint waypoint_at(Scout *scout, const Graph *graph, uint32_t node, Kind kind)
{
    const Part *lift = lifts_under(scout, graph, node);
    return (Waypoint){graph_place(graph, node), lift ? lift->owner : 0, kind,
                      .exact = graph->nodes[node].flags & NODE_BRINK};
}

/* A leap's run-up is not stored, since it follows from its ends. Its take-off is, if that is not its node. */
static bool add_run_up(Scout *scout, const Graph *graph, uint32_t node, const Link *link, Waypoints *route)
{
    const Waypoint *via = graph_via(graph, link);
    Vec from = via && via->kind == KIND_RUN ? via->at : graph_place(graph, node),
        to = graph_place(graph, link->to);
    Stance back = scout_stance(scout, from);
    stride_toward(scout, &back, ledges_run_up(scout, from, to));
    return ARRAY_PUSH(*route, (Waypoint){back.at, 0, KIND_WALK, false, false}) &&
           ARRAY_PUSH(*route, (Waypoint){from, 0, KIND_RUN, false, false});
}

static bool add_gates(const Graph *graph, const Link *link, Waypoints *route)
{
    for (const Waypoint *via = graph_via(graph, link); via; via = via_next(via))
        if (via->kind == KIND_GATE && !ARRAY_PUSH(*route, *via))
            return false;
    return true;
}

/* The end of a link names its carrier, or else the lift that it is on, or else its gate. */
static bool add_link(Scout *scout, const Graph *graph, uint32_t from, const Link *link, Waypoints *route)
{
    Waypoint end = waypoint_at(scout, graph, link->to, route_kind(link->kind));
    if (!add_gates(graph, link, route) ||
        (link->kind == KIND_LEAP && !add_run_up(scout, graph, from, link, route)))
        return false;
    for (const Waypoint *via = graph_via(graph, link); via; via = via_next(via)) {
        if (via->kind == KIND_CARRIER || (via->kind == KIND_GATE && !end.entity))
            end.entity = via->entity;
        Waypoint point = *via;
        point.exact = via->kind == KIND_WALK &&
                      (link->kind == KIND_WALK || end.exact || graph->nodes[from].flags & NODE_BRINK);
        if (via->kind < KIND_CARRIER && via->kind != KIND_RUN && !ARRAY_PUSH(*route, point))
            return false;
    }
    end.kind = end.kind == KIND_LIFT ? KIND_WALK : end.kind;
    end.entity = end.kind == KIND_ADDED ? link->via : end.entity;
    return ARRAY_PUSH(*route, end);
}

/* Whether a plain walk is a diagonal that is not level, with no walk on one side of it. One who is off its
 * line may meet a riser that is too high or a slope that is too steep, and slide along that to an edge. */
static bool cuts_corner(const Node *from, const Node *to)
{
    for (int way = AXIAL_WAYS; to->z != from->z && way < WAYS; way++)
        if (from + from->steps[way] == to)
            return !from->steps[way - AXIAL_WAYS] || !from->steps[(way + 1) % AXIAL_WAYS];
    return false;
}

/* The search leads back from the end, so the list is made backward and then turned round. */
bool route_to(const Search *search, Scout *scout, uint32_t end, Waypoints *route)
{
    const Graph *graph = search->graph;
    bool is_narrow = false; /* the link after this one is */
    route->count = 0;
    uint32_t to = end;
    for (uint32_t from; (from = search->visits[to].from) != NO_NODE; to = from) {
        const Link *link = link_between(search, from, to);
        size_t first = route->count;
        if (link ? !add_link(scout, graph, from, link, route)
                 : !ARRAY_PUSH(*route, waypoint_at(scout, graph, to, KIND_WALK)))
            return false;
        if (link)
            reverse(route, first);
        route->items[first].exact |= is_narrow;
        is_narrow = !link && cuts_corner(&graph->nodes[from], &graph->nodes[to]);
    }
    Waypoint start = waypoint_at(scout, graph, to, KIND_CARRIER);
    if (start.entity && !ARRAY_PUSH(*route, start))
        return false;
    reverse(route, 0);
    for (size_t i = 0; scout->y_up && i < route->count; i++)
        route->items[i].at = scout_turn(scout, route->items[i].at);
    return true;
}

bool route_gates(const Search *search, uint32_t end, Waypoints *route)
{
    route->count = 0;
    for (uint32_t to = end, from; (from = search->visits[to].from) != NO_NODE; to = from) {
        const Link *link = link_between(search, from, to);
        if (link && !add_gates(search->graph, link, route))
            return false;
    }
    reverse(route, 0);
    return true;
}
