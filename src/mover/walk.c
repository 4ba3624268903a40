/* One move of a character. docs/movement.md has the rules.
 *
 * On the ground a walker moves in two dimensions, and the floor supplies its height. So a ramp changes
 * neither its heading nor its pace, gravity cannot make it creep, and no wall can be climbed by leaning on
 * it. Anywhere else it slides in three. The velocity is clipped by the same surfaces as the move. */
#include "mover/walk.h"

#include "mover/escape.h"
#include "mover/ground.h"
#include "mover/ride.h"
#include "mover/slide.h"
#include "mover/step.h"

/* In skins: a gap to the ground too small to be worth a move, or the touch that the move would cause. */
static const double SETTLED_SKINS = 0x1p-10;

/* How many edges a ledge guard follows in one move; two make a corner. */
enum { GUARDED_EDGES = 2 };

/* Goes over to another ground, or to none, and into its frame. */
static void change_ground(Walker *walker, carom_body ground)
{
    const carom_world *world = walker->mover.query.world;
    if (ground == walker->ground)
        return;
    Vec change = ride_change(world, walker->ground, ground, walker->mover.at.position);
    walker->velocity = vec_add(walker->velocity, change);
    walker->wish = vec_along(walker->wish, change, 1 / world->tick_rate);
    walker->ground = ground;
}

static void stand_on(Walker *walker, const carom_hit *hit, Vec normal)
{
    change_ground(walker, hit->body);
    walker->ground_normal = normal;
    walker->ground_surface = hit->surface;
    if (walker->options->mode == CAROM_WALK)
        walker->velocity = mover_level(&walker->mover, walker->velocity);
    else
        walker->velocity = clip_to_surfaces(walker->velocity, &normal, 1, mover_noise(&walker->mover));
}

/* The speed at which the walker draws away from a surface, which may be moving. */
static double parting_speed(const Walker *walker, const carom_hit *hit)
{
    const Mover *mover = &walker->mover;
    Vec change = ride_change(mover->query.world, walker->ground, hit->body, mover->at.position);
    return vec_dot(vec_add(walker->velocity, change), hit->normal);
}

/* Puts the walker down on what is within a depth below it, or else takes it off the ground. */
static void settle(Walker *walker, double depth)
{
    Mover *mover = &walker->mover;
    carom_hit *hit = &mover->hits[mover->at.hit_count];
    Vec normal, heading = mover_level(mover, walker->wish);
    ground_probe(mover, depth, hit);
    if (!ground_bears(mover, hit, walker->ground == NO_BODY ? NULL : &heading, &normal)) {
        change_ground(walker, NO_BODY);
        return;
    }
    /* A skater's velocity follows its ground, so the edge of a stair would launch it. */
    Vec tread;
    if (walker->options->mode == CAROM_SKATE && !ground_is_ramp(mover, hit) &&
        ground_tread(mover, hit, mover_height(mover, hit->point), &tread))
        normal = tread;
    double gap = mover_height(mover, vec_sub(mover->at.position, hit->position));
    if (gap > SETTLED_SKINS * mover_skin(mover) || hit->body != walker->ground) {
        mover_go(mover, hit->position, 0);
        mover->at.hit_count++;
    }
    stand_on(walker, hit, normal);
}

/* A level move, raised or lowered to run along a floor. */
static Vec along_floor(const Mover *mover, Vec across, Vec floor)
{
    return vec_along(across, mover->up, -vec_dot(floor, across) / mover_height(mover, floor));
}

/* The level normal of the line where a wall meets a floor. */
static Vec wall_on_floor(const Mover *mover, Vec wall, Vec floor)
{
    return vec_unit(
        mover_level(mover, vec_along(wall, floor, -mover_height(mover, wall) / mover_height(mover, floor))));
}

/* Spends the rest of a level move on the ground, and comes down to it again: over a crest, or down a stair.
 */
