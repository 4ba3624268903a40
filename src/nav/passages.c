#include "nav/passages.h"

#include "nav/stride.h"

/* In spacings: how far from a wall a place is put, where there is room. */
static const double CLEARANCE = 1.0 / 8;

/* A share of the shape's reach: how far a place is put from an edge. */
static const double SETBACK = 1.0 / 5;

/* A cosine: a way along one wall leads back if it is this near to the normal of the wall before. */
static const double BACKWARD = 0.01;

/* On one line, in one column, and in the search for one detour. */
enum { MOST_SOLIDS = 4, MOST_SPOTS = 32, MOST_WALLS = 8 };

/* The stretches of a line in which the shape is inside something, as lengths from the line's start. Those
 * that go past an end of the line are infinite there. */
typedef struct {
    int count;
    Interval solids[MOST_SOLIDS];
} Profile;

static Profile profile_of(Scout *scout, Vec from, Vec direction, double length)
{
    Query *query = &scout->walker.mover.query;
    Profile profile = {0};
    SolidSpan span;
    query_aim(query, scout_turn(scout, from), scout_turn(scout, vec_along(from, direction, length)));
    while (profile.count < MOST_SOLIDS && query_next_span(query, false, &span))
        profile.solids[profile.count++] = (Interval){span.enter <= 0 ? -INFINITY : span.enter * length,
                                                     span.leave >= 1 ? INFINITY : span.leave * length};
    return profile;
}

/* A place to try, with a rank: the lowest is tried first. */
typedef struct {
    double rank, aside, z;
    bool along_y;
} Spot;

typedef struct {
    Scout *scout;
    Vec middle;
    int count;
    Spot spots[MOST_SPOTS];
} Spots;

/* Ranks, to which the distance from the middle is added, in spacings. */
enum { RANK_NARROW, RANK_BEAM, RANK_BY_WALL, RANK_AT_WALL };

static void offer(Spots *spots, int rank, double aside, double z, bool along_y)
{
    double spacing = spots->scout->settings->spacing;
    if (fabs(aside) > spacing / 2 || spots->count == MOST_SPOTS)
        return;
    /* Rounding keeps the order of two equal spots from resting on their last bits. */
    Spot spot = {rank + floor(fabs(aside) / spacing * 1024 + 0.3) / 1024, aside, z, along_y};
    int at = spots->count++;
    for (; at > 0 && spots->spots[at - 1].rank > spot.rank; at--)
        spots->spots[at] = spots->spots[at - 1];
    spots->spots[at] = spot;
}

static void offer_gap(Spots *spots, double low, double high, double z, bool along_y)
{
    double spacing = spots->scout->settings->spacing, half = spacing / 2, skin = spots->scout->skin;
    if (low + skin > half || high - skin < -half || low >= high)
        return;
    if (high - low < spacing) {
        offer(spots, RANK_NARROW, clamp((low + high) / 2, -half, half), z, along_y);
        return;
    }
    double edge = fabs(low) < fabs(high) ? low : high, inward = edge == low ? 1 : -1;
    if (fabs(edge) > half)
        return;
    offer(spots, RANK_BY_WALL, clamp(edge + inward * CLEARANCE * spacing, -half, half), z, along_y);
    offer(spots, RANK_AT_WALL, edge + inward * 2 * skin, z, along_y);
}

static Profile profile_across(Spots *spots, double z, bool along_y, double range)
{
    Vec direction = along_y ? vec(0, 1, 0) : vec(1, 0, 0);
    return profile_of(spots->scout, vec_along(at_height(spots->middle, z), direction, -range), direction,
                      2 * range);
}

/* Gives whether anything is in the shape's way at that height. */
static bool offer_gaps(Spots *spots, double z)
{
    double range = spots->scout->settings->spacing;
    bool any = false;
    for (int along_y = 0; along_y < 2; along_y++) {
        Profile profile = profile_across(spots, z, along_y, range);
        for (int i = 0; profile.count && i <= profile.count; i++)
            offer_gap(spots, i > 0 ? profile.solids[i - 1].high - range : -INFINITY,
                      i < profile.count ? profile.solids[i].low - range : INFINITY, z, along_y);
        any |= profile.count > 0;
    }
    return any;
}

