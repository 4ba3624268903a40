/* Asking a navigation graph for paths and places, and changing its costs. */
#include "binding/nav.h"

#include "nav/places.h"
#include "nav/route.h"

static uint32_t node_argument(lua_State *L, int index, const Navigator *nav)
{
    lua_Integer number = luaL_checkinteger(L, index);
    luaL_argcheck(L, number >= 1 && number <= nav->graph.count, index, "not a node");
    return (uint32_t)number - 1;
}

static int push_node(lua_State *L, uint32_t node)
{
    if (node == NO_NODE)
        lua_pushnil(L);
    else
        lua_pushinteger(L, (lua_Integer)node + 1);
    return 1;
}

static double length_of(const Navigator *nav, uint32_t cost)
{
    return cost * nav->graph.spacing / COST_STRAIGHT;
}

static uint32_t cost_of(const Navigator *nav, double length)
{
    return length == INFINITY ? COST_CLOSED : length > 0 ? graph_cost_of(&nav->graph, length) : 0;
}

static Vec position_of(const Navigator *nav, uint32_t node)
{
    return scout_turn(&nav->scout, graph_place(&nav->graph, node));
}

/* (navigator) -> the count of nodes */
static int node_count(lua_State *L)
{
    lua_pushinteger(L, binding_navigator(L)->graph.count);
    return 1;
}

/* (navigator, node) -> position */
static int position(lua_State *L)
{
    const Navigator *nav = binding_navigator(L);
    return binding_push_vec(L, position_of(nav, node_argument(L, 2, nav)));
}

static void append_link(lua_State *L, int *count, const Navigator *nav, uint32_t to, int64_t kind,
                        uint32_t cost)
{
    if (cost >= COST_CLOSED)
        return;
    binding_append_whole(L, count, (int64_t)to + 1);
    binding_append_whole(L, count, kind);
    binding_append(L, count, length_of(nav, cost));
}

/* (navigator, node, list) -> how many numbers it has put in the list: the end, kind and cost of each open
 * link. The kind of a user's link is zero less its number. */
static int links(lua_State *L)
{
    const Navigator *nav = binding_navigator(L);
    uint32_t from = node_argument(L, 2, nav);
    const Node *node = &nav->graph.nodes[from];
    int count = 0;
    luaL_checktype(L, 3, LUA_TTABLE);
    for (int way = 0; way < WAYS; way++) {
        const Node *to = node + node->steps[way];
        if (to != node)
            append_link(L, &count, nav, from + (uint32_t)node->steps[way], KIND_WALK,
                        graph_weigh(node, to, graph_step_cost(&nav->graph, node, to, way)));
    }
    for (uint32_t at = node->first_link; at < node[1].first_link; at++) {
        const Link *link = &nav->graph.links.items[at];
        int64_t kind = link->kind == KIND_ADDED ? -(int64_t)link->via : (int64_t)route_kind(link->kind);
        append_link(L, &count, nav, link->to, kind, search_link_cost(&nav->search, node, link));
    }
    lua_pushinteger(L, count);
    return 1;
}

/* (navigator, point) -> node or nil */
static int snap(lua_State *L)
{
    Navigator *nav = binding_navigator(L);
    return push_node(L, places_snap(&nav->scout, &nav->graph, binding_place(L, 2, nav)));
}

/* (navigator, start, goal) -> the cost and, if it crosses any, a list of the ids of its gates; or nothing */
static int search(lua_State *L)
{
    Navigator *nav = binding_navigator(L);
    uint32_t goal = node_argument(L, 3, nav);
    bool found = search_path(&nav->search, node_argument(L, 2, nav), goal);
    binding_need(L, !nav->search.failed);
    if (!found)
        return 0;
    lua_pushnumber(L, length_of(nav, nav->search.visits[goal].cost));
    if (!(nav->scout.roles & (PART_GATE | PART_LIFT)))
        return 1;
    binding_need(L, route_gates(&nav->search, goal, &nav->route));
    if (!nav->route.count)
        return 1;
    lua_newtable(L);
    for (int count = 0; (size_t)count < nav->route.count;)
        binding_append_whole(L, &count, nav->route.items[count].entity);
    return 2;
}

/* (navigator, a node of the latest search, notes) -> the bytes of the waypoints' positions, and how many
 * numbers it has put in the notes. A note is the number, kind and entity of a waypoint that is more than a
 * plain walk, and 1 if it is exact. The start has the number 0. */
