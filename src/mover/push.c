/* A push is made for real, and undone if it fails; triggers hear of it only at the end.
 *
 * In each step the pusher moves and its riders follow, stopped by walls alone. Then each body that has moved
 * shoves what it clashes with, until there is no clash left. A clash is found by sweeping the other body
 * through their relative motion, so speed and thinness hide nothing.
 *
 * A body's children are held as riders that nothing stops. They shove as it does, and give way to nothing. */
#include "mover/push.h"

#include "world/attachment.h"
#include "world/query.h"
#include "mover/depenetrate.h"
#include "mover/mover.h"

#include <stdlib.h>

enum {
    ROUND_LIMIT = 16,    /* of shoving; a clash that is left then blocks the push */
    BUMP_LIMIT = 4,      /* walls that one shove slides along */
    BACK_OUT_TRIES = 64, /* of the search for a way out of a turning shover */
    BACK_OUT_FACTOR = 4, /* how much farther than a wall has swung in, a corner may send a body */
    UNSHOVED = 1 << 20,  /* more links than any chain of shoves has */
    ALL_LAYERS = 1 << LAYER_SOLIDS | 1 << LAYER_TRIGGERS | 1 << LAYER_GHOSTS
};

/* A squeezed body gives up all of its skin but this share, so that a gap that it just fits does not block. */
static const double TIGHT_SHARE = 0x1p-10;

/* A wall may make a shove this many times as long by deflecting it, as a ramp does. Past that it wedges. */
static const double DETOUR_LIMIT = 3;

/* A body, by id, and its place in the list of the pushed. */
typedef struct {
    Reference of;
    size_t place;
} Entry;

typedef ARRAY(Entry) EntryList;

typedef struct {
    carom_world *world;
    PushedList *pushed; /* the pusher is first */
    EntryList by_id, near;
    BodyList found, ignored;
    double reach;
    Vec belt; /* of one step */
    carom_body blocker;
    bool complete; /* no allocation has failed */
} Job;

static Body *body_at(const Job *job, size_t place)
{
    return world_body(job->world, job->pushed->items[place].body);
}

static void relocate(Job *job, size_t place, Pose pose)
{
    if (!pose_equal(&body_at(job, place)->pose, &pose))
        job->complete &= body_relocate(job->world, job->pushed->items[place].body, pose);
}

