/* Steering round other characters, by sampled velocity obstacles. Each character is the box around it, which
 * is taken to keep its velocity. A fan of velocities is scored by how far each is from the wish and how soon
 * it would hit someone, and the best one that the level has room for is chosen. */
#include "mover/avoid.h"

#include "mover/stroll.h"
#include "world/body.h"

/* Only this many of the nearest characters count. */
enum { NEIGHBOURS = 8 };

/* The fan has this many headings, each at full and at half speed. Only so many are tried out on the level. */
enum { HEADINGS = 16, PACES = 2, MOST_TRIES = 4 };

/* The cosines of the headings. A sine is the cosine of a quarter turn before. */
static const double COSINES[HEADINGS] = {1,  0.9238795325112867,  0.7071067811865476,  0.3826834323650898,
                                         0,  -0.3826834323650898, -0.7071067811865476, -0.9238795325112867,
                                         -1, -0.9238795325112867, -0.7071067811865476, -0.3826834323650898,
                                         0,  0.3826834323650898,  0.7071067811865476,  0.9238795325112867};

/* Costs, where giving up the whole wish costs 1: hitting someone at once; changing the present velocity by as
 * much as the wish, which stops dithering; and going left, so that two who meet both keep right. */
static const double HIT_COST = 2.5, CHANGE_COST = 0.3, LEFT_COST = 0.1;

/* It is no use waiting for one who moves at under a share of the wish's speed, so stopping then costs extra.
 */
static const double STANDING = 0.05, WAIT_COST = 1;

/* A sine: a body that meets another's side at less of an angle only slides along it. */
static const double GRAZE = 0.2;

/* How much room a heading needs on the level: in the body's widths, and in seconds of the speed that it has
 * that way, so that it can stop before an edge. */
static const double ROOM = 0.75, STOPPING = 0.11;

typedef struct {
    Vec offset, half; /* of the Minkowski sum, from the body's middle */
    Vec velocity;
    double distance; /* squared */
    Reference of;
} Neighbour;

typedef struct {
    const carom_world *world;
    const Body *body;
    Vec center, half, reach;
    double horizon, wait_cost;
    int count;
    Neighbour nearest[NEIGHBOURS];
} Crowd;

static Vec level(const Crowd *crowd, Vec vector)
{
    return vec_sub(vector, vec_axis(crowd->world->up, vec_at(vector, crowd->world->up)));
}

static bool is_nearer(const Neighbour *a, const Neighbour *b)
{
    return a->distance < b->distance || (a->distance == b->distance && a->of.id < b->of.id);
}

static void keep_if_near(Crowd *crowd, const Neighbour *neighbour)
{
    int at = crowd->count;
    crowd->count += at < NEIGHBOURS;
    for (; at > 0 && is_nearer(neighbour, &crowd->nearest[at - 1]); at--)
        if (at < NEIGHBOURS)
            crowd->nearest[at] = crowd->nearest[at - 1];
    if (at < NEIGHBOURS)
        crowd->nearest[at] = *neighbour;
}

/* One that the body stands on, or that stands on the body, is not in its way. */
static void consider(void *context, uint32_t slot)
{
    Crowd *crowd = context;
    const carom_world *world = crowd->world;
    const Body *other = world_body(world, (carom_body)slot);
    if (!(other->contents & CAROM_BODY) || bodies_related(crowd->body, other))
        return;
    Bounds bounds = body_bounds(world, other, &other->pose);
    Vec offset = vec_sub(bounds_center(bounds), crowd->center),
        half = vec_add(bounds_half(bounds), crowd->half);
    if (vec_largest(vec_sub(vec_sub(vec_abs(offset), half), crowd->reach)) >= 0)
        return;
    offset = level(crowd, offset);
    keep_if_near(crowd, &(Neighbour){offset, half, level(crowd, other->velocity), vec_dot(offset, offset),
                                     world_reference(world, (carom_body)slot)});
}

static void gather(Crowd *crowd, const carom_world *world, carom_body slot, double speed, double horizon)
{
    const Body *body = world_body(world, slot);
    Bounds bounds = body_bounds(world, body, &body->pose);
    crowd->world = world;
    crowd->body = body;
    crowd->center = bounds_center(bounds);
    crowd->half = bounds_half(bounds);
    crowd->reach = level(crowd, vec_all(speed * horizon + world->skin));
    crowd->horizon = horizon;
    crowd->count = 0;
    const Bvh *solids = &world->layers[LAYER_SOLIDS].bvh;
    SweptAabb region = {crowd->center, {0, 0, 0}, vec_add(crowd->half, crowd->reach)};
    double limit = 1;
    if (body->mask & solids->contents & CAROM_BODY)
        world->kernels->visit(solids, &region, CAROM_BODY, &limit, consider, crowd);
}

/* When a velocity first takes the body into a neighbour, or the horizon. Round bodies can be so close that
 * their boxes overlap; those hit at once if they draw nearer. */