static void travel(Walker *walker, Vec wish)
{
    Mover *mover = &walker->mover;
    Vec floor = walker->ground_normal, velocity = walker->velocity, across = vec_scale(wish, mover->at.left);
    double start = mover_height(mover, mover->at.position), cosine = mover->floor_cosine;
    double steepest = sqrt(vec_dot(across, across) * (1 - cosine * cosine)) / cosine;
    mover->touching = 0;
    while (mover_can_go(mover, across)) {
        carom_hit landing, *hit = mover_advance(mover, along_floor(mover, across, floor));
        if (!hit || hit->all_solid)
            break;
        Vec wall = hit->normal, rest = vec_scale(across, 1 - hit->fraction);
        if (mover_is_floor(mover, hit->normal)) {
            floor = hit->normal;
        } else if (mover->step_height > 0 && step_over(mover, hit, rest, &landing, &wall)) {
            floor = mover->up;
        } else {
            mover_touch(mover, wall_on_floor(mover, wall, floor));
            walker->velocity = mover_clip(mover, velocity);
            walker->wall = hit;
        }
        across = mover_clip(mover, vec_scale(wish, mover->at.left));
    }
    double climbed = greater(mover_height(mover, mover->at.position) - start, 0);
    settle(walker, greater(mover->step_height, steepest) + climbed);
}

/* The normal of the ledge that the walker has just left, as if it were a wall. A round shape still meets the
 * edge on its way down. A box is lowered past the edge and drawn back, and then hits the ledge's side. */
static Vec ledge_as_wall(Mover *mover, Vec start)
{
    Vec back = mover_level(mover, vec_sub(start, mover->at.position));
    carom_hit side;
    ground_probe(mover, mover->step_height, &side);
    if (!side.hit)
        mover_trace(mover, side.position,
                    vec_along(back, vec_unit(back), vec_largest(mover->query.sweep.half)), &side);
    Vec wall = vec_negate(vec_unit(mover_level(mover, side.normal)));
    return vec_dot(wall, back) > 0 ? wall : vec_unit(back);
}

/* A move that would end off the ground is taken back, and tried again along the edge. */
static void travel_guarded(Walker *walker, Vec wish)
{
    Mover *mover = &walker->mover;
    const MoverMark start = mover->at;
    const Vec velocity = walker->velocity, whole = walker->wish;
    const carom_body ground = walker->ground;
    Vec edges[GUARDED_EDGES], move = wish;
    for (int count = 0;; count++) {
        travel(walker, move);
        if (walker->ground != NO_BODY || vec_equal(move, vec_all(0)))
            return;
        bool cornered = count == GUARDED_EDGES;
        if (!cornered)
            edges[count] = ledge_as_wall(mover, start.position);
        move = cornered ? vec_all(0) : clip_to_surfaces(wish, edges, count + 1, mover_noise(mover));
        walker->velocity = cornered ? move : clip_to_surfaces(velocity, edges, count + 1, mover_noise(mover));
        walker->wish = whole;
        walker->ground = ground;
        walker->wall = NULL;
        mover->at = start;
    }
}

static void walk_on_ground(Walker *walker)
{
    Vec wish = mover_level(&walker->mover, walker->wish);
    walker->velocity = mover_level(&walker->mover, walker->velocity);
    if (walker->options->ledge_guard)
        travel_guarded(walker, wish);
    else
        travel(walker, wish);
}

/* In the air a step is taken on the way down. On the way up it would add to a jump, so it takes a floor that
 * is still within a step below. */
static bool may_step(Walker *walker)
{
    Mover *mover = &walker->mover;
    if (mover->step_height == 0 || (walker->ground == NO_BODY && !walker->options->air_step))
        return false;
    if (walker->ground != NO_BODY || mover_height(mover, walker->velocity) <= 0)
        return true;
    carom_hit below;
    Vec normal, heading = mover_level(mover, walker->wish);
    ground_probe(mover, mover->step_height, &below);
    return ground_bears(mover, &below, &heading, &normal);
}

