/* The scout moves the character's shape through the stage, with the mover that a walker uses. Throughout
 * src/nav z is up, whatever the world's `up` is; the scout turns vectors as they go to the world and back. */
#ifndef CAROM_NAV_SCOUT_H
#define CAROM_NAV_SCOUT_H

#include "mover/walk.h"
#include "nav/stage.h"

typedef ARRAY(Vec) VecList;

/* What a graph is built with. docs/navigation.md explains the options. */
typedef struct {
    carom_shape *shape;
    uint32_t mask;
    carom_filter filter; /* only its rotation and faces are set */
    double unit;         /* a thirty-second of a metre */
    double gravity, spacing, floor_cosine, step_height, max_drop;
    double speed, jump_speed, air_acceleration, acceleration;
    Bounds region;    /* no node lies outside it */
    VecList starts;   /* spawn points, or the user's seeds */
    VecList signs;    /* other places where players go */
    bool given_seeds; /* the starts are the user's */
    bool compiled;    /* the level came from a map compiler */
} NavSettings;

/* The shape as it stands on something. */
typedef struct {
    Vec at, normal;
    carom_body ground;
} Stance;

typedef struct {
    const NavSettings *settings;
    Stage *stage;
    Walker walker;
    carom_walk walk;
    Query ray;
    carom_hit hit; /* of the latest sweep or ray */
    bool y_up, round, has_ladders;
    uint32_t roles;       /* of all the stage's parts */
    double skin, grain;   /* the heights of nodes are multiples of the grain */
    double foot;          /* the height of the shape's lowest point above its origin */
    double height, reach; /* `reach` is half its width */
    double steepest;      /* the greatest rise of a floor over a unit of length */

    bool on_brink; /* walks are to take paces short enough to miss no gap at all that matters */

    /* Why the latest walk failed: it met a zone or a wall at `stop`, or else it lost the ground. */
    const Part *zone;
    bool walled;
    Vec stop, wall;
} Scout;

void scout_begin(Scout *scout, const NavSettings *settings, Stage *stage);

/* From the world's axes to those with z up, or back. */
INLINE Vec scout_turn(const Scout *scout, Vec a)
{
    return scout->y_up ? vec(a.x, a.z, a.y) : a;
}

INLINE Bounds scout_turn_bounds(const Scout *scout, Bounds a)
{
    return (Bounds){scout_turn(scout, a.low), scout_turn(scout, a.high)};
}

/* clang-format off */
INLINE Vec at_height(Vec a, double z) { return vec(a.x, a.y, z); }
INLINE Vec raised(Vec a, double by) { return vec(a.x, a.y, a.z + by); }
INLINE Vec across(Vec from, Vec to) { return vec(to.x - from.x, to.y - from.y, 0); }
INLINE Vec scout_waist(const Scout *scout, Vec a) { return raised(a, scout->foot + scout->height / 2); }
/* clang-format on */

/* These give the scout's `hit`. A wary sweep is stopped by zones too. */
const carom_hit *scout_sweep(Scout *scout, Vec from, Vec to);
const carom_hit *scout_sweep_wary(Scout *scout, Vec from, Vec to);
const carom_hit *scout_ray(Scout *scout, Vec from, Vec to);

INLINE bool is_clear(const carom_hit *hit)
{
    return !hit->hit && !hit->start_solid;
}

/* The zone that stopped the latest sweep, or NULL. */
const Part *scout_zone(const Scout *scout);

/* The first zone that the shape is in or meets on a line, or NULL. The scout's `hit` says where. */
const Part *scout_meet_zone(Scout *scout, Vec from, Vec to);

/* The door with contents in the mask that is met going across at the height of the higher of two places, or
 * up or down at the lower. */
const Part *scout_door(Scout *scout, uint32_t mask, Vec a, Vec b);

/* The door that the shape comes into on a line, or NULL. One that it is in already must be open. */
const Part *scout_enters_door(Scout *scout, Vec from, Vec to);

/* The contents in the mask that the shape is inside. */
uint32_t scout_contents(Scout *scout, Vec at, uint32_t mask);

INLINE bool scout_is_inside(Scout *scout, Vec at)
{
    return scout_contents(scout, at, scout->settings->mask) != 0;
}

/* Whether the shape is in liquid to the waist, where a walker swims. */
bool scout_swims(Scout *scout, Vec at);

/* Lowers the shape by at most `depth`, and gives whether it stands there. The scout's `hit` is the sweep's.
 */
bool scout_stand(Scout *scout, Vec from, double depth, Stance *stance);

/* The stance at a place where the shape is known to stand. */
Stance scout_stance(Scout *scout, Vec at);

/* A height to the nearest grain, so that it does not depend on where the sweep that found it began. */
double scout_round(const Scout *scout, double z);

/* Makes one move of a walker, which is in the air if `from` has no ground. The outcome is in `walker`. */
Stance scout_move(Scout *scout, Stance from, Vec by, Vec velocity);

#endif