static int route(lua_State *L)
{
    Navigator *nav = binding_navigator(L);
    uint32_t end = node_argument(L, 2, nav);
    luaL_argcheck(L, nav->search.visits && nav->search.visits[end].cost != UNREACHED, 2, "not reached");
    luaL_checktype(L, 3, LUA_TTABLE);
    binding_need(L, route_to(&nav->search, &nav->scout, end, &nav->route) &&
                        ARRAY_RESERVE(nav->places, nav->route.count + 1));
    int notes = 0;
    size_t count = 0;
    lua_settop(L, 3);
    for (size_t i = 0; i < nav->route.count; i++) {
        const Waypoint *waypoint = &nav->route.items[i];
        if (waypoint->kind == KIND_GATE)
            continue;
        bool is_start = waypoint->kind == KIND_CARRIER;
        if (!is_start)
            nav->places.items[count++] = waypoint->at;
        if (waypoint->kind != KIND_WALK || waypoint->entity || waypoint->exact) {
            binding_append_whole(L, &notes, (int64_t)count);
            binding_append_whole(L, &notes, is_start ? KIND_WALK : waypoint->kind);
            binding_append_whole(L, &notes, waypoint->entity);
            binding_append_whole(L, &notes, waypoint->exact);
        }
    }
    lua_pushlstring(L, (const char *)nav->places.items, count * sizeof(Vec));
    lua_pushinteger(L, notes);
    return 2;
}

/* (navigator, list of starts, the greatest cost) -> how many nodes it visits */
static int flood(lua_State *L)
{
    Navigator *nav = binding_navigator(L);
    double most = luaL_checknumber(L, 3);
    NodeList *starts = binding_push_array(L);
    for (int i = 1; (size_t)i <= lua_rawlen(L, 2); i++) {
        lua_rawgeti(L, 2, i);
        uint32_t start = node_argument(L, lua_gettop(L), nav);
        binding_need(L, ARRAY_PUSH(*starts, start));
        lua_pop(L, 1);
    }
    search_flood(&nav->search, starts->items, starts->count, cost_of(nav, most));
    ARRAY_FREE(*starts);
    binding_need(L, !nav->search.failed);
    lua_pushinteger(L, (lua_Integer)nav->search.visited.count);
    return 1;
}

/* (navigator, index) -> that node among those that the latest search visited */
static int visited(lua_State *L)
{
    const NodeList *list = &binding_navigator(L)->search.visited;
    size_t at = (size_t)luaL_checkinteger(L, 2) - 1;
    return push_node(L, at < list->count ? list->items[at] : NO_NODE);
}

/* (navigator, point) -> node or nil */
static int nearest_visited(lua_State *L)
{
    const Navigator *nav = binding_navigator(L);
    return push_node(L, places_nearest_visited(&nav->search, binding_place(L, 2, nav)));
}

/* (navigator, from, to) -> whether it can, and where the walk ends */
static int can_walk(lua_State *L)
{
    Navigator *nav = binding_navigator(L);
    Vec end;
    lua_pushboolean(L, places_can_walk(&nav->scout, &nav->search, binding_place(L, 2, nav),
                                       binding_place(L, 5, nav), &end));
    return 1 + binding_push_vec(L, scout_turn(&nav->scout, end));
}

/* (navigator, world, body, trodden) -> a flat list of nodes, each followed by a point */
static int approaches(lua_State *L)
{
    Navigator *nav = binding_navigator(L);
    const carom_world *world = handle_check(L, 2, &world_handle);
    carom_body opener = binding_body(L, 3, world);
    Approach found[MOST_APPROACHES];
    bool has_shape = opener != NO_BODY && world_body(world, opener)->shape;
    int total =
        has_shape ? places_approach(&nav->scout, &nav->graph, world, opener, lua_toboolean(L, 4), found) : 0;
    lua_newtable(L);
    for (int i = 0, count = 0; i < total; i++) {
        binding_append_whole(L, &count, (int64_t)found[i].node + 1);
        binding_append_vec(L, &count, scout_turn(&nav->scout, found[i].toward));
    }
    return 1;
}

/* (navigator, from, to, number, cost or nil) */
static int add_link(lua_State *L)
{
    Navigator *nav = binding_navigator(L);
    uint32_t from = node_argument(L, 2, nav), to = node_argument(L, 3, nav);
    double length = vec_length(vec_sub(position_of(nav, to), position_of(nav, from)));
    uint32_t cost = lua_isnumber(L, 5) ? cost_of(nav, lua_tonumber(L, 5))
                                       : cost_of(nav, length) + node_toll(&nav->graph.nodes[to]);
    Link link = {to, cost, KIND_ADDED, binding_unsigned(L, 4) % VIA_LIMIT};
    binding_need(L, graph_add_link(&nav->graph, from, link));
    search_forget(&nav->search);
    return 0;
}

