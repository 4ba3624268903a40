#include "nav/footing.h"

#include "nav/graph.h"

/* Shares of the shape's reach: how far a follower is off a place after a jump, how far when it cuts the
 * corner, and the room that it then leaves to a zone. */
static const double MISS = 1.0 / 10, STRAY = 0.4, ZONE_ROOM = 0.8;

static bool is_near_zone(Scout *scout, Vec at, double room)
{
    if (!(scout->roles & PART_ZONE))
        return false;
    Query query = scout->ray;
    double wide = (1 + room) * scout->reach;
    query.mask = CAROM_TRIGGER;
    query_set_box(&query, scout_turn(scout, vec(wide, wide, scout->height / 2 + 2 * scout->skin)));
    return query_contents(&query, scout_turn(scout, scout_waist(scout, at))) != 0;
}

/* A ray down from the middle of the shape's sole, as far as a floor that bears the shape can be. */
static const carom_hit *below_middle(Scout *scout, Vec at)
{
    double depth = scout->settings->step_height + scout->reach * lesser(scout->steepest, 1) + 2 * scout->skin;
    Vec sole = raised(at, scout->foot);
    return scout_ray(scout, sole, raised(sole, -depth));
}

/* Whether one who is a distance off in any of the first so many ways still stands, outside the zones. A wall
 * or a steep bank keeps it from getting there. */
static bool bears_around(Scout *scout, Vec at, double distance, int ways)
{
    double rise = distance * scout->steepest * (ways == WAYS ? sqrt(2) : 1) + 2 * scout->skin;
    for (int way = 0; way < ways; way++) {
        Vec above = vec_add(at, vec(WAY_I[way] * distance, WAY_J[way] * distance, rise));
        Stance stance;
        bool stands = scout_stand(scout, above, 2 * rise + scout->settings->step_height, &stance);
        if (scout->hit.start_solid || (!stands && stance.at.z > at.z + scout->skin))
            continue;
        if (!stands || scout_meet_zone(scout, stance.at, raised(stance.at, -scout->skin)))
            return false;
    }
    return true;
}

Footing footing_at(Scout *scout, Vec at)
{
    const carom_hit *below = below_middle(scout, at);
    bool is_level = below->normal.z == 1 && at.z + scout->foot - below->position.z <= 2 * scout->skin;
    bool overhangs = !below->hit;
    if (!overhangs && !is_near_zone(scout, at, ZONE_ROOM) &&
        (is_level || bears_around(scout, at, STRAY * scout->reach, AXIAL_WAYS)))
        return FOOTING_FIRM;
    return bears_around(scout, at, MISS * scout->reach, WAYS) ? FOOTING_BRINK : FOOTING_NONE;
}

bool footing_shaves_zone(Scout *scout, Vec from, Vec to)
{
    return is_near_zone(scout, vec_along(from, vec_sub(to, from), 0.5), STRAY);
}
