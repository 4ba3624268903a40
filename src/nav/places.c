#include "nav/places.h"

#include "nav/stride.h"

/* In columns: how far to the side a point looks for a node, at first and at most, and an opener does. */
enum { NEAR_RINGS = 1, FAR_RINGS = 6, OPENER_RINGS = 3 };

/* How many of the nearest nodes are tried, for a point and for an opener. */
enum { SNAP_TRIES = 12, OPENER_TRIES = 48 };

static bool stands_below(Scout *scout, Vec point, Stance *stance)
{
    return scout_stand(scout, point, scout->height, stance) && !scout->hit.start_solid;
}

static uint32_t walked_to(Scout *scout, const Graph *graph, Vec point, const NearNode *near, size_t count)
{
    Stance stance;
    if (!count || !stands_below(scout, point, &stance))
        return NO_NODE;
    for (size_t i = 0; i < count; i++)
        if (stride_reaches(scout, stance, graph_place(graph, near[i].node)))
            return near[i].node;
    return NO_NODE;
}

static uint32_t in_sight(Scout *scout, const Graph *graph, Vec point, const NearNode *near, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!scout_ray(scout, point, scout_waist(scout, graph_place(graph, near[i].node)))->hit)
            return near[i].node;
    return NO_NODE;
}

/* Whether the walks from a node have swept its whole column, on one level. They are all to the middles of
 * columns, so no other node is nearer to any point there. */
static bool is_in_the_open(const Scout *scout, const Graph *graph, const Node *node)
{
    bool open = !node->aside && 4 * scout->reach >= graph->spacing;
    for (int way = 0; way < WAYS; way++) {
        const Node *other = node + node->steps[way];
        open &= other != node && !other->aside && other->z == node->z;
    }
    return open;
}

/* A point is often a node itself, or on open ground, where no sweep is needed. */
static uint32_t node_at(const Scout *scout, const Graph *graph, Vec point)
{
    Square column = column_at(point, graph->spacing);
    NodeRange range = graph_nodes_in(graph, column, 0);
    for (uint32_t number = range.first; number < range.end; number++) {
        const Node *node = &graph->nodes[number];
        if (!(node->flags & NODE_UNSAFE) && fabs(node->z - point.z) <= scout->height / 8 &&
            (vec_equal(node_place(node, column, graph->spacing), point) ||
             is_in_the_open(scout, graph, node)))
            return number;
    }
    return NO_NODE;
}

/* The graph has each lift at the bottom. One who is high above that is on the deck, and nearer to the top. */
static bool is_down_shaft(const Scout *scout, const Graph *graph, Vec point, uint32_t node)
{
    return graph->nodes[node].flags & NODE_ON_LIFT && point.z - graph->nodes[node].z > scout->height;
}

uint32_t places_snap(Scout *scout, const Graph *graph, Vec point)
{
    NearNode near[SNAP_TRIES];
    uint32_t node = node_at(scout, graph, point);
    if (node != NO_NODE)
        return node;
    size_t count = graph_around(graph, point, NEAR_RINGS, near, SNAP_TRIES);
    node = walked_to(scout, graph, point, near, count);
    node = node != NO_NODE ? node : in_sight(scout, graph, point, near, count);
    if (node != NO_NODE && !is_down_shaft(scout, graph, point, node))
        return node;
    count = graph_around(graph, point, FAR_RINGS, near, SNAP_TRIES);
    node = in_sight(scout, graph, point, near, count);
    return node == NO_NODE && count ? near[0].node : node;
}

uint32_t places_nearest_visited(const Search *search, Vec point)
{
    uint32_t best = NO_NODE;
    double least = INFINITY;
    for (size_t i = 0; i < search->visited.count; i++) {
        uint32_t node = search->visited.items[i];
        Vec offset = vec_sub(graph_place(search->graph, node), point);
        double square = vec_dot(offset, offset);
        if (square < least || (square == least && node < best)) {
            best = node;
            least = square;
        }
    }
    return best;
}

