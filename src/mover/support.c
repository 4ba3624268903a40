/* The surfaces that a loose body rests on or slides along. There are at most two: its ground, and in a crease
 * also a wall. A zero normal is no surface. */
#include "mover/ride.h"

/* In skins: how far a support may have fallen away and still be one. */
static const double SUPPORT_SKINS = 0.125;

/* A share of a speed that only rounding could make. */
static const double ROUNDING = 1e-9;

typedef struct {
    carom_body body;
    Vec normal;
} Support;

static const Support NO_SUPPORT = {NO_BODY, {0, 0, 0}};

static bool exists(Vec normal)
{
    return !vec_equal(normal, vec_all(0));
}

/* The flatter of the two is the ground. Gives whether the body has boarded one that is moving against the
 * last. */
static bool set_supports(carom_world *world, carom_body slot, carom_supports *supports, Support first,
                         Support second)
{
    if (vec_dot(first.normal, second.normal) > SAME_COSINE)
        second = NO_SUPPORT;
    bool swaps = exists(second.normal) &&
                 (!exists(first.normal) || vec_dot(vec_sub(second.normal, first.normal), supports->up) > 0);
    Support ground = swaps ? second : first, wall = swaps ? first : second;
    *supports = (carom_supports){supports->up, ground.normal, wall.normal, ground.body, wall.body, false};
    Vec before = world_body(world, slot)->velocity;
    carom_body_ride(world, slot, ground.body);
    return !vec_equal(before, world_body(world, slot)->velocity);
}

/* Whether the body still moves along a surface, and is pressed on to it beside the other. */
static bool leans_on(const Mover *mover, Vec velocity, Vec normal, Vec other, Vec acceleration)
{
    double load, slack = vec_length(acceleration) / mover->query.world->tick_rate;
    return fabs(vec_dot(velocity, normal)) <= slack &&
           vec_dot(clip_with_load(acceleration, other, vec_all(0), &load), normal) < 0;
}

/* The probe runs along the other support, so as not to find that one. */
static Support find_support(Mover *mover, Vec velocity, Vec normal, Vec other, Vec acceleration)
{
    if (!leans_on(mover, velocity, normal, other, acceleration))
        return NO_SUPPORT;
    Vec away = exists(other) ? vec_unit(vec_along(normal, other, -vec_dot(normal, other))) : normal;
    carom_hit hit;
    mover_trace(mover, mover->at.position, vec_scale(away, -SUPPORT_SKINS * mover_skin(mover)), &hit);
    if (!hit.hit || hit.all_solid)
        return NO_SUPPORT;
    mover_go(mover, hit.position, 0);
    return (Support){hit.body, hit.normal};
}

int carom_body_keep_supports(carom_world *world, carom_body slot, carom_supports *supports, double x,
                             double y, double z)
{
    Mover mover;
    mover_begin_body(&mover, world, slot);
    Vec velocity = world_body(world, slot)->velocity;
    Support ground =
        find_support(&mover, velocity, supports->ground_normal, supports->wall_normal, vec(x, y, z));
    Support wall = find_support(&mover, velocity, supports->wall_normal, ground.normal, vec(x, y, z));
    set_supports(world, slot, supports, ground, wall);
    return mover_commit(&mover, world, slot);
}

/* Whether a wish, kept off two surfaces, is clear of a third. */
static bool clears(Vec wish, Vec first, Vec second, Vec third)
{
    double load;
    return vec_dot(clip_with_load(wish, first, second, &load), third) >= -vec_length(wish) * ROUNDING;
}

/* Of the supports so far, the one that a wish still presses on beside a new one. NULL if it presses on all
 * three. */
static const Support *kept_beside(const Support former[2], Vec normal, Vec wish)
{
    if (clears(wish, normal, former[0].normal, former[1].normal))
        return &former[0];
    return clears(wish, normal, former[1].normal, former[0].normal) ? &former[1] : NULL;
}

void carom_body_add_support(carom_world *world, carom_body slot, carom_supports *supports, carom_body struck,
                            double normal_x, double normal_y, double normal_z, double x, double y, double z)
{
    Body *body = world_body(world, slot);
    const Support former[] = {{supports->ground, supports->ground_normal},
                              {supports->wall, supports->wall_normal}};
    Support added = {struck, {normal_x, normal_y, normal_z}};
    const Support *kept = kept_beside(former, added.normal, vec_add(body->velocity, vec(x, y, z)));
    if (!kept) {
        body->velocity = vec_all(0);
        kept = kept_beside(former, added.normal, vec(x, y, z));
    }
    supports->wedged = !kept;
    /* What has landed does not rise off its new ground. */
    if (kept && set_supports(world, slot, supports, added, *kept)) {
        double rising = greater(vec_dot(body->velocity, supports->ground_normal), 0);
        body->velocity = vec_along(body->velocity, supports->ground_normal, -rising);
    }
}
