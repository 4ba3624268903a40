#include "nav/ledges.h"

#include "nav/flight.h"
#include "nav/stride.h"

/* In spacings: the detour that is worth making to avoid each. */
static const double DROP_EFFORT = 2, HOP_EFFORT = 4, LEAP_EFFORT = 10, SWIM_EFFORT = 4, CLIMB_EFFORT = 2;

/* Shares of a jump's height and of the speed that links rely on. The rest is the follower's margin. */
static const double HEIGHT_SHARE = 0.97, SPEED_SHARE = 0.95;

/* A run-up is this much longer than the distance in which a walker reaches its speed. */
static const double RUN_UP_SHARE = 1.2;

/* In shape widths: how far across a drop or a hop may go. In shape heights: how far down a leap may go. */
static const double SHORT_WIDTHS = 2, LEAP_HEIGHTS = 8;

/* A share of the shape's reach: how far to the side of its node a leap may take off. */
static const double SIDESTEP = 1.0 / 8;

/* No link from a ledge goes over more columns. */
static const double MOST_COLUMNS_OVER = 4096;

static double apex_of(const NavSettings *settings)
{
    return HEIGHT_SHARE * settings->jump_speed * settings->jump_speed / (2 * settings->gravity);
}

/* Up to a height, across, and down on to a place. */
static bool goes_over(Scout *scout, Vec from, Vec to, double level)
{
    return is_clear(scout_sweep_wary(scout, at_height(from, level), at_height(to, level))) &&
           (level <= from.z || is_clear(scout_sweep_wary(scout, from, at_height(from, level)))) &&
           is_clear(scout_sweep_wary(scout, at_height(to, level), raised(to, scout->skin))) &&
           !stride_is_squeezed(scout, at_height(from, level), at_height(to, level)) &&
           !stride_grazes(scout, at_height(from, level), at_height(to, level));
}

/* What lies under a drop: only the level floors of its two ends, something else, or a steep slope. */
typedef enum { UNDER_SHEER, UNDER_UNEVEN, UNDER_STEEP } Under;

static Under look_under(Scout *scout, Vec from, Vec to, double level)
{
    Under under = UNDER_SHEER;
    Vec line = across(from, to);
    double paces = ceil(2 * vec_length(line) / scout->reach), lowest = to.z - 2 * scout->skin;
    for (int64_t pace = 1; (double)pace < paces; pace++) {
        Vec at = vec_along(from, line, (double)pace / paces);
        const carom_hit *below = scout_sweep_wary(scout, at_height(at, level), at_height(at, lowest));
        double z = below->position.z;
        if (below->hit && below->normal.z < scout->settings->floor_cosine)
            return UNDER_STEEP;
        if (below->normal.z < 1 || scout_zone(scout) ||
            lesser(fabs(z - from.z), fabs(z - to.z)) > scout->skin)
            under = UNDER_UNEVEN;
    }
    return under;
}

/* A drop that is not sheer is tried out. A walker falls as soon as it has left the edge, so a gap before the
 * landing may swallow it, and a slope may carry it off. */
static bool lands(Rim *rim, uint32_t node, double level)
{
    Vec to = graph_place(rim->graph, node);
    Under under = look_under(rim->scout, rim->stance.at, to, level);
    if (under == UNDER_SHEER || (under == UNDER_STEEP && rim_has(rim, node, NODE_BRINK)))
        return under == UNDER_SHEER;
    Flight flight = flight_from(rim->stance.at, vec_all(0), &rim->seen, &rim->drafts->failed);
    flight.stance = rim->stance;
    flight.aim = &to;
    flight.to_brink = rim_has(rim, node, NODE_BRINK);
    return flight_drops(rim->scout, &flight);
}

