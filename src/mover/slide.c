#include "mover/slide.h"

#include "mover/ground.h"
#include "mover/step.h"

/* Sliding off a stair's edge would launch a round shape, so only a true ramp is left to sliding. */
bool slide_try_step(Mover *mover, carom_hit *hit, Vec rest, Vec *wall)
{
    Vec across = mover_level(mover, rest);
    carom_hit landing;
    *wall = hit->normal;
    if (vec_dot(across, hit->normal) >= -mover_noise(mover) || ground_is_ramp(mover, hit) ||
        !step_over(mover, hit, across, &landing, wall))
        return false;
    if (landing.hit)
        *hit = landing;
    return true;
}

/* With a step height, what is too steep to stand on is also a wall, so that it cannot be slid up. */
static void touch_as_wall(Mover *mover, Vec normal)
{
    mover_touch(mover, normal);
    if (mover->step_height > 0 && mover_height(mover, normal) > 0 && !mover_is_floor(mover, normal))
        mover_touch(mover, vec_unit(mover_level(mover, normal)));
}

static void slide_along(Mover *mover, Vec wish, carom_slide *slide)
{
    /* No step is taken from above this, so a slide stays within its length of its start. */
    double highest = mover_height(mover, mover->at.position) + vec_length(wish);
    Vec move = wish;
    mover_gather(mover, wish);
    do {
        carom_hit *hit = mover_advance(mover, move);
        if (!hit || hit->all_solid)
            break;
        Vec wall = hit->normal;
        bool may_step = mover->step_height > 0 && mover_height(mover, hit->position) <= highest;
        if (!may_step || !slide_try_step(mover, hit, vec_scale(move, 1 - hit->fraction), &wall))
            touch_as_wall(mover, wall);
        move = mover_clip(mover, vec_scale(wish, mover->at.left));
    } while (mover_can_go(mover, move));
    slide->position = mover->at.position;
    slide->count = mover->at.hit_count;
}

static void report_hits(const Mover *mover, carom_slide *slide)
{
    for (int i = 0; i < slide->count; i++)
        slide->hits[i] = mover->hits[i];
}

void carom_world_slide(const carom_world *world, carom_body body, const carom_shape *shape, uint32_t mask,
                       const carom_filter *filter, carom_slide *slide, double from_x, double from_y,
                       double from_z, double by_x, double by_y, double by_z)
{
    Mover mover;
    mover_begin(&mover, world, body, shape, mask, filter, vec(from_x, from_y, from_z));
    slide_along(&mover, vec(by_x, by_y, by_z), slide);
    report_hits(&mover, slide);
}

int carom_body_slide(carom_world *world, carom_body slot, uint32_t mask, const carom_filter *filter,
                     carom_slide *slide, double by_x, double by_y, double by_z)
{
    const Body *body = world_body(world, slot);
    Mover mover;
    mover_begin(&mover, world, slot, body->shape, mask, filter, body->pose.position);
    slide_along(&mover, vec(by_x, by_y, by_z), slide);
    int outcome = mover_commit(&mover, world, slot);
    report_hits(&mover, slide);
    return outcome;
}

int carom_body_move(carom_world *world, carom_body slot, uint32_t mask, const carom_filter *filter,
                    carom_hit *hit, double by_x, double by_y, double by_z)
{
    const Body *body = world_body(world, slot);
    Mover mover;
    mover_begin(&mover, world, slot, body->shape, mask, filter, body->pose.position);
    mover_advance(&mover, vec(by_x, by_y, by_z));
    int outcome = mover_commit(&mover, world, slot);
    *hit = mover.hits[0];
    hit->velocity = body->velocity;
    hit->moved = true;
    return outcome;
}