static bool lands_on(const Walker *walker, const carom_hit *hit)
{
    return walker->options->mode == CAROM_WALK && mover_is_floor(&walker->mover, hit->normal) &&
           parting_speed(walker, hit) <= 0;
}

/* Slides in three dimensions until the move is spent, or a walker lands. The velocity is clipped as a floor
 * sees it: a lift that is going down stops the move, if it has yet to move in this tick, but not a jump. */
static void glide(Walker *walker)
{
    Mover *mover = &walker->mover;
    Vec velocity = walker->velocity, move = walker->wish;
    mover->touching = 0;
    do {
        carom_hit *hit = mover_advance(mover, move);
        if (!hit || hit->all_solid)
            return;
        Vec wall = hit->normal;
        bool stepped =
            may_step(walker) && slide_try_step(mover, hit, vec_scale(move, 1 - hit->fraction), &wall);
        if (lands_on(walker, hit) && (!stepped || mover_height(mover, velocity) <= 0)) {
            stand_on(walker, hit, hit->normal);
            return;
        }
        if (!stepped) {
            bool is_floor = mover_is_floor(mover, hit->normal);
            mover_touch(mover, wall);
            Vec frame = ride_change(mover->query.world, walker->ground, is_floor ? hit->body : walker->ground,
                                    mover->at.position);
            walker->velocity = vec_sub(mover_clip(mover, vec_add(velocity, frame)), frame);
            walker->wall = is_floor ? walker->wall : hit;
        }
        move = mover_clip(mover, vec_scale(walker->wish, mover->at.left));
    } while (mover_can_go(mover, move));
}

/* A lift that catches up with a walker in the air has landed it. */
static void board_lift(Walker *walker)
{
    Mover *mover = &walker->mover;
    carom_hit *hit = &mover->hits[mover->at.hit_count];
    if (ride_overtaken(mover, walker->velocity, hit) && lands_on(walker, hit)) {
        mover->at.hit_count++;
        stand_on(walker, hit, hit->normal);
    }
}

static void move_walking(Walker *walker)
{
    Mover *mover = &walker->mover;
    double rise = mover_height(mover, walker->wish);
    if (walker->ground == NO_BODY)
        board_lift(walker);
    else if (rise > mover_noise(mover))
        change_ground(walker, NO_BODY);
    /* One that has just been placed, or has had its gravity turned, may or may not be standing. */
    if (walker->ground == NO_BODY ? fabs(rise) <= mover_noise(mover)
                                  : mover_height(mover, walker->ground_normal) <= 0)
        settle(walker, 0);
    if (walker->ground == NO_BODY) {
        bool falling = mover_height(mover, walker->velocity) <= 0;
        glide(walker);
        /* Where it met nothing but a wall or a ceiling, there is nothing to stand on. */
        bool may_be_wedged =
            walker->wall && (mover->at.hit_count > 1 || mover_height(mover, walker->wall->normal) > 0);
        if (walker->ground == NO_BODY) {
            if (falling && may_be_wedged)
                settle(walker, 0);
            return;
        }
    }
    walk_on_ground(walker);
}

void walker_move(Walker *walker)
{
    move_walking(walker);
}

/* A skater that rises and draws away from its floor by more than a skin in a tick has left it. */
static bool kicks_off(const Walker *walker, const carom_hit *floor)
{
    const Mover *mover = &walker->mover;
    carom_hit level = {.body = floor->body, .normal = mover->up};
    return parting_speed(walker, &level) > 0 &&
           parting_speed(walker, floor) > mover_skin(mover) * mover->query.world->tick_rate;
}