static bool is_closed_at(const Scout *scout, const Graph *graph, Vec at)
{
    NodeRange range = graph_nodes_in(graph, column_at(at, graph->spacing), 0);
    for (uint32_t node = range.first; node < range.end; node++)
        if (graph->nodes[node].weight == WEIGHT_CLOSED &&
            fabs(graph->nodes[node].z - at.z) < scout->height / 2)
            return true;
    return false;
}

static bool is_barred(Scout *scout, const Search *search, Vec from, Vec to)
{
    const Graph *graph = search->graph;
    const Part *door = scout->roles & PART_DOOR ? scout_door(scout, DOOR_PLAIN, from, to) : NULL;
    return (door && search_toll(search, door->owner) == COST_CLOSED) ||
           (scout->roles & PART_GATE && scout_door(scout, DOOR_GATE, from, to)) ||
           (is_closed_at(scout, graph, to) && !is_closed_at(scout, graph, from));
}

bool places_can_walk(Scout *scout, const Search *search, Vec from, Vec to, Vec *end)
{
    Stance stance, goal;
    *end = from;
    if (!stands_below(scout, from, &stance))
        return false;
    Vec heading = vec_unit(across(from, to));
    double length = vec_length(across(from, to)), leg = search->graph->spacing / 2;
    for (int64_t legs = 0; (double)legs * leg < length; legs++) {
        *end = stance.at;
        Vec target = vec_along(from, heading, lesser((double)(legs + 1) * leg, length));
        if (!stride_toward(scout, &stance, target) || is_barred(scout, search, *end, stance.at))
            return false;
    }
    *end = stance.at;
    /* The point may be anywhere from the soles of one who stands there to well above its head. */
    if (stands_below(scout, to, &goal))
        return fabs(goal.at.z - stance.at.z) <= scout->height / 8;
    return fabs(to.z - scout_waist(scout, stance.at).z) <= scout->height / 2 + 2 * scout->skin;
}

static bool overlaps_body(Scout *scout, const carom_world *world, carom_body slot, Vec at)
{
    Instance instance;
    Query query;
    body_instance(world, slot, &world_body(world, slot)->pose, &instance);
    query_begin(&query, world, NO_BODY, scout->settings->shape, CAROM_ALL, &scout->settings->filter);
    query.only = &instance;
    return query_contents(&query, scout_turn(scout, at)) != 0;
}

static bool is_copy_of(const Scout *scout, carom_body copy, const Body *body)
{
    return copy != NO_BODY && world_body(scout->stage->solids, copy)->id == body->id;
}

int places_approach(Scout *scout, const Graph *graph, const carom_world *world, carom_body opener,
                    bool trodden, Approach found[MOST_APPROACHES])
{
    const Body *body = world_body(world, opener);
    Bounds bounds = scout_turn_bounds(scout, body_bounds(world, body, &body->pose));
    Bounds core = bounds_grow(bounds, vec_negate(vec_min(bounds_half(bounds), vec_all(scout->reach))));
    NearNode near[OPENER_TRIES];
    size_t near_count = graph_around(graph, bounds_center(bounds), OPENER_RINGS, near, OPENER_TRIES);
    int count = 0;
    for (size_t i = 0; i < near_count && count < MOST_APPROACHES; i++) {
        Vec at = graph_place(graph, near[i].node),
            toward = at_height(vec_min(vec_max(at, core.low), core.high), at.z);
        carom_hit hit = *scout_sweep_wary(scout, at, toward);
        if (is_copy_of(scout, hit.body, body) ||
            (trodden && is_copy_of(scout, scout_stance(scout, at).ground, body)) ||
            (body->contents & CAROM_TRIGGER && overlaps_body(scout, world, opener, hit.position)))
            found[count++] = (Approach){near[i].node, toward};
    }
    return count;
}
