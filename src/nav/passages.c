#include "nav/passages.h"

#include "nav/stride.h"

/* In spacings: how far from a wall a place is put, where there is room. */
static const double CLEARANCE = 1.0 / 8;

enum { MOST_SOLIDS = 4, MOST_SPOTS = 32 };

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

/* A box finds a beam from the middle of some column, unless it is narrower than the spacing. */
static void offer_beams(Spots *spots, double z, double sunk)
{
    const Scout *scout = spots->scout;
    double spacing = scout->settings->spacing, range = spacing + scout->reach;
    for (int along_y = 0; along_y < 2; along_y++) {
        Profile profile = profile_across(spots, sunk, along_y, range);
        for (int i = 0; i < profile.count; i++)
            if (profile.solids[i].high - profile.solids[i].low < spacing + 2 * scout->reach)
                offer(spots, RANK_BEAM, (profile.solids[i].low + profile.solids[i].high) / 2 - range, z,
                      along_y);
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

bool passage_find_aside(Scout *scout, Square column, double z, bool steep, Node *node)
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
    if (walled && steep)
        offer_gaps(&spots, z + 2 * step);
    if (!walled || !scout_is_inside(scout, spots.middle))
        offer_beams(&spots, z + step, z - step - settings->unit);
    for (int i = 0; i < spots.count; i++)
        if (stands_at(&spots, column, spots.spots[i], lowest, node))
            return true;
    return false;
}

/* How far to go along a wall to be past its end, or in the middle of a gap in it. Zero if it goes on. */
static double to_wall_end(Scout *scout, Vec inside, Vec along)
{
    double spacing = scout->settings->spacing;
    Profile profile = profile_of(scout, inside, along, 1.5 * spacing);
    if (profile.count == 0 || profile.solids[0].low > 0 || profile.solids[0].high > spacing)
        return 0;
    double end = profile.solids[0].high, next = profile.count > 1 ? profile.solids[1].low : INFINITY;
    return end + lesser((next - end) / 2, CLEARANCE * spacing);
}

/* From where a walk has met a wall, goes to the end of that wall which makes for the shorter way. */
static bool round_wall(Scout *scout, Stance *stance, Vec to)
{
    const NavSettings *settings = scout->settings;
    Vec stop = scout->stop, out = vec_unit(at_height(scout->wall, 0)), along = vec(-out.y, out.x, 0);
    Vec inside = vec_along(stop, out, -2 * scout->skin - settings->unit / 4), ends[2];
    int count = 0;
    for (int side = -1; side <= 1; side += 2) {
        double run = to_wall_end(scout, inside, vec_scale(along, side));
        /* On stairs the treads hide a gap. */
        if (run == 0 && fabs(to.z - stop.z) > scout->skin)
            run = to_wall_end(scout, raised(inside, settings->step_height), vec_scale(along, side));
        if (run > 0)
            ends[count++] = vec_along(vec_along(stop, out, scout->skin), along, side * run);
    }
    double ways[2] = {0, 0};
    for (int i = 0; i < count; i++)
        ways[i] = vec_length(across(stop, ends[i])) + vec_length(across(ends[i], to));
    for (int i = 0; i < count; i++) {
        Stance tried = *stance;
        if (stride_toward(scout, &tried, ends[count == 2 && ways[1] < ways[0] ? 1 - i : i])) {
            *stance = tried;
            return true;
        }
    }
    return false;
}

bool passage_thread(Scout *scout, Stance from, Vec to, Detour *detour)
{
    Stance stance = from;
    for (detour->count = 0; !stride_reaches(scout, stance, to); detour->at[detour->count++] = stance.at) {
        if (!scout->walled || scout->zone || detour->count == MOST_CORNERS ||
            !round_wall(scout, &stance, to) ||
            vec_length(across(from.at, stance.at)) > CORNER_RANGE * scout->settings->spacing)
            return false;
    }
    return true;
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
