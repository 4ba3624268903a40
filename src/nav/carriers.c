#include "nav/carriers.h"

#include "nav/flight.h"
#include "nav/stride.h"

/* In spacings: the detour that is worth making to avoid each. Nothing corrects a flight from one pad to the
 * next, one that glances off a wall may hit it squarely, and a teleporter with a name works only when
 * something uses it. */
static const double LANDING_EFFORT = 4, LEDGE_EFFORT = 12, CHAIN_EFFORT = 12, GRAZE_EFFORT = 12,
                    LOCKED_EFFORT = 200;

/* How many of the nodes nearest to where a flight lands by itself are steered for, and within how many
 * columns.
 */
enum { LANDINGS = 8, LANDING_RINGS = 2 };

/* In shape widths: how far from the top of its arc a player looks for a ledge to steer on to. */
static const double LEDGE_DISTANCES[] = {1, 2, 4, 6};

/* A flight that touches a wall, or takes more seconds than the first, must also arrive when it leaves the pad
 * LEEWAY seconds sooner or later. If a later pad throws it anew, it is a last resort instead. So is one that
 * touches a wall and takes more than the second. */
static const double SHORT_FLIGHT = 1, LONG_FLIGHT = 3, LEEWAY = 1.0 / 48, RISK_EFFORT = 1000;

typedef struct {
    Rim *rim;
    const Part *carrier;
    Vec touch;    /* where the shape meets the trigger */
    Vec further;  /* a walker is this much farther in before a pad acts */
    Vec waypoint; /* what a follower heads for */
    int chained;
} Entry;

/* The zone that a step off the rim leads into. Where the next column has a floor with no footing, the step
 * goes on to the one after. */
static const Part *entrance(Rim *rim, Vec *toward, Vec *touch)
{
    Scout *scout = rim->scout;
    Stance stance = rim->stance;
    if (stride_toward(scout, &stance, *toward)) {
        *toward = column_middle(column_toward(rim->column, rim->way, 2), rim->graph->spacing, toward->z);
        stance = rim->stance;
        if (stride_toward(scout, &stance, *toward))
            return NULL;
    }
    *touch = scout->stop;
    if (scout->zone || scout->walled || !is_clear(scout_sweep_wary(scout, rim->stance.at, *toward)))
        return scout->zone;
    double lowest = greater(toward->z - scout->settings->max_drop, rim->bottom);
    *touch = scout_sweep_wary(scout, *toward, at_height(*toward, lowest))->position;
    return scout_zone(scout);
}

static Flight launch(const Entry *entry, const Vec *aim)
{
    Rim *rim = entry->rim;
    Scout *scout = rim->scout;
    Flight flight = flight_from(entry->touch, vec_all(0), &rim->seen, &rim->drafts->failed);
    flight.aim = aim;
    flight.patient = flight.in_zone = true;
    flight.to_chain = entry->chained;
    flight_carry(scout, &flight, entry->carrier);
    if (entry->carrier->roles & PART_PAD) {
        /* Many pads are domed, so the way further in is over a slope. */
        Vec level = at_height(entry->further, 0);
        Vec above = scout_sweep(scout, entry->touch, raised(entry->touch, vec_length(level)))->position;
        Vec in = scout_sweep(scout, above, vec_add(above, level))->position;
        double lowest = entry->touch.z + entry->further.z - 2 * scout->skin;
        flight.stance.at = scout_sweep(scout, in, at_height(in, lowest))->position;
    }
    return flight;
}

static void add_link(const Entry *entry, const Flight *flight, uint32_t to, double effort)
{
    Rim *rim = entry->rim;
    uint32_t roles = entry->carrier->roles;
    effort += flight->chained * CHAIN_EFFORT + (roles & PART_LOCKED ? LOCKED_EFFORT : 0);
    effort += drafts_door(rim->drafts, rim->scout, rim->stance.at, entry->touch) +
              drafts_gate(rim->drafts, flight->gate);
    drafts_via(rim->drafts, entry->waypoint, KIND_ENTER, entry->carrier->owner);
    for (int i = 0; i < flight->chained; i++) {
        drafts_via(rim->drafts, flight->chain[i].at, KIND_COAST, flight->chain[i].carrier->owner);
        roles |= flight->chain[i].carrier->roles;
    }
    drafts_via(rim->drafts, vec_all(0), KIND_CARRIER, flight->carrier->owner);
    double length = roles & PART_TELEPORTER ? 0 : vec_length(vec_sub(*flight->aim, rim->stance.at));
    uint32_t cost = graph_cost_of(rim->graph, length + effort * rim->graph->spacing);
    drafts_add(rim->drafts, rim->node, to,
               flight->carrier->roles & PART_TELEPORTER ? KIND_TELEPORT : KIND_PAD,
               cost + node_toll(&rim->graph->nodes[to]));
}

/* A follower never leaves a pad just where the scout did. */
static bool has_leeway(const Entry *entry, Vec aim, bool *grazed)
{
    Scout *scout = entry->rim->scout;
    for (int side = -1; side <= 1; side += 2) {
        Entry other = *entry;
        other.further = vec_scale(entry->further, 1 + side);
        Flight flight = launch(&other, &aim);
        flight.error = side * LEEWAY * scout->settings->gravity;
        if (!flight_arrives(scout, &flight))
            return false;
        *grazed |= flight.grazed;
    }
    return true;
}

