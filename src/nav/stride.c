#include "nav/stride.h"

/* Shares of the shape's reach. A long pace misses no hole that the shape would fall into. A short one is
 * about what a walker covers in a tick, which is what decides on steps and ledges. */
static const double BOX_PACE = 1.6, ROUND_PACE = 0.8, SHORT_PACE = 1.0 / 3, BRINK_PACE = 1.0 / 8;

/* In skins: a walk that grazes a wall has arrived if it ends this near. */
static const double GRAZE_SKINS = 3;

/* A share of the shape's reach: how far a follower is off its line in a jump. And a cosine: a wall that is
 * met at less of an angle only turns it a little. */
static const double ASIDE = 1.0 / 32, FACING = -0.25;

static double long_pace(const Scout *scout)
{
    return scout->reach * (scout->on_brink ? BRINK_PACE : scout->round ? ROUND_PACE : BOX_PACE);
}

/* How far the latest move had come when it met something other than a floor, or infinity. */
static double to_first_riser(const Scout *scout, Vec from)
{
    const Mover *mover = &scout->walker.mover;
    for (int i = 0; i < mover->at.hit_count; i++)
        if (!mover_is_floor(mover, mover->hits[i].normal))
            return vec_length(across(from, scout_turn(scout, mover->hits[i].position)));
    return INFINITY;
}

static bool meets_zone(Scout *scout)
{
    const Mover *mover = &scout->walker.mover;
    for (int i = 0; i < mover->at.leg_count && !scout->zone; i++)
        scout->zone = scout_meet_zone(scout, scout_turn(scout, mover->legs[i].from),
                                      scout_turn(scout, mover->legs[i].to));
    if (scout->zone)
        scout->stop = scout->hit.position;
    return scout->zone != NULL;
}

/* The walker remembers its last wall, but the one that turned it aside is the first that it did not step on.
 */
static bool is_turned_aside(Scout *scout, Vec from, Vec end, Vec target)
{
    const Mover *mover = &scout->walker.mover;
    const carom_hit *wall = scout->walker.wall;
    if (vec_length(across(end, target)) <= GRAZE_SKINS * scout->skin)
        return false;
    if (wall && wall > mover->hits && !mover_is_floor(mover, wall[-1].normal) &&
        fabs(mover_height(mover, vec_sub(wall[-1].position, wall->position))) < scout->skin)
        wall--;
    scout->walled = wall != NULL;
    scout->stop = wall ? scout_turn(scout, wall->position) : from;
    scout->wall = wall ? scout_turn(scout, wall->normal) : vec_all(0);
    return true;
}

bool stride_toward(Scout *scout, Stance *stance, Vec target)
{
    const double least = SHORT_PACE * scout->reach, slack = GRAZE_SKINS * scout->skin;
    const double step = scout->settings->step_height + 2 * scout->skin;
    const Vec start = stance->at, heading = vec_unit(across(start, target));
    const double length = vec_length(across(start, target));
    double done = 0, careful_until = 0, most = INFINITY;
    scout->zone = NULL;
    scout->walled = false;
    while (done < length) {
        double left = length - done, pace = done < careful_until ? least : lesser(long_pace(scout), most);
        double next = left <= pace ? length : done + (pace == most ? pace : left / ceil(left / pace));
        Vec goal = vec_along(start, heading, next), by = across(stance->at, goal);
        Stance end = scout_move(scout, *stance, by, by);
        if (scout->walker.mover.trapped)
            return false;
        bool is_long = pace > least && next - done > least,
             is_off = is_turned_aside(scout, stance->at, end.at, goal);
        double riser = to_first_riser(scout, stance->at);
        if (!is_off && most == INFINITY && is_long && riser + least + slack < next - done) {
            /* A long pace would clear what a walker has to land on. */
            most = riser + least;
            continue;
        }
        most = INFINITY;
        if (!is_off && is_long && stance->at.z - end.at.z > step && end.ground != NO_BODY) {
            /* Nor can it tell a slope or a staircase from a ledge. */
            careful_until = next;
            continue;
        }
        if (meets_zone(scout) || is_off || end.ground == NO_BODY)
            return false;
        *stance = end;
        done = next;
    }
    return true;
}

bool stride_reaches(Scout *scout, Stance from, Vec place)
{
    return stride_toward(scout, &from, place) && fabs(from.at.z - place.z) <= scout->height / 8;
}