/* A kerb at the edge is stepped over. */
static bool can_drop(Rim *rim, uint32_t to)
{
    Scout *scout = rim->scout;
    Vec from = rim->stance.at, end = graph_place(rim->graph, to);
    bool wet = rim_has(rim, to, NODE_WET);
    for (int kerbs = 0; kerbs < 2 && (wet || from.z - end.z <= scout->settings->max_drop); kerbs++) {
        double level = from.z + kerbs * scout->settings->step_height;
        if (goes_over(scout, from, end, level))
            return (wet && !rim_has(rim, to, NODE_BRINK)) || lands(rim, to, level);
    }
    return false;
}

static bool can_climb(Scout *scout, Vec from, Vec to, double level)
{
    const carom_hit *wall = scout_sweep_wary(scout, from, at_height(to, from.z));
    Vec foot = wall->position, grip = vec_along(foot, across(from, to), 0.01);
    if (!wall->hit)
        return false;
    while (grip.z <= level - scout->settings->step_height) {
        if (!scout_contents(scout, grip, CAROM_LADDER))
            return false;
        grip.z += scout->height / 2;
    }
    return goes_over(scout, foot, to, level);
}

/* A swimmer that pushes against a bank vaults on to it, if it is no higher than its head. */
static bool can_vault(Scout *scout, Vec afloat, Vec to, double level)
{
    double step = scout->settings->step_height;
    const carom_hit *wall = scout_sweep_wary(scout, afloat, at_height(to, afloat.z));
    Vec bank = wall->position, over = vec_along(bank, vec_unit(across(afloat, to)), scout->reach);
    Stance top;
    return wall->hit && level - afloat.z <= scout->height && goes_over(scout, bank, to, level) &&
           scout_stand(scout, at_height(over, level + step), 2 * step, &top);
}

static bool try_swim(Rim *rim, uint32_t to, Vec end, double level)
{
    Scout *scout = rim->scout;
    Vec from = rim->stance.at, afloat = from;
    double stroke = scout->height / 8;
    while (afloat.z < level && scout_swims(scout, raised(afloat, stroke)))
        afloat.z += stroke;
    if (!goes_over(scout, from, end, greater(afloat.z, level)) ||
        (afloat.z < level && !can_vault(scout, afloat, end, level)))
        return false;
    drafts_via(rim->drafts, afloat, KIND_SWIM, 0);
    rim_link(rim, to, KIND_SWIM, SWIM_EFFORT);
    return true;
}

/* Leaves the top of the arc in `peak`, unless that is NULL. A jump that asks for it must touch nothing. */
static bool can_jump(Rim *rim, Vec from, uint32_t node, Vec run, Vec *peak)
{
    Vec to = graph_place(rim->graph, node);
    Vec velocity = at_height(run, rim->scout->settings->jump_speed);
    Flight flight = flight_from(from, velocity, &rim->seen, &rim->drafts->failed);
    flight.aim = &to;
    flight.strict = peak != NULL;
    flight.to_brink = rim_has(rim, node, NODE_BRINK);
    bool arrives = flight_arrives(rim->scout, &flight);
    if (peak)
        *peak = flight.peak;
    return arrives;
}

static bool try_rise(Rim *rim, uint32_t to)
{
    Scout *scout = rim->scout;
    Vec from = rim->stance.at, end = graph_place(rim->graph, to);
    double level = end.z + scout->skin, step = scout->settings->step_height;
    if (rim_has(rim, rim->node, NODE_WET))
        return try_swim(rim, to, end, level);
    if (level - from.z <= apex_of(scout->settings) && end.z - from.z > step / 2 &&
        goes_over(scout, from, end, level) && can_jump(rim, from, to, vec_all(0), NULL)) {
        rim_link(rim, to, KIND_JUMP, HOP_EFFORT);
        return true;
    }
    if (level - from.z <= step + 2 * scout->skin || !scout->has_ladders ||
        !can_climb(scout, from, end, level))
        return false;
    rim_link(rim, to, KIND_CLIMB, CLIMB_EFFORT);
    return true;
}