/* An edge that only just bears the shape in the middle of the column gives no footing there. */
static void offer_edge(Spots *spots, double edge, double inward, double z, bool along_y)
{
    double setback = SETBACK * spots->scout->reach;
    if (edge * inward < 0 && fabs(edge) < setback)
        offer(spots, RANK_BY_WALL, edge + inward * setback, z, along_y);
}

/* A box finds a beam from the middle of some column, unless it is narrower than the spacing. */
static void offer_beams(Spots *spots, double z, double sunk)
{
    const Scout *scout = spots->scout;
    double spacing = scout->settings->spacing, range = spacing + scout->reach;
    for (int along_y = 0; along_y < 2; along_y++) {
        Profile profile = profile_across(spots, sunk, along_y, range);
        for (int i = 0; i < profile.count; i++) {
            double low = profile.solids[i].low - range, high = profile.solids[i].high - range;
            if (high - low < spacing + 2 * scout->reach)
                offer(spots, RANK_BEAM, (low + high) / 2, z, along_y);
            offer_edge(spots, low, 1, z, along_y);
            offer_edge(spots, high, -1, z, along_y);
        }
    }
}

static bool stands_at(Spots *spots, Square column, Spot spot, double lowest, Node *node)
{
    Scout *scout = spots->scout;
    double spacing = scout->settings->spacing;
    Stance stance;
    node->aside = (int16_t)floor(spot.aside / spacing * ASIDE_PARTS + 0.537);
    node->flags = NODE_ASIDE | (spot.along_y ? NODE_ASIDE_Y : 0);
    node->z = spot.z;
    if (!node->aside || !scout_stand(scout, node_place(node, column, spacing), spot.z - lowest, &stance) ||
        scout->hit.start_solid)
        return false;
    node->z = scout_round(scout, stance.at.z);
    return true;
}

bool passage_find_aside(Scout *scout, Square column, double z, Node *node)
{
    const NavSettings *settings = scout->settings;
    double step = settings->step_height + 2 * scout->skin, lowest = z - 2 * step - settings->unit;
    Spots spots;
    spots.scout = scout;
    spots.middle = column_middle(column, settings->spacing, z);
    spots.count = 0;
    bool walled = offer_gaps(&spots, z);
    if (walled)
        offer_gaps(&spots, z + step);
    /* Steep stairs hide a passage at the lower heights. */
    if (walled && (spots.count == 0 || spots.spots[0].rank < RANK_BEAM))
        offer_gaps(&spots, z + 2 * step);
    if (!walled || !scout_is_inside(scout, spots.middle))
        offer_beams(&spots, z + step, z - step - settings->unit);
    for (int i = 0; i < spots.count; i++)
        if (stands_at(&spots, column, spots.spots[i], lowest, node))
            return true;
    return false;
}

/* How far to go along a wall to be past its end, or in the middle of a gap in it. Zero if it goes on. */
static double to_wall_end(Scout *scout, Vec stop, Vec out, Vec along)
{
    double spacing = scout->settings->spacing;
    Vec inside = vec_along(stop, out, -2 * scout->skin - scout->settings->unit / 4);
    Profile profile = profile_of(scout, inside, along, 1.5 * spacing);
    if (profile.count == 0 || profile.solids[0].low > 0 || profile.solids[0].high > spacing)
        return 0;
    double end = profile.solids[0].high, next = profile.count > 1 ? profile.solids[1].low : INFINITY;
    /* The far side of a gap may stand out from the wall. */
    Vec outside = vec_along(vec_along(stop, out, scout->skin), along, end);
    const carom_hit *hit = scout_sweep(scout, outside, vec_along(outside, along, 2 * CLEARANCE * spacing));
    double room = (hit->start_solid ? 1 : hit->fraction) * 2 * CLEARANCE * spacing;
    return end + lesser(next - end, room) / 2;
}