static size_t rank_of(const Job *job, int64_t id)
{
    size_t low = 0, high = job->by_id.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (job->by_id.items[middle].of.id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* NULL if the push has not taken hold of the body. */
static const Entry *entry_of(const Job *job, const Body *body)
{
    size_t rank = rank_of(job, body->id);
    return rank < job->by_id.count && job->by_id.items[rank].of.id == body->id ? &job->by_id.items[rank]
                                                                               : NULL;
}

static bool hold(Job *job, carom_body slot)
{
    const Body *body = world_body(job->world, slot);
    size_t place = job->pushed->count, rank = rank_of(job, body->id);
    Entry entry = {{body->id, slot}, place};
    Pushed pushed = {
        .body = slot, .origin = body->pose, .start = body->pose, .anchor = place, .links = UNSHOVED};
    if (!ARRAY_RESERVE(*job->pushed, place + 1) || !ARRAY_PUSH(job->by_id, entry) ||
        !ARRAY_PUSH(*job->pushed, pushed))
        return job->complete = false;
    for (size_t i = job->by_id.count - 1; i > rank; i--)
        job->by_id.items[i] = job->by_id.items[i - 1];
    job->by_id.items[rank] = entry;
    return true;
}

static int compare_entries(const void *first, const void *second)
{
    const Entry *a = first, *b = second;
    return (a->of.id > b->of.id) - (a->of.id < b->of.id);
}

/* Lists, by id, exactly the bodies whose bounds meet the region. */
static void list_near(Job *job, Bounds region, EntryList *list)
{
    job->found.count = list->count = 0;
    job->complete &= bodies_near(job->world, region, ALL_LAYERS, &job->found);
    for (size_t i = 0; i < job->found.count; i++) {
        const Body *body = world_body(job->world, job->found.items[i]);
        if (bounds_meet(region, body_bounds(job->world, body, &body->pose)))
            job->complete &= ARRAY_PUSH(*list, (Entry){{body->id, job->found.items[i]}, 0});
    }
    if (list->count > 1)
        qsort(list->items, list->count, sizeof *list->items, compare_entries);
}

static void hold_children(Job *job, size_t place)
{
    carom_body child = family_joint(job->world, job->pushed->items[place].body)->first_child;
    for (; child != NO_BODY && hold(job, child); child = family_joint(job->world, child)->next)
        job->pushed->items[job->pushed->count - 1].anchor = job->pushed->items[place].anchor;
}

/* Only its parent moves an attached body, and a pusher never moves what it hangs from. */
static bool is_fixed(const Job *job, const Body *body)
{
    return body->family && (body_is_attached(body) || family_shared(body, body_at(job, 0)));
}

/* Takes hold of a body, of its children and riders, and of theirs. */
static bool hold_stack(Job *job, carom_body slot)
{
    size_t place = job->pushed->count;
    for (hold(job, slot); job->complete && place < job->pushed->count; place++) {
        const Body *carrier = body_at(job, place);
        job->pushed->items[place].first_rider = job->pushed->count;
        if (carrier->family)
            hold_children(job, place);
        if (body_contents(carrier)) {
            Bounds bounds = body_bounds(job->world, carrier, &carrier->pose);
            list_near(job, bounds_grow(bounds, vec_all(job->reach)), &job->near);
            for (size_t i = 0; i < job->near.count; i++) {
                const Body *rider = world_body(job->world, job->near.items[i].of.body);
                if (rider->ground == carrier->id && !entry_of(job, rider) && !is_fixed(job, rider))
                    hold(job, job->near.items[i].of.body);
            }
        }
        job->pushed->items[place].last_rider = job->pushed->count;
    }
    return job->complete;
}

static bool is_model(const Body *body)
{
    return body->shape && !shape_can_be_traced(body->shape);
}

/* The pusher, a model that rides it, and what is attached to those, go through walls and give way to nothing.
 */
static bool is_firm(const Job *job, size_t place)
{
    size_t anchor = job->pushed->items[place].anchor;
    return anchor == 0 || is_model(body_at(job, anchor));
}

/* A point or a trigger that neither updates nor stands on anything only marks a place. */
static bool is_marker(const Body *body)
{
    return (!body->shape || body->layer == LAYER_TRIGGERS) && !(body->flags & CAROM_UPDATES) && !body->ground;
}

/* A solid is a wall to all but the firm. */
static bool yields(const Job *job, const Body *body, size_t to)
{
    const Body *shover = body_at(job, to);
    const Entry *entry = entry_of(job, body);
    if (!(body->mask & body_contents(shover)) || bodies_related(body, shover) || is_fixed(job, body))
        return false;
    if (entry)
        return !is_firm(job, entry->place) && !job->pushed->items[entry->place].buried;
    return !(body->flags & CAROM_STATIC) && !is_model(body) && !is_marker(body) &&
           (is_firm(job, to) || !(body_contents(body) & CAROM_SOLID));
}

/* A query that meets only walls: neither what is held, nor what this body can shove. */
static void begin_wall_query(Job *job, size_t place, double reach, carom_filter *filter, Query *query)
{
    carom_world *world = job->world;
    const Body *body = body_at(job, place);
    job->found.count = job->ignored.count = 0;
    Bounds region = bounds_grow(body_bounds(world, body, &body->pose), vec_all(reach));
    job->complete &= bodies_near(world, region, 1U << LAYER_SOLIDS | 1U << LAYER_TRIGGERS, &job->found) &&
                     ARRAY_PUSH(job->ignored, job->pushed->items[0].body);
    for (size_t i = 0; i < job->found.count; i++) {
        const Body *other = world_body(world, job->found.items[i]);
        if (entry_of(job, other) || yields(job, other, place))
            job->complete &= ARRAY_PUSH(job->ignored, job->found.items[i]);
    }
    filter->ignore = job->ignored.items;
    filter->ignore_count = (uint32_t)job->ignored.count;
    query_begin(query, world, job->pushed->items[place].body, body->shape, body->mask, filter);
    query->skips_one_way = true;
    query->sweep.skin *= TIGHT_SHARE;
}

/* What is left of a move, along a wall. It keeps its progress along `away`, the normal of what shoves. */
static Vec deflect(Vec rest, Vec wall, Vec away)
{
    Vec along = vec_along(rest, wall, -vec_dot(rest, wall));
    double wanted = vec_dot(rest, away), kept = vec_dot(along, away);
    if (wanted <= 0)
        return along;
    return kept * DETOUR_LIMIT > wanted ? vec_scale(along, wanted / kept) : vec_all(0);
}

/* Moves a body as near to a position as the walls let it. */
static void travel(Job *job, size_t place, Vec to, Vec away)
{
    Pose pose = body_at(job, place)->pose;
    double length = vec_length(vec_sub(to, pose.position)), allowance = length * DETOUR_LIMIT * 2;
    carom_filter filter = {0};
    Query query;
    begin_wall_query(job, place, allowance, &filter, &query);
    for (int bump = 0; bump < BUMP_LIMIT && length > 0 && length <= allowance; bump++) {
        carom_hit hit;
        query_trace(&query, pose.position, to, &hit);
        allowance -= length * hit.fraction;
        pose.position = hit.position;
        job->pushed->items[place].buried |= hit.all_solid;
        job->pushed->items[place].pinned |= hit.hit;
        if (!hit.hit || hit.all_solid)
            break;
        Vec rest = deflect(vec_sub(to, hit.position), hit.normal, away);
        to = vec_add(hit.position, rest);
        length = vec_length(rest);
    }
    relocate(job, place, pose);
}

/* A rider stays upright: it takes only the part of a turn that is about `up`, and only if it has room. */
static void twist(Job *job, size_t place, Quat turn)
{
    Vec axis = vec_mul(vec(turn.x, turn.y, turn.z), vec_axis(job->world->up, 1));
    if (vec_equal(axis, vec_all(0)))
        return;
    Pose pose = body_at(job, place)->pose;
    pose.rotation = quat_unit(quat_multiply((Quat){axis.x, axis.y, axis.z, turn.w}, pose.rotation));
    carom_filter filter = {.rotated = true, .rotation = pose.rotation};
    Query query;
    Bounds bounds = body_bounds(job->world, body_at(job, place), &pose);
    begin_wall_query(job, place, vec_largest(bounds_half(bounds)), &filter, &query);
    if (!query_contents(&query, pose.position))
        relocate(job, place, pose);
}

/* The point that stays put on a carrier that tilts. */
static Vec foot_of(const carom_world *world, const Body *body)
{
    Vec below = vec_sub(body_bounds(world, body, &body->pose).low, body->pose.position);
    return vec_add(body->pose.position, vec_mul(below, vec_axis(world->up, 1)));
}

static void carry(Job *job, size_t rider, const Pose *from, const Pose *to)
{
    Pose before = job->pushed->items[rider].before = body_at(job, rider)->pose;
    const Pushed *pushed = &job->pushed->items[rider];
    if (pushed->anchor != rider) {
        bool stays =
            pose_equal(&job->pushed->items[pushed->anchor].origin, &body_at(job, pushed->anchor)->pose);
        relocate(job, rider, stays ? pushed->origin : attachment_pose(job->world, pushed->body));
        return;
    }
    Quat turn = pose_turn(from, to);
    if (is_firm(job, rider)) {
        Quat rotation =
            quat_is_identity(turn) ? before.rotation : quat_unit(quat_multiply(turn, before.rotation));
        relocate(job, rider, (Pose){pose_carry(before.position, from, to), rotation});
        return;
    }
    Vec foot = foot_of(job->world, body_at(job, rider));
    travel(job, rider, vec_add(before.position, vec_sub(pose_carry(foot, from, to), foot)), vec_all(0));
    twist(job, rider, turn);
}

/* Takes a stack along with a body that has moved from a pose. Each storey is one run of the list. */
static void carry_riders(Job *job, size_t place, Pose from)
{
    Pushed *pushed = job->pushed->items;
    pushed[place].before = from;
    for (size_t first = place, last = place + 1; first < last;) {
        for (size_t carrier = first; carrier < last; carrier++)
            for (size_t rider = pushed[carrier].first_rider; rider < pushed[carrier].last_rider; rider++)
                carry(job, rider, &pushed[carrier].before, &body_at(job, carrier)->pose);
        first = pushed[first].first_rider;
        last = pushed[last - 1].last_rider;
    }
}

/* A body that has kept its place on a turning shover can still be inside it, since it has not turned with it.
 * This finds a free position within a distance. */
static bool back_out(Job *job, Query *query, Vec *position, double distance)
{
    Vec nearest = *position;
    EscapeStatus status = depenetrate(query, BACK_OUT_TRIES, &nearest);
    job->complete &= status != ESCAPE_NO_MEMORY;
    Vec way = vec_sub(nearest, *position);
    if (status != ESCAPE_FOUND || vec_length(way) > BACK_OUT_FACTOR * distance)
        return false;
    Vec clear = vec_along(nearest, vec_unit(way), job->world->skin);
    *position = query_contents(query, clear) ? nearest : clear;
    return true;
}

static bool was_inside(const Job *job, const Pushed *shover, carom_body slot, const Pose *start)
{
    const Body *body = world_body(job->world, slot);
    Instance instance;
    Query query;
    carom_filter filter = {.rotated = true, .rotation = start->rotation};
    body_instance(job->world, shover->body, &shover->start, &instance);
    query_begin(&query, job->world, slot, body->shape, body->mask, &filter);
    query.only = &instance;
    return query_contents(&query, start->position) != 0;
}

/* A trace that starts free, for a query that meets `only` one body. A miss leaves `hit` as it was. */
static bool strikes(Query *query, Vec from, Vec to, double skin, carom_hit *hit)
{
    query->sweep.skin = skin;
    query_aim(query, from, to);
    query_collect(query);
    if (query->collector.kind < CONTACT_GAP)
        return false;
    query_report(query, &query->collector.first, 0, hit);
    return true;
}

/* Whether a body has gone into a shover, or through it, in this step. If so, `escape` says where it belongs.
 * One that began the step inside is let be, or it would block the pusher for ever. */
static bool clashes(Job *job, size_t place, carom_body slot, carom_hit *escape)
{
    const Pushed *shover = &job->pushed->items[place];
    const Body *body = world_body(job->world, slot);
    const Entry *entry = entry_of(job, body);
    const Pose *start = entry ? &job->pushed->items[entry->place].start : &body->pose;
    const Pose *now = &body_at(job, place)->pose;
    Vec from = pose_carry(start->position, &shover->start, now), to = body->pose.position;
    Instance instance;
    Query query;
    body_instance(job->world, shover->body, now, &instance);
    query_begin(&query, job->world, slot, body->shape, body->mask, NULL);
    query.only = &instance;
    if (query_contents(&query, from)) {
        Quat turn = pose_turn(&shover->start, now);
        double swing = 4 * vec_length(vec(turn.x, turn.y, turn.z)) *
                       (vec_length(query.sweep.half) + vec_length(query.offset));
        *escape = (carom_hit){.position = to};
        if (was_inside(job, shover, slot, start))
            return false;
        if (!back_out(job, &query, &from, swing + job->world->skin))
            return query_contents(&query, to) != 0;
    }
    if (!strikes(&query, from, to, job->world->skin * TIGHT_SHARE, escape) ||
        vec_dot(vec_sub(escape->position, to), escape->normal) <= 4 * query.sweep.noise)
        return false;
    if (body_at(job, place)->is_one_way && !mover_meets_one_way(body_at(job, place), escape->normal))
        return false;
    strikes(&query, from, to, job->world->skin, escape);
    return true;
}

/* A first shove takes the body along. A later one goes straight out, so as not to undo those before it. */
static void shove(Job *job, size_t place, const carom_hit *escape, size_t links)
{
    Pose before = body_at(job, place)->pose;
    Vec to = escape->position;
    if (job->pushed->items[place].links != UNSHOVED)
        to =
            vec_along(before.position, escape->normal, vec_dot(vec_sub(to, before.position), escape->normal));
    job->pushed->items[place].links = links;
    travel(job, place, to, escape->normal);
    carry_riders(job, place, before);
}

/* Of two that clash, the one that a wall has stopped stands: a rider that is scraped off holds up the one
 * behind it, not the train. Otherwise the one stands that the pusher's force reaches first. */
static bool stands_against(const Pushed *a, const Pushed *b)
{
    return a->pinned != b->pinned ? a->pinned : a->links < b->links;
}

static void part(Job *job, size_t shover, carom_body slot, carom_hit *escape)
{
    const Body *body = world_body(job->world, slot);
    if (!entry_of(job, body) && !hold_stack(job, slot))
        return;
    size_t place = entry_of(job, body)->place;
    Pushed *first = &job->pushed->items[shover], *second = &job->pushed->items[place];
    if (is_firm(job, shover) || job->blocker == NO_BODY)
        job->blocker = slot;
    if (stands_against(second, first) && yields(job, body_at(job, shover), place) &&
        clashes(job, place, first->body, escape)) {
        first->pinned |= second->pinned;
        shove(job, shover, escape, second->links + 1);
    } else {
        shove(job, place, escape, is_firm(job, shover) ? 1 : first->links + 1);
    }
}

/* True if the body clashed with nothing. It is not enough to look where it has been: another may have been
 * moved through it, though no farther than `margin`. */
static bool clear_way(Job *job, size_t place, double margin, EntryList *near)
{
    const Body *shover = body_at(job, place);
    if (!body_contents(shover))
        return true;
    Bounds swept = bounds_join(body_bounds(job->world, shover, &job->pushed->items[place].start),
                               body_bounds(job->world, shover, &shover->pose));
    list_near(job, bounds_grow(swept, vec_all(margin + job->world->skin)), near);
    bool clear = true;
    for (size_t i = 0; job->complete && i < near->count; i++) {
        carom_body slot = near->items[i].of.body;
        carom_hit escape;
        if (yields(job, world_body(job->world, slot), place) && clashes(job, place, slot, &escape)) {
            part(job, place, slot, &escape);
            clear = false;
        }
    }
    return clear;
}

static double farthest_move(const Job *job)
{
    double farthest = 0;
    for (size_t place = 1; place < job->pushed->count; place++) {
        Vec moved = vec_sub(body_at(job, place)->pose.position, job->pushed->items[place].start.position);
        farthest = greater(farthest, vec_largest(vec_abs(moved)));
    }
    return farthest;
}

static bool take_step(Job *job, Pose pose)
{
    for (size_t place = 0; place < job->pushed->count; place++) {
        job->pushed->items[place].start = body_at(job, place)->pose;
        job->pushed->items[place].pinned = false;
        job->pushed->items[place].links = UNSHOVED;
    }
    relocate(job, 0, pose);
    Pose from = job->pushed->items[0].start;
    from.position = vec_sub(from.position, job->belt);
    carry_riders(job, 0, from);
    EntryList near = {0};
    bool clear = false;
    for (int round = 0; !clear && round < ROUND_LIMIT; round++) {
        double margin = farthest_move(job);
        clear = true;
        for (size_t place = 0; place < job->pushed->count; place++)
            clear &= clear_way(job, place, margin, &near);
    }
    ARRAY_FREE(near);
    return clear && job->complete;
}

static bool take_steps(Job *job, const Push *push)
{
    Pose origin = job->pushed->items[0].origin;
    int steps = pose_steps(push->turn);
    job->belt = vec_scale(push->belt, 1.0 / steps);
    for (int step = 1; step <= steps; step++)
        if (!take_step(job, pose_along(&origin, push->displacement, push->turn, (double)step / steps)))
            return false;
    return true;
}

static void tell_triggers(Job *job)
{
    for (size_t place = 0; place < job->pushed->count; place++) {
        const Pushed *pushed = &job->pushed->items[place];
        const Pose *pose = &body_at(job, place)->pose;
        if (pose_equal(&pushed->origin, pose))
            continue;
        const Pose *from = &job->pushed->items[pushed->anchor].origin,
                   *to = &body_at(job, pushed->anchor)->pose;
        job->complete &= pushed->anchor == place ? triggers_follow_from(job->world, pushed->body, from)
                                                 : triggers_follow_swing(job->world, pushed->body, from, to);
    }
}

bool body_push(carom_world *world, carom_body pusher, Push push, PushedList *pushed, carom_body *blocker)
{
    Job job = {.world = world, .pushed = pushed, .reach = push.reach, .blocker = NO_BODY, .complete = true};
    if (hold_stack(&job, pusher) && take_steps(&job, &push)) {
        job.blocker = NO_BODY;
        attachment_note_move(world, pusher, &pushed->items[0].origin);
        tell_triggers(&job);
    } else {
        for (size_t place = 0; place < pushed->count; place++)
            relocate(&job, place, pushed->items[place].origin);
        pushed->count = 0;
    }
    *blocker = job.blocker;
    ARRAY_FREE(job.by_id);
    ARRAY_FREE(job.near);
    ARRAY_FREE(job.found);
    ARRAY_FREE(job.ignored);
    return job.complete;
}