/* Gives the height of the highest drop into the next column. */
static double link_near(Rim *rim)
{
    const Scout *scout = rim->scout;
    double columns = clamp(SHORT_WIDTHS * 2 * scout->reach / rim->graph->spacing + 0.5, 1, MOST_COLUMNS_OVER);
    double below = rim->stance.at.z - scout->settings->step_height / 2, highest = -INFINITY;
    bool dropped = false, risen = false;
    for (int64_t k = 1; k <= (int64_t)columns; k++) {
        NodeRange range = rim_nodes_in(rim, column_toward(rim->column, rim->way, k));
        for (uint32_t to = range.first; to < range.end; to++) {
            double z = rim->graph->nodes[to].z;
            if (rim_has(rim, to, NODE_UNSAFE))
                continue;
            if (z >= below) {
                risen = risen || (try_rise(rim, to) && !rim_has(rim, to, NODE_BRINK));
            } else if (!dropped && can_drop(rim, to)) {
                rim_link(rim, to, KIND_DROP, DROP_EFFORT);
                dropped = !rim_has(rim, to, NODE_BRINK);
                highest = k == 1 ? greater(highest, z) : highest;
            }
        }
    }
    return highest;
}

Vec ledges_run_up(const Scout *scout, Vec from, Vec to)
{
    const NavSettings *settings = scout->settings;
    double length = RUN_UP_SHARE * settings->speed * settings->speed / (2 * settings->acceleration);
    return vec_along(from, vec_unit(across(from, to)), -length);
}

typedef enum { LEAP_FAILS, LEAP_GRAZES, LEAP_STANDING, LEAP_RUNNING } Leap;

/* A running jump starts behind its take-off. Without room for that it is a standing jump. */
static Leap prove_leap(Rim *rim, Stance take_off, uint32_t to)
{
    Scout *scout = rim->scout;
    Vec from = take_off.at, end = graph_place(rim->graph, to), line = across(from, end), peak;
    double length = vec_length(line), time = flight_time(scout, end.z - from.z, scout->settings->jump_speed);
    double speed = lesser(length / time, SPEED_SHARE * scout->settings->speed);
    if (length - speed * time > scout->reach)
        return LEAP_FAILS;
    Stance back = take_off;
    Vec start = ledges_run_up(scout, from, end);
    rim->seen = bounds_add(rim->seen, start);
    bool runs = stride_toward(scout, &back, start);
    if (!can_jump(rim, from, to, vec_scale(vec_unit(line), runs ? speed : 0), &peak) ||
        stride_is_squeezed(scout, from, end))
        return LEAP_FAILS;
    if (stride_grazes(scout, from, peak) || stride_grazes(scout, peak, end) ||
        (runs && stride_grazes(scout, back.at, vec_along(from, vec_unit(line), scout->reach / 2))))
        return LEAP_GRAZES;
    return runs ? LEAP_RUNNING : LEAP_STANDING;
}

/* It takes off from its node or, if that line grazes a corner, from a little to one side. */
static bool try_leap(Rim *rim, uint32_t to)
{
    Leap leap = prove_leap(rim, rim->stance, to);
    Vec heading = vec_unit(across(rim->stance.at, graph_place(rim->graph, to)));
    for (int side = -1; leap == LEAP_GRAZES && side <= 1; side += 2) {
        Stance beside = rim->stance;
        Vec target = vec_along(beside.at, vec(-heading.y, heading.x, 0), side * SIDESTEP * rim->scout->reach);
        if (stride_toward(rim->scout, &beside, target) && prove_leap(rim, beside, to) == LEAP_RUNNING) {
            drafts_via(rim->drafts, beside.at, KIND_RUN, 0);
            leap = LEAP_RUNNING;
        }
    }
    if (leap >= LEAP_STANDING)
        rim_link(rim, to, leap == LEAP_RUNNING ? KIND_LEAP : KIND_JUMP, LEAP_EFFORT);
    return leap >= LEAP_STANDING;
}

