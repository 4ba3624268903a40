/* The nearest free position is tried first. That search is exact, but its cost explodes in a crowd, and its
 * answer may lie behind a wall. Failing it, the mover tries places on a level spiral that widens by a steady
 * factor, each as far as the walls let it go, and takes the first that is free. */
#include "mover/escape.h"

/* The most bodies, and candidates among characters, that the exact search is given. */
enum { EXACT_BODIES = 3, CROWD_TRIES = 8 };

/* The spiral starts as wide as the mover, and ends about 250 times as wide. */
enum { SPIRAL_PLACES = 96 };
static const double SPIRAL_GROWTH = 1.06;

/* The cosine and sine of the golden angle, which spreads any run of places evenly round a circle. */
static const double GOLDEN_COSINE = -0.7373688780783197, GOLDEN_SINE = 0.6754902942615238;

/* The solid entities that the mover may be inside at once and still pass out through. */
enum { HOLDER_LIMIT = 8 };

typedef struct {
    Query query; /* meets neither characters nor the entities that the mover is inside */
    carom_filter filter;
    carom_body holders[HOLDER_LIMIT];
} Walls;

/* Gives whether the mover is inside a solid. The level stays among the walls: a trace that starts in it
 * passes out of that wall and stops at the next. */
static bool find_walls(const Mover *mover, Walls *walls)
{
    walls->filter = (carom_filter){.ignore = walls->holders};
    walls->query = mover->query;
    walls->query.filter = &walls->filter;
    walls->query.nearby = NULL;
    walls->query.mask &= ~(uint32_t)CAROM_BODY;
    Query inside = walls->query;
    carom_body seen[HOLDER_LIMIT];
    carom_filter unseen = {.ignore = seen};
    inside.filter = &unseen;
    while (unseen.ignore_count < HOLDER_LIMIT && query_contents(&inside, mover->at.position)) {
        carom_body holder = seen[unseen.ignore_count++] = inside.collector.holder.body;
        if (!(world_body(inside.world, holder)->flags & CAROM_TERRAIN))
            walls->holders[walls->filter.ignore_count++] = holder;
    }
    return unseen.ignore_count > 0;
}

typedef struct {
    Query *query;
    int count, most;
    double limit;
} Census;

static void count_holder(void *context, uint32_t slot)
{
    Census *census = context;
    Query *query = census->query;
    if (census->count == census->most)
        return;
    collector_begin(&query->collector, &query->sweep, query->mask);
    query_collect_body(query, slot);
    census->count += query->collector.held_contents != 0;
    census->limit = census->count == census->most ? -1 : 1;
}

int escape_count_holders(Mover *mover, Vec position, int most)
{
    Census census = {&mover->query, 0, most, 1};
    query_aim(&mover->query, position, position);
    query_visit_bodies(&mover->query, &census.limit, count_holder, &census);
    return census.count;
}

/* Coming to rest against a wall, within its skin, is not passing it. */
static bool passes_wall(Walls *walls, Vec from, Vec to)
{
    carom_hit hit;
    double skin = walls->query.sweep.skin;
    walls->query.sweep.skin = 0;
    query_trace(&walls->query, from, to, &hit);
    walls->query.sweep.skin = skin;
    return hit.hit;
}

/* Takes the end of a move if that is free. The move follows the first wall in its way, as along a corridor.
 */
static bool try_place(Mover *mover, Walls *walls, Vec move)
{
    carom_hit hit;
    query_trace(&walls->query, mover->at.position, vec_add(mover->at.position, move), &hit);
    if (hit.hit && !hit.all_solid) {
        Vec rest = clip_to_surfaces(vec_scale(move, 1 - hit.fraction), &hit.normal, 1, mover_noise(mover));
        query_trace(&walls->query, hit.position, vec_add(hit.position, rest), &hit);
    }
    if (escape_count_holders(mover, hit.position, 1))
        return false;
    mover->at.position = hit.position;
    return true;
}

static Vec turned(const Mover *mover, Vec level, double cosine, double sine)
{
    return vec_along(vec_scale(level, cosine), vec_cross(mover->up, level), sine);
}

/* Each body's spiral starts in a direction of its own, or a crowd would queue for the same places. */
static Vec first_direction(const Mover *mover)
{
    const double golden_ratio = 0.6180339887498949;
    double share = (double)mover->query.mover->id * golden_ratio, tangent = 2 * (share - floor(share)) - 1;
    Vec slant = vec_abs(mover->up);
    Vec level = mover_level(mover, vec_axis(slant.x < slant.y || slant.x < slant.z ? 0 : 1, 1));
    /* Two equal turns, each given by the tangent of its half, cover the circle without trigonometry. */
    for (int turn = 0; turn < 2; turn++)
        level = turned(mover, level, 1 - tangent * tangent, 2 * tangent);
    return vec_unit(level);
}

/* Upward is the last resort, or a crowd would become a tower. */
static bool spiral_out(Mover *mover, Walls *walls)
{
    Vec direction = first_direction(mover);
    Interval across = mover_extent(mover, direction);
    double width = across.high - across.low + TOUCH_SKINS * mover_skin(mover), radius = width;
    for (int place = 0; place < SPIRAL_PLACES; place++) {
        if (try_place(mover, walls, vec_scale(direction, radius)))
            return true;
        direction = turned(mover, direction, GOLDEN_COSINE, GOLDEN_SINE);
        radius *= SPIRAL_GROWTH;
    }
    for (int widths = 1; widths * width < radius; widths *= 2)
        if (try_place(mover, walls, vec_scale(mover->up, widths * width)))
            return true;
    return false;
}

EscapeStatus escape(Mover *mover)
{
    Vec start = mover->at.position, nearest = start;
    int holders = escape_count_holders(mover, start, EXACT_BODIES + 1);
    if (holders == 0)
        return ESCAPE_FOUND;
    Walls walls;
    bool in_solid = find_walls(mover, &walls);
    EscapeStatus status = ESCAPE_NONE;
    if (holders <= EXACT_BODIES || in_solid) {
        bool in_crowd = query_contents(&mover->query, start) & CAROM_BODY;
        status = depenetrate(&mover->query, in_crowd ? CROWD_TRIES : DEPENETRATE_TRIES, &nearest);
    }
    if (status == ESCAPE_NO_MEMORY)
        return status;
    if (status == ESCAPE_FOUND && !passes_wall(&walls, start, nearest)) {
        mover->at.position = nearest;
        return ESCAPE_FOUND;
    }
    return spiral_out(mover, &walls) ? ESCAPE_FOUND : ESCAPE_NONE;
}