/* Sunk into the floor, a box is inside it for as long as the floor bears it. */
static bool is_borne_throughout(Scout *scout, Vec from, Vec line, double depth)
{
    Query *query = &scout->walker.mover.query;
    SolidSpan span;
    Vec sunk = raised(from, -depth);
    query_aim(query, scout_turn(scout, sunk), scout_turn(scout, vec_add(sunk, line)));
    return query_next_span(query, false, &span) && span.enter <= 0 && span.leave >= 1;
}

bool stride_has_gap(Scout *scout, Vec from, Vec to)
{
    double step = from.z == to.z ? 0 : scout->settings->step_height;
    double depth = greater(from.z - to.z, 0) + step + 2 * scout->skin;
    Vec line = across(from, to), aside = vec_scale(vec_unit(vec(-line.y, line.x, 0)), ASIDE * scout->reach);
    if (scout->round || fabs(from.z - to.z) >= scout->height / 2)
        return false;
    /* A diagonal can pass from one floor to another through the very point where their reaches meet. */
    if (line.x != 0 && line.y != 0)
        return !is_borne_throughout(scout, vec_add(from, aside), line, depth) ||
               !is_borne_throughout(scout, vec_sub(from, aside), line, depth);
    return from.z != to.z && !is_borne_throughout(scout, from, line, depth);
}

bool stride_is_level(Scout *scout, Vec a, Vec b)
{
    bool in_order = a.x < b.x || (a.x == b.x && a.y < b.y);
    Vec from = in_order ? a : b, line = in_order ? across(a, b) : across(b, a);
    if (!is_clear(scout_sweep_wary(scout, from, vec_add(from, line))))
        return false;
    if (scout->on_brink && !scout->round)
        return is_borne_throughout(scout, from, line, 2 * scout->skin);
    double paces = ceil(vec_length(line) / long_pace(scout));
    for (int64_t pace = 1; (double)pace < paces; pace++) {
        Vec at = vec_along(from, line, (double)pace / paces);
        const carom_hit *below = scout_sweep(scout, at, raised(at, -2 * scout->skin));
        if (below->normal.z < scout->settings->floor_cosine || below->contents & CAROM_SKY)
            return false;
    }
    return true;
}

static bool is_clear_aside(Scout *scout, Vec from, Vec to, Vec aside, double share)
{
    return is_clear(scout_sweep(scout, vec_along(from, aside, share), vec_along(to, aside, share)));
}

static bool is_pinched(Scout *scout, Vec at, Vec aside)
{
    return scout_is_inside(scout, vec_along(at, aside, 0.5)) &&
           scout_is_inside(scout, vec_along(at, aside, -0.5)) && !scout_is_inside(scout, at);
}

/* A wall that is nearer than half a skin pushes a walker up to a skin away. The left is looked at first. */
bool stride_is_squeezed(Scout *scout, Vec from, Vec to)
{
    Vec heading = vec_unit(across(from, to)), left = vec_scale(vec(-heading.y, heading.x, 0), scout->skin);
    double level = greater(from.z, to.z) + scout->skin;
    from = at_height(from, level);
    to = at_height(to, level);
    if (is_clear_aside(scout, from, to, left, 1) || is_clear_aside(scout, from, to, left, -1) ||
        (is_clear_aside(scout, from, to, left, 0.5) && is_clear_aside(scout, from, to, left, -0.5)))
        return false;
    return is_clear_aside(scout, from, to, left, 0) || is_pinched(scout, from, left) ||
           is_pinched(scout, to, left);
}

bool stride_grazes(Scout *scout, Vec from, Vec to)
{
    Vec heading = vec_unit(across(from, to)),
        aside = vec_scale(vec(-heading.y, heading.x, 0), ASIDE * scout->reach);
    for (int side = -1; side <= 1; side += 2) {
        Vec offset = vec_scale(aside, side);
        carom_hit hit = *scout_sweep(scout, vec_add(from, offset), vec_add(to, offset));
        if (hit.start_solid) {
            /* A walker that brushes against a step is up on it at once. */
            offset.z = scout->settings->step_height;
            hit = *scout_sweep(scout, vec_add(from, offset), vec_add(to, offset));
        }
        if (hit.start_solid || vec_dot(hit.normal, heading) >= FACING ||
            hit.normal.z >= scout->settings->floor_cosine)
            continue;
        double further =
            (scout_sweep(scout, raised(from, offset.z), raised(to, offset.z))->fraction - hit.fraction) *
            vec_length(across(from, to));
        if (further > 4 * ASIDE * scout->reach)
            return true;
    }
    return false;
}
