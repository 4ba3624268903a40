/* The nearest free position is tried first. That search is exact, but its cost explodes in a crowd, and its
 * answer may lie behind a wall. Failing it, the mover looks along a fan of straight lines, each as far as a
 * wall, and takes the one that is soonest clear of everything. */
#include "mover/escape.h"

/* Candidates that the exact search may try among characters. */
enum { CROWD_TRIES = 8 };

/* The lines of the fan that are level; one more goes up. */
enum { FAN_LINES = 8 };

/* A line is first this many times as long as the mover is wide, and grows by that factor until one is clear.
 */
enum { LENGTH_FACTOR = 4, LENGTH_ROUNDS = 5 };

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

/* Where a line from the mover first meets a wall. Coming to rest against one, within its skin, is no
 * crossing. */
static Vec reach_of(Walls *walls, Vec from, Vec to)
{
    carom_hit hit;
    double skin = walls->query.sweep.skin;
    walls->query.sweep.skin = 0;
    query_trace(&walls->query, from, to, &hit);
    walls->query.sweep.skin = skin;
    return hit.position;
}

/* Each body has its fan turned by another angle, so that a crowd spreads into a disc and not a star. The
 * angle comes from the golden ratio and the tangent of its half, which needs no trigonometry. */
static void spread_fan(const Mover *mover, Vec lines[FAN_LINES + 1])
{
    const double golden = 0.6180339887498949, eighth_turn = 0.41421356237309503;
    double share = (double)mover->query.mover->id * golden, tangent = (share - floor(share)) * eighth_turn;
    Vec slant = vec_abs(mover->up);
    Vec first = vec_unit(mover_level(mover, vec_axis(slant.x < slant.y || slant.x < slant.z ? 0 : 1, 1)));
    Vec line = vec_unit(
        vec_along(vec_scale(first, 1 - tangent * tangent), vec_cross(mover->up, first), 2 * tangent));
    for (int i = 0; i < FAN_LINES; i++) {
        lines[i] = line;
        line = vec_unit(vec_add(line, vec_cross(mover->up, line)));
    }
    lines[FAN_LINES] = mover->up;
}

/* How far along a line the mover is first clear, if that is within the length and before any wall. */
static bool clears_along(Query *query, Walls *walls, Vec from, Vec line, double *length)
{
    Vec to = reach_of(walls, from, vec_along(from, line, *length));
    SolidSpan span;
    query_aim(query, from, to);
    if (!query_next_span(query, false, &span) || span.leave >= 1)
        return false;
    double distance = span.leave * vec_length(vec_sub(to, from)) + query->sweep.skin;
    Vec end = vec_along(from, line, distance);
    if (distance >= *length || !vec_equal(reach_of(walls, from, end), end) || query_contents(query, end))
        return false;
    *length = distance;
    return true;
}

/* Upward is the last resort, or a crowd would become a tower. */
static bool fan_out(Mover *mover, Walls *walls)
{
    Vec lines[FAN_LINES + 1];
    const Vec *best = NULL;
    double length = 2 * vec_largest(mover->query.sweep.half) + mover_skin(mover);
    spread_fan(mover, lines);
    for (int round = 0; !best && round < LENGTH_ROUNDS; round++) {
        length *= LENGTH_FACTOR;
        for (int i = 0; i < FAN_LINES; i++)
            if (clears_along(&mover->query, walls, mover->at.position, lines[i], &length))
                best = &lines[i];
    }
    if (!best &&
        !clears_along(&mover->query, walls, mover->at.position, *(best = &lines[FAN_LINES]), &length))
        return false;
    mover->at.position = vec_along(mover->at.position, *best, length);
    return true;
}

EscapeStatus escape(Mover *mover)
{
    Walls walls;
    Vec nearest = mover->at.position;
    bool in_solid = find_walls(mover, &walls);
    bool in_crowd = !in_solid || query_contents(&mover->query, nearest) & CAROM_BODY;
    EscapeStatus status = depenetrate(&mover->query, in_crowd ? CROWD_TRIES : DEPENETRATE_TRIES, &nearest);
    if (status == ESCAPE_NO_MEMORY)
        return status;
    if (status == ESCAPE_FOUND && vec_equal(reach_of(&walls, mover->at.position, nearest), nearest)) {
        mover->at.position = nearest;
        return ESCAPE_FOUND;
    }
    return fan_out(mover, &walls) ? ESCAPE_FOUND : ESCAPE_NONE;
}
