#include "mover/stroll.h"

#include "mover/walk.h"

/* As a share of the body's width: a pace that misses no hole into which the body would fall. */
static const double PACE = 0.8;

/* A pace that gains less than this share of its length has been stopped by a wall. */
static const double LEAST_GAIN = 0.5;

/* Bounds the work. A walk that takes more paces ends early. */
enum { MOST_PACES = 1024 };

enum { HARMFUL = CAROM_LAVA | CAROM_SLIME };

static bool is_harmful(const carom_world *world, carom_body slot, Vec position)
{
    Query query;
    query_begin(&query, world, slot, world_body(world, slot)->shape, HARMFUL, NULL);
    return query_contents(&query, position) != 0;
}

static void begin(Walker *walker, const carom_world *world, carom_body slot, const carom_walk *options)
{
    const Body *body = world_body(world, slot);
    Mover *mover = &walker->mover;
    mover_begin(mover, world, slot, body->shape, body->mask & ~(uint32_t)CAROM_BODY, NULL,
                body->pose.position);
    mover->up = options->up;
    mover->floor_cosine = options->floor_cosine;
    mover->step_height = options->step_height;
    walker->options = options;
    walker->ground = body_ground(world, body);
    walker->ground_normal = options->up;
}

/* False if it leaves the ground or is stopped. */
static bool take_pace(Walker *walker, Vec pace)
{
    Mover *mover = &walker->mover;
    Vec from = mover->at.position;
    mover->at = (MoverMark){from, 1, 0, 0};
    walker->wish = pace;
    walker->velocity = vec_all(0);
    walker->wall = NULL;
    mover_gather(mover, pace);
    walker_move(walker);
    return walker->ground != NO_BODY && !mover->trapped &&
           vec_dot(vec_sub(mover->at.position, from), pace) >= LEAST_GAIN * vec_dot(pace, pace);
}

Vec stroll(const carom_world *world, carom_body slot, const carom_walk *options, Vec move)
{
    Walker walker;
    Mover *mover = &walker.mover;
    begin(&walker, world, slot, options);
    Vec start = mover->at.position, at = start, goal = vec_add(start, move);
    if (options->mode == CAROM_FLOAT) {
        carom_hit hit;
        mover_trace(mover, start, move, &hit);
        return hit.position;
    }
    double skin = mover_skin(mover),
           longest = greater(2 * PACE * vec_smallest(mover->query.sweep.half), skin);
    for (int i = 0; i < MOST_PACES; i++) {
        Vec rest = mover_level(mover, vec_sub(goal, at));
        double length = vec_length(rest);
        if (length <= skin || !take_pace(&walker, vec_scale(rest, lesser(longest / length, 1))))
            break;
        if (is_harmful(world, slot, mover->at.position) && !is_harmful(world, slot, start))
            break;
        at = mover->at.position;
    }
    return at;
}

void carom_body_stroll(const carom_world *world, carom_body slot, carom_walk *walk, double *numbers, double x,
                       double y, double z)
{
    Vec end = stroll(world, slot, walk, vec(x, y, z));
    numbers[0] = end.x;
    numbers[1] = end.y;
    numbers[2] = end.z;
}