static void move_skating(Walker *walker)
{
    Mover *mover = &walker->mover;
    carom_hit floor = {.body = walker->ground, .normal = walker->ground_normal};
    if (walker->ground != NO_BODY && kicks_off(walker, &floor))
        change_ground(walker, NO_BODY);
    if (walker->ground == NO_BODY && ride_overtaken(mover, walker->velocity, &floor) &&
        mover_is_floor(mover, floor.normal))
        settle(walker, 0);
    glide(walker);
    ground_probe(mover, 0, &floor);
    if (floor.hit && !kicks_off(walker, &floor))
        settle(walker, 0);
    else
        change_ground(walker, NO_BODY);
}

static void attempt(Walker *walker, const Body *body, Vec wish)
{
    Mover *mover = &walker->mover;
    const carom_walk *options = walker->options;
    walker->wish = wish;
    walker->velocity = body->velocity;
    walker->ground = body_ground(mover->query.world, body);
    walker->ground_normal = options->ground_normal;
    walker->ground_surface = 0;
    walker->wall = NULL;
    mover_gather(mover, wish);
    /* Deep in a pile, each trace would test all of it. */
    if (UNLIKELY(!mover->query.nearby) &&
        escape_count_holders(mover, mover->at.position, NEARBY_BODIES + 1) > NEARBY_BODIES) {
        mover->trapped = true;
    } else if (options->mode == CAROM_WALK) {
        move_walking(walker);
    } else if (options->mode == CAROM_SKATE) {
        move_skating(walker);
    } else {
        change_ground(walker, NO_BODY);
        glide(walker);
    }
}

/* Starts again from a free position. One that is jammed among characters walks on through them. */
static NOINLINE bool attempt_freed(Walker *walker, carom_world *world, carom_body slot, Vec wish)
{
    Mover *mover = &walker->mover;
    const Body *body = world_body(world, slot);
    mover->at = (MoverMark){body->pose.position, 1, 0, 0};
    EscapeStatus status = escape(mover);
    Vec free = mover->at.position;
    if (status == ESCAPE_NO_MEMORY || (!vec_equal(free, body->pose.position) &&
                                       !carom_body_set_position(world, slot, free.x, free.y, free.z)))
        return false;
    if (status == ESCAPE_NONE)
        mover->query.mask &= ~(uint32_t)CAROM_BODY;
    attempt(walker, body, wish);
    if (status == ESCAPE_NONE && mover->trapped && vec_equal(mover->at.position, free))
        walker->velocity = mover_level(mover, walker->velocity);
    return true;
}

int carom_body_walk(carom_world *world, carom_body slot, carom_walk *walk, double *numbers, double by_x,
                    double by_y, double by_z, double normal_x, double normal_y, double normal_z)
{
    const Body *body = world_body(world, slot);
    Walker walker;
    Mover *mover = &walker.mover;
    mover_begin_body(mover, world, slot);
    mover->up = walk->up;
    mover->floor_cosine = walk->floor_cosine;
    mover->step_height = walk->step_height;
    mover->drops_through = walk->drop_through;
    walker.options = walk;
    Vec from = body->pose.position, normal = walk->ground_normal = vec(normal_x, normal_y, normal_z);
    attempt(&walker, body, vec(by_x, by_y, by_z));
    if (UNLIKELY(mover->trapped) && !attempt_freed(&walker, world, slot, vec(by_x, by_y, by_z)))
        return false;
    int outcome = mover_commit(mover, world, slot);
    carom_body_set_ground(world, slot, walker.ground);
    walk->ground_normal = walker.ground == NO_BODY ? vec_all(0) : walker.ground_normal;
    if (walker.wall)
        walk->wall_normal = walker.wall->normal;
    const double found[CAROM_WALK_NUMBERS] = {walker.velocity.x,
                                              walker.velocity.y,
                                              walker.velocity.z,
                                              walker.ground,
                                              walker.ground_surface,
                                              !vec_equal(walk->ground_normal, normal),
                                              walker.wall ? walker.wall->body : NO_BODY};
    memcpy(numbers, found, sizeof found);
    return outcome && !vec_equal(body->pose.position, from) ? CAROM_MOVED : outcome;
}
