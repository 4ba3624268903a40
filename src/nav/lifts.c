#include "nav/lifts.h"

#include "nav/stride.h"
#include "world/body.h"

/* In spacings: the detours that are worth making to avoid the wait, and a lift that something else must call.
 */
static const double WAIT_EFFORT = 6, CALL_EFFORT = 2000;

/* How many of the nodes nearest to its middle are tried for the way on to a lift. */
enum { BOARDINGS = 16 };

/* Whether the shape is more than a depth into one of a lift's sensors, from the side. */
static bool is_sensed_by(const Scout *scout, const Part *lift, Vec at, double depth)
{
    double reach = scout->reach + scout->skin - depth;
    Bounds shape = {vec_add(at, vec(-reach, -reach, scout->foot)),
                    vec_add(at, vec(reach, reach, scout->foot + scout->height))};
    for (size_t i = 0; i < lift->sensors.count; i++)
        if (bounds_meet(shape, scout_turn_bounds(scout, lift->sensors.items[i])))
            return true;
    return false;
}

static bool is_sensed(const Scout *scout, const Part *lift, Vec at)
{
    return is_sensed_by(scout, lift, at, 0);
}

const Part *lifts_under(Scout *scout, const Graph *graph, uint32_t node)
{
    if (!(graph->nodes[node].flags & NODE_ON_LIFT))
        return NULL;
    return stage_part_of(scout->stage, scout_stance(scout, graph_place(graph, node)).ground);
}

/* The lift that a node is on, if standing there sets it off. */
static const Part *lift_set_off(Scout *scout, const Graph *graph, uint32_t node)
{
    const Part *lift = lifts_under(scout, graph, node);
    return lift && is_sensed(scout, lift, graph_place(graph, node)) ? lift : NULL;
}

/* Whether a lift will have gone before a walker has got off it, or on to it. */
static bool is_left_behind(Scout *scout, const Graph *graph, uint32_t from, uint32_t to)
{
    if (!(graph->nodes[from].flags & NODE_ON_LIFT)) {
        const Part *ahead = lifts_under(scout, graph, to);
        return ahead && is_sensed_by(scout, ahead, graph_place(graph, from), scout->reach);
    }
    const Part *lift = lift_set_off(scout, graph, from);
    return lift && lift != lift_set_off(scout, graph, to);
}

/* Whether a jump sets a lift off before it is over the deck, which then rises in front of it. */
static bool is_jumped_early(Scout *scout, const Graph *graph, const Draft *draft)
{
    const Part *lift = draft->link.kind == KIND_LEAP ? lift_set_off(scout, graph, draft->link.to) : NULL;
    if (!lift)
        return false;
    Vec end = graph_place(graph, draft->link.to), line = across(end, graph_place(graph, draft->from));
    double paces = ceil(4 * vec_length(line) / scout->reach);
    for (int64_t pace = 1; (double)pace <= paces; pace++) {
        Vec at = vec_along(end, line, (double)pace / paces);
        if (is_sensed(scout, lift, at) && scout_stance(scout, at).ground != lift->solid)
            return true;
    }
    return false;
}

static void confine_riders(Scout *scout, Graph *graph, Drafts *drafts)
{
    for (uint32_t from = 0; from < graph->count; from++) {
        Node *node = &graph->nodes[from];
        for (int way = 0; way < WAYS; way++)
            if (node->steps[way] && is_left_behind(scout, graph, from, from + (uint32_t)node->steps[way]))
                node->steps[way] = 0;
    }
    for (size_t i = 0; i < drafts->list.count; i++) {
        Draft *draft = &drafts->list.items[i];
        if (is_left_behind(scout, graph, draft->from, draft->link.to) || is_jumped_early(scout, graph, draft))
            draft->from = NO_NODE;
    }
}

static uint32_t boarding_node(Scout *scout, const Graph *graph, Vec middle, int64_t rings)
{
    NearNode near[BOARDINGS];
    size_t count = graph_around(graph, middle, rings, near, BOARDINGS);
    for (size_t i = 0; i < count; i++)
        if (stride_reaches(scout, scout_stance(scout, graph_place(graph, near[i].node)), middle))
            return near[i].node;
    return NO_NODE;
}

static void move_lift(Scout *scout, const Part *lift, Vec to, Drafts *drafts)
{
    drafts->failed |= !carom_body_set_position(scout->stage->solids, lift->solid, to.x, to.y, to.z);
}

static void link_top(Scout *scout, const Graph *graph, Drafts *drafts, const Part *lift, Stance middle,
                     int64_t rings)
{
    uint32_t start = boarding_node(scout, graph, middle.at, rings);
    Stance top = middle;
    top.at = vec_add(middle.at, scout_turn(scout, vec_sub(lift->top, lift->home)));
    if (start == NO_NODE || !is_clear(scout_sweep_wary(scout, middle.at, raised(top.at, -2 * scout->skin))))
        return;
    bool sensed = is_sensed(scout, lift, middle.at);
    Square column = column_at(top.at, graph->spacing);
    move_lift(scout, lift, lift->top, drafts);
    for (int64_t i = column.i - rings; i <= column.i + rings; i++) {
        NodeRange range = graph_nodes_in(graph, (Square){i, column.j - rings}, 2 * rings);
        for (uint32_t to = range.first; to < range.end; to++) {
            if (graph->nodes[to].flags & NODE_UNSAFE ||
                fabs(graph->nodes[to].z - top.at.z) >= scout->height || to == start ||
                !stride_reaches(scout, top, graph_place(graph, to)))
                continue;
            drafts_via(drafts, middle.at, KIND_WALK, lift->owner);
            drafts_via(drafts, top.at, KIND_LIFT, lift->owner);
            if (!sensed)
                drafts_via(drafts, vec_all(0), KIND_GATE, lift->owner);
            drafts_link(drafts, scout, graph, start, to, KIND_LIFT, sensed ? WAIT_EFFORT : CALL_EFFORT);
        }
    }
    move_lift(scout, lift, lift->home, drafts);
}

/* A rider stands in the middle of the deck. */
static void link_lift(Scout *scout, const Graph *graph, Drafts *drafts, const Part *lift)
{
    const Body *body = world_body(scout->stage->solids, lift->solid);
    Bounds deck = scout_turn_bounds(scout, body_bounds(scout->stage->solids, body, &body->pose));
    double step = scout->settings->step_height + scout->skin;
    Vec above = at_height(bounds_center(deck), deck.high.z - scout->foot + step), half = bounds_half(deck);
    double rings = ceil((greater(half.x, half.y) + scout->reach) / graph->spacing) + 1;
    Stance middle;
    if (scout_stand(scout, above, scout->height + step, &middle) && middle.ground == lift->solid)
        link_top(scout, graph, drafts, lift, middle, (int64_t)lesser(rings, MOST_COLUMNS));
}

void lifts_link(Scout *scout, Graph *graph, Drafts *drafts)
{
    if (!(scout->roles & PART_LIFT))
        return;
    confine_riders(scout, graph, drafts);
    for (size_t i = 0; i < scout->stage->parts.count; i++)
        if (scout->stage->parts.items[i].roles & PART_LIFT)
            link_lift(scout, graph, drafts, &scout->stage->parts.items[i]);
}