static bool try_flight(const Entry *entry, uint32_t to, double effort)
{
    Vec aim = graph_place(entry->rim->graph, to);
    Flight flight = launch(entry, &aim);
    flight.to_brink = rim_has(entry->rim, to, NODE_BRINK);
    if (!flight_arrives(entry->rim->scout, &flight) || flight.chained != entry->chained)
        return false;
    bool sure = (flight.time <= SHORT_FLIGHT && !flight.grazed) || has_leeway(entry, aim, &flight.grazed);
    if (!sure && !flight.chained)
        return false;
    bool risky = !sure || (flight.grazed && flight.time > LONG_FLIGHT);
    add_link(entry, &flight, to, effort + (risky ? RISK_EFFORT : flight.grazed ? GRAZE_EFFORT : 0));
    return true;
}

static void link_landing(const Entry *entry, Vec landing)
{
    NearNode near[LANDINGS];
    size_t count = graph_around(entry->rim->graph, landing, LANDING_RINGS, near, LANDINGS);
    for (size_t i = 0; i < count; i++)
        if (try_flight(entry, near[i].node, LANDING_EFFORT) && !rim_has(entry->rim, near[i].node, NODE_BRINK))
            return;
}

static uint32_t ledge_under(Rim *rim, Vec point, double lowest)
{
    NodeRange range = rim_nodes_in(rim, column_at(point, rim->graph->spacing));
    for (uint32_t node = range.first; node < range.end; node++)
        if (rim->graph->nodes[node].z <= point.z)
            return rim->graph->nodes[node].z > lowest && !rim_has(rim, node, NODE_UNSAFE | NODE_BRINK)
                       ? node
                       : NO_NODE;
    return NO_NODE;
}

/* Many pads only throw a player up past a ledge, and leave the rest to it. */
static void link_ledges(const Entry *entry, Vec peak, double lowest)
{
    for (int way = 0; way < WAYS; way++) {
        for (size_t i = 0; i < COUNT_OF(LEDGE_DISTANCES); i++) {
            double away = LEDGE_DISTANCES[i] * 2 * entry->rim->scout->reach;
            uint32_t to =
                ledge_under(entry->rim, vec_along(peak, vec(WAY_I[way], WAY_J[way], 0), away), lowest);
            if (to != NO_NODE && try_flight(entry, to, LEDGE_EFFORT))
                break;
        }
    }
}

/* A walk that only clips the corner of a trigger is missed by a follower that is a little to the side, and so
 * is a diagonal one that only clears the corner of a wall. */
static bool is_sure_entry(const Entry *entry)
{
    Scout *scout = entry->rim->scout;
    Vec aside = vec(-entry->further.y, entry->further.x, 0),
        from = at_height(entry->rim->stance.at, entry->touch.z);
    for (int side = -1; side <= 1; side += 2) {
        Vec start = raised(vec_along(from, aside, side), -2 * scout->skin);
        if (!scout_meet_zone(scout, start, vec_add(start, across(from, entry->waypoint))))
            return false;
        start = raised(start, scout->settings->step_height);
        const carom_hit *wall = scout_sweep(scout, start, vec_add(start, across(from, entry->touch)));
        if (entry->rim->way >= AXIAL_WAYS && wall->hit && !wall->start_solid)
            return false;
    }
    return true;
}

/* Most rims are nowhere near a carrier, which two sweeps among the zones alone show. */
static bool may_meet_zone(Rim *rim, Vec toward)
{
    Scout *scout = rim->scout;
    double climb = 2 * scout->settings->step_height;
    Vec beyond = vec_along(toward, across(rim->stance.at, toward), 1.0 / 2);
    return scout_meet_zone(scout, raised(rim->stance.at, -2 * scout->skin),
                           raised(beyond, -2 * scout->skin)) ||
           scout_meet_zone(scout, raised(toward, climb), at_height(toward, rim->bottom));
}

void carriers_link(Rim *rim)
{
    Scout *scout = rim->scout;
    Vec toward =
        column_middle(column_toward(rim->column, rim->way, 1), rim->graph->spacing, rim->stance.at.z);
    Entry entry = {.rim = rim};
    if (!(scout->roles & PART_CARRIER) || !may_meet_zone(rim, toward))
        return;
    scout->on_brink = true;
    entry.carrier = entrance(rim, &toward, &entry.touch);
    scout->on_brink = false;
    if (!entry.carrier || !(entry.carrier->roles & PART_CARRIER))
        return;
    entry.further = vec_scale(vec(WAY_I[rim->way], WAY_J[rim->way], 0), scout->reach / 8);
    double fall = greater(rim->stance.at.z - entry.touch.z - scout->settings->step_height, 0);
    entry.further.z = -sqrt(2 * greater(scout->settings->gravity, 0) * fall) * LEEWAY / 2;
    entry.waypoint = at_height(vec_add(toward, entry.further), entry.touch.z);
    if (!is_sure_entry(&entry))
        return;
    Flight flight = launch(&entry, NULL);
    bool landed = flight_land(scout, &flight, rim->bottom);
    entry.chained = flight.chained;
    if (landed)
        link_landing(&entry, flight.stance.at);
    if (flight.peak.z > -INFINITY && flight.carrier->roles & PART_PAD)
        link_ledges(&entry, flight.peak,
                    (landed ? flight.stance.at.z : entry.touch.z) + scout->settings->step_height);
}