static double time_to_hit(const Crowd *crowd, const Neighbour *neighbour, Vec velocity)
{
    Vec closing = vec_sub(velocity, neighbour->velocity);
    double enter = -INFINITY, leave = crowd->horizon, impact = 0;
    for (int side = 0; side < 2; side++) {
        int axis = side == 0 ? 0 : 3 - crowd->world->up;
        double offset = vec_at(neighbour->offset, axis), half = vec_at(neighbour->half, axis);
        double rate = vec_at(closing, axis);
        if (rate != 0) {
            double first = (offset - half) / rate, second = (offset + half) / rate;
            impact = lesser(first, second) > enter ? rate : impact;
            enter = greater(enter, lesser(first, second));
            leave = lesser(leave, greater(first, second));
        } else if (fabs(offset) >= half) {
            return crowd->horizon;
        }
    }
    if (enter >= leave || leave <= 0 || (enter < 0 && vec_dot(closing, neighbour->offset) <= 0))
        return crowd->horizon;
    return impact * impact < GRAZE * GRAZE * vec_dot(closing, closing) ? crowd->horizon : greater(enter, 0);
}

static double first_hit(const Crowd *crowd, Vec velocity, carom_body *who)
{
    double first = crowd->horizon;
    *who = NO_BODY;
    for (int i = 0; i < crowd->count; i++) {
        double time = time_to_hit(crowd, &crowd->nearest[i], velocity);
        if (time < first) {
            first = time;
            *who = crowd->nearest[i].of.body;
        }
    }
    return first;
}

typedef struct {
    Vec velocity;
    double cost;
} Choice;

/* What costs more than `bound` before any hit is counted is not looked at further. */
static Choice score(const Crowd *crowd, Vec wish, Vec velocity, double bias, double bound)
{
    double change = vec_length(vec_sub(velocity, level(crowd, crowd->body->velocity)));
    double speed = vec_length(wish), waiting = crowd->wait_cost * (speed - vec_length(velocity));
    double cost = bias + (vec_length(vec_sub(velocity, wish)) + CHANGE_COST * change + waiting) / speed;
    if (cost >= bound)
        return (Choice){velocity, cost};
    carom_body who;
    double urgency = 1 - first_hit(crowd, velocity, &who) / crowd->horizon;
    return (Choice){velocity, cost + HIT_COST * urgency * urgency};
}

static Choice best_along(const Crowd *crowd, Vec wish, int heading, double bound)
{
    Vec left = vec_cross(vec_axis(crowd->world->up, 1), wish);
    double sine = COSINES[(heading + 3 * HEADINGS / 4) % HEADINGS];
    Vec full = vec_along(vec_scale(wish, COSINES[heading]), left, sine);
    Choice best = {full, INFINITY};
    for (int pace = PACES; pace > 0; pace--) {
        Choice choice = score(crowd, wish, vec_scale(full, (double)pace / PACES), sine > 0 ? LEFT_COST : 0,
                              lesser(bound, best.cost));
        best = choice.cost < best.cost ? choice : best;
    }
    return best;
}

static bool has_room(const Crowd *crowd, carom_body slot, const carom_walk *options, Vec velocity)
{
    Vec heading = vec_unit(velocity);
    double room = 2 * ROOM * vec_largest(level(crowd, crowd->half));
    Vec move = vec_scale(heading, greater(room, STOPPING * vec_dot(crowd->body->velocity, heading)));
    Vec gone = vec_sub(stroll(crowd->world, slot, options, move), crowd->body->pose.position);
    return vec_dot(gone, move) >= ROOM * vec_dot(move, move);
}

/* The wish's own heading is the caller's business, and standing still needs no room. */
static Vec choose(const Crowd *crowd, carom_body slot, const carom_walk *options, Vec wish)
{
    Choice fan[HEADINGS], safe = score(crowd, wish, vec_all(0), 0, INFINITY);
    for (int i = 0; i < HEADINGS; i++) {
        fan[i] = best_along(crowd, wish, i, safe.cost);
        safe = i == 0 && fan[0].cost < safe.cost ? fan[0] : safe;
    }
    for (int tries = 0; tries < MOST_TRIES; tries++) {
        Choice *best = &fan[1];
        for (int i = 2; i < HEADINGS; i++)
            best = fan[i].cost < best->cost ? &fan[i] : best;
        if (best->cost >= safe.cost)
            break;
        if (has_room(crowd, slot, options, best->velocity))
            return best->velocity;
        best->cost = INFINITY;
    }
    return safe.velocity;
}

void carom_body_avoid(const carom_world *world, carom_body slot, carom_walk *walk, double *numbers,
                      double horizon, double x, double y, double z)
{
    Crowd crowd = {.world = world};
    Vec velocity = vec(x, y, z), wish = level(&crowd, velocity);
    carom_body who = NO_BODY;
    double time = horizon, speed = vec_length(wish);
    if (speed > 0 && world_body(world, slot)->shape) {
        gather(&crowd, world, slot, speed, horizon);
        time = first_hit(&crowd, wish, &who);
    }
    if (who != NO_BODY) {
        bool stands = vec_length(level(&crowd, world_body(world, who)->velocity)) < STANDING * speed;
        crowd.wait_cost = stands ? WAIT_COST : 0;
        velocity = vec_add(vec_sub(velocity, wish), choose(&crowd, slot, walk, wish));
    }
    const double found[] = {velocity.x, velocity.y, velocity.z, who, time};
    memcpy(numbers, found, sizeof found);
}