/* The ends of the wall that a walk has just met: first the one that makes for the shorter way. An end that
 * lies back along `behind`, the normal of the wall before, is left out. */
static int wall_ends(Scout *scout, Vec to, Vec behind, Vec ends[2])
{
    const NavSettings *settings = scout->settings;
    Vec stop = scout->stop, out = vec_unit(at_height(scout->wall, 0)), along = vec(-out.y, out.x, 0);
    double ways[2];
    int count = 0;
    for (int side = -1; side <= 1; side += 2) {
        Vec heading = vec_scale(along, side);
        if (vec_dot(heading, behind) > BACKWARD)
            continue;
        double run = to_wall_end(scout, stop, out, heading);
        /* On stairs the treads hide a gap. */
        if (run == 0 && fabs(to.z - stop.z) > scout->skin)
            run = to_wall_end(scout, raised(stop, settings->step_height), out, heading);
        if (run > 0) {
            ends[count] = vec_along(vec_along(stop, out, scout->skin), heading, run);
            ways[count] = run + vec_length(across(ends[count], to));
            count++;
        }
    }
    if (count == 2 && ways[1] < ways[0]) {
        Vec longer = ends[0];
        ends[0] = ends[1];
        ends[1] = longer;
    }
    return count;
}

typedef struct {
    Scout *scout;
    Vec from, to;
    Detour *detour;
    int walls_left;
} Thread;

/* A depth-first search, which goes no deeper than MOST_CORNERS. */
static bool thread_on(Thread *thread, Stance stance, int corners, Vec behind) /* NOLINT(misc-no-recursion) */
{
    Scout *scout = thread->scout;
    Vec ends[2];
    thread->detour->count = corners;
    if (stride_reaches(scout, stance, thread->to))
        return true;
    if (!scout->walled || scout->zone || corners == MOST_CORNERS || thread->walls_left-- <= 0)
        return false;
    Vec wall = vec_unit(at_height(scout->wall, 0));
    for (int i = 0, count = wall_ends(scout, thread->to, behind, ends); i < count; i++) {
        Stance corner = stance;
        if (vec_length(across(thread->from, ends[i])) > CORNER_RANGE * scout->settings->spacing ||
            !stride_toward(scout, &corner, ends[i]))
            continue;
        thread->detour->at[corners] = corner.at;
        if (thread_on(thread, corner, corners + 1, wall))
            return true;
    }
    return false;
}

bool passage_thread(Scout *scout, Stance from, Vec to, Detour *detour)
{
    Thread thread = {scout, from.at, to, detour, MOST_WALLS};
    return thread_on(&thread, from, 0, vec_all(0));
}

bool passage_bend(Scout *scout, Stance from, Vec to, Detour *detour)
{
    double range = scout->settings->spacing / 2;
    Vec line = across(from.at, to), side = vec_unit(vec(-line.y, line.x, 0));
    Vec edge = vec_along(at_height(vec_along(from.at, line, 0.5), greater(from.at.z, to.z)), side, -range);
    Profile profile = profile_of(scout, edge, side, 2 * range);
    for (int i = 1; i < profile.count; i++) {
        Stance corner = from;
        Vec middle = vec_along(edge, side, (profile.solids[i - 1].high + profile.solids[i].low) / 2);
        if (stride_toward(scout, &corner, middle) && stride_reaches(scout, corner, to)) {
            *detour = (Detour){1, {corner.at}};
            return true;
        }
    }
    return false;
}

bool passage_reverse(Scout *scout, Stance from, Vec to, Detour *detour)
{
    const Detour forward = *detour;
    for (int i = 0; i < forward.count; i++) {
        if (!stride_toward(scout, &from, forward.at[forward.count - 1 - i]))
            return false;
        detour->at[i] = from.at;
    }
    return stride_reaches(scout, from, to);
}