/* (navigator, id, a length or infinity) */
static int set_toll(lua_State *L)
{
    Navigator *nav = binding_navigator(L);
    binding_need(L, search_set_toll(&nav->search, (int64_t)luaL_checknumber(L, 2),
                                    cost_of(nav, luaL_checknumber(L, 3))));
    return 0;
}

/* (navigator, kind, closed) */
static int close_kind(lua_State *L)
{
    Search *own = &binding_navigator(L)->search;
    Kind wanted = (Kind)luaL_checkinteger(L, 2);
    for (Kind kind = KIND_DROP; kind <= KIND_HATCH; kind++)
        if (route_kind(kind) == wanted)
            own->closed_kinds =
                lua_toboolean(L, 3) ? own->closed_kinds | 1U << kind : own->closed_kinds & ~(1U << kind);
    return 0;
}

/* (navigator [, low, high]) -> the nodes in the columns of that region, or else those whose weights are
 * unknown */
static int nodes_to_weigh(lua_State *L)
{
    const Navigator *nav = binding_navigator(L);
    const Graph *graph = &nav->graph;
    int count = 0;
    if (!lua_isnumber(L, 2)) {
        lua_newtable(L);
        for (uint32_t node = 0; node < graph->count; node++)
            if (graph->nodes[node].weight == WEIGHT_UNKNOWN)
                binding_append_whole(L, &count, (int64_t)node + 1);
        return 1;
    }
    Square low = column_at(binding_place(L, 2, nav), graph->spacing);
    Square high = column_at(binding_place(L, 5, nav), graph->spacing);
    lua_newtable(L);
    for (low.i = low.i > graph->patch.i0 ? low.i : graph->patch.i0;
         low.i <= high.i && low.i <= graph->patch.i1; low.i++) {
        NodeRange range = graph_nodes_in(graph, low, high.j - low.j);
        for (uint32_t node = range.first; node < range.end; node++)
            binding_append_whole(L, &count, (int64_t)node + 1);
    }
    return 1;
}

/* (navigator, node, a factor or infinity) */
static int set_weight(lua_State *L)
{
    Navigator *nav = binding_navigator(L);
    double factor = luaL_checknumber(L, 3),
           weight = clamp(factor * WEIGHT_ONE + 0.5, WEIGHT_ONE, WEIGHT_CLOSED - 1);
    nav->graph.nodes[node_argument(L, 2, nav)].weight = factor == INFINITY ? WEIGHT_CLOSED : (uint16_t)weight;
    return 0;
}

/* (navigator, node) -> the id of its ground and the number of that one's surface, or nothing */
static int ground(lua_State *L)
{
    Navigator *nav = binding_navigator(L);
    Stance stance = scout_stance(&nav->scout, graph_place(&nav->graph, node_argument(L, 2, nav)));
    if (stance.ground == NO_BODY)
        return 0;
    lua_pushinteger(L, (lua_Integer)world_body(nav->stage.solids, stance.ground)->id);
    lua_pushinteger(L, nav->scout.hit.surface);
    return 2;
}

/* (navigator) -> the two corners of the shape's bounds */
static int shape_box(lua_State *L)
{
    const Query *query = &binding_navigator(L)->scout.walker.mover.query;
    Bounds bounds = bounds_around(query->offset, query->sweep.half);
    binding_push_vec(L, bounds.low);
    return 3 + binding_push_vec(L, bounds.high);
}

const luaL_Reg nav_query_functions[] = {{"nav_count", node_count},
                                        {"nav_position", position},
                                        {"nav_links", links},
                                        {"nav_snap", snap},
                                        {"nav_search", search},
                                        {"nav_route", route},
                                        {"nav_flood", flood},
                                        {"nav_visited", visited},
                                        {"nav_nearest_visited", nearest_visited},
                                        {"nav_can_walk", can_walk},
                                        {"nav_approaches", approaches},
                                        {"nav_add_link", add_link},
                                        {"nav_set_toll", set_toll},
                                        {"nav_close_kind", close_kind},
                                        {"nav_nodes_to_weigh", nodes_to_weigh},
                                        {"nav_set_weight", set_weight},
                                        {"nav_ground", ground},
                                        {"nav_shape_box", shape_box},
                                        {NULL, NULL}};