/* How many columns a jump can pass over before a wall stops it, even at the top of its arc. */
static int64_t columns_in_range(Rim *rim, double lowest)
{
    Scout *scout = rim->scout;
    const NavSettings *settings = scout->settings;
    Vec from = rim->stance.at;
    double range = settings->speed * flight_time(scout, lowest - from.z, settings->jump_speed);
    double pitch = settings->spacing * (rim->way < AXIAL_WAYS ? 1 : sqrt(2));
    double columns = floor(lesser(range / pitch, MOST_COLUMNS_OVER));
    Vec high = scout_sweep_wary(scout, from, raised(from, apex_of(settings)))->position;
    Vec far =
        column_middle(column_toward(rim->column, rim->way, (int64_t)columns), settings->spacing, high.z);
    const carom_hit *wall = scout_sweep_wary(scout, high, far);
    rim->seen = bounds_add(rim->seen, wall->position);
    return (int64_t)(columns * wall->fraction + 0.5);
}

/* Leaps to the nearest firm floor of each level, as long as the levels get higher. */
static void link_far(Rim *rim, double dropped_to)
{
    const NavSettings *settings = rim->scout->settings;
    double z = rim->stance.at.z, lowest = z - lesser(settings->max_drop, LEAP_HEIGHTS * rim->scout->height);
    double highest = z + apex_of(settings);
    int64_t columns = columns_in_range(rim, lowest);
    lowest = greater(lowest, dropped_to + settings->step_height);
    for (int64_t k = 2; k <= columns; k++) {
        NodeRange range = rim_nodes_in(rim, column_toward(rim->column, rim->way, k));
        for (uint32_t to = range.first; to < range.end; to++) {
            const Node *node = &rim->graph->nodes[to];
            if (node->flags & NODE_UNSAFE || node->z < lowest || node->z > highest || !try_leap(rim, to))
                continue;
            lowest = node->flags & NODE_BRINK ? lowest : node->z + settings->step_height;
            break;
        }
        if (lowest > z)
            return;
    }
}

void ledges_link(Rim *rim)
{
    const NavSettings *settings = rim->scout->settings;
    if (settings->gravity <= 0)
        return;
    double dropped_to = link_near(rim);
    if (settings->jump_speed > 0 && !rim_has(rim, rim->node, NODE_WET))
        link_far(rim, dropped_to);
}

static const Part *hatch_under(Rim *rim, Vec at)
{
    const Part *ground = stage_part_of(rim->scout->stage, scout_stance(rim->scout, at).ground);
    return ground && ground->roles & PART_HATCH ? ground : NULL;
}

/* Takes the trapdoors out of the way, as one-way platforms that face nowhere, or puts them back. */
static void set_hatches(Stage *stage, bool open)
{
    for (size_t i = 0; i < stage->parts.count; i++) {
        const Part *part = &stage->parts.items[i];
        Body *body = part->roles & PART_HATCH ? world_body(stage->solids, part->solid) : NULL;
        if (body)
            body->is_one_way = open || !vec_equal(body->one_way, vec_all(0));
    }
}

void ledges_link_hatch(Rim *rim, uint32_t lid)
{
    Vec top = graph_place(rim->graph, lid);
    if (!hatch_under(rim, top) || hatch_under(rim, rim->stance.at))
        return;
    NodeRange range = rim_nodes_in(rim, graph_column(rim->graph, lid));
    for (uint32_t to = range.first; to < range.end; to++) {
        if (rim_has(rim, to, NODE_UNSAFE) || rim->graph->nodes[to].z >= top.z - rim->scout->height)
            continue;
        set_hatches(rim->scout->stage, true);
        bool drops = can_drop(rim, to);
        set_hatches(rim->scout->stage, false);
        if (drops)
            rim_link(rim, to, KIND_HATCH, DROP_EFFORT);
        return;
    }
}
