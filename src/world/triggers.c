#include "world/triggers.h"

#include "world/query.h"
#include "world/schedule.h"

#include <stdlib.h>

/* A leg, with the body's rotation at its two ends. Only a trigger's turn is swept. */
typedef struct {
    Pose from, to;
    double first, last;
} Stage;

static bool is_visitor(const Body *body)
{
    return body->layer != LAYER_TRIGGERS && body->layer != LAYER_NONE && !(body->flags & CAROM_STATIC) &&
           (!body->shape || shape_can_be_traced(body->shape));
}

static bool is_overlapping(const carom_world *world, const TriggerOverlap *overlap)
{
    return world_body(world, overlap->visitor.body)->visits && overlap_set_find(&world->overlaps, overlap);
}

static bool announce(carom_world *world, int kind, const TriggerOverlap *overlap, double fraction)
{
    return schedule_contact(world, kind, overlap->trigger, overlap->visitor,
                            &(carom_hit){.fraction = fraction});
}

static bool begin_overlap(carom_world *world, TriggerOverlap overlap, double fraction)
{
    if (!overlap_set_reserve(&world->overlaps, 1) || !announce(world, CAROM_ENTER, &overlap, fraction) ||
        !announce(world, CAROM_TOUCH, &overlap, fraction))
        return false;
    overlap.touched = true;
    overlap_set_add(&world->overlaps, overlap);
    world_body(world, overlap.visitor.body)->visits++;
    world_body(world, overlap.trigger.body)->visitors++;
    return true;
}

/* A visitor that sweeps out has been in the trigger this tick, so it is touched first. */
static bool end_overlap(carom_world *world, uint32_t node, double fraction, bool swept)
{
    TriggerOverlap overlap = world->overlaps.items[node].overlap;
    overlap_set_remove(&world->overlaps, node);
    world_body(world, overlap.visitor.body)->visits--;
    world_body(world, overlap.trigger.body)->visitors--;
    return (overlap.touched || !swept || announce(world, CAROM_TOUCH, &overlap, fraction)) &&
           announce(world, CAROM_LEAVE, &overlap, fraction);
}

static bool note_crossing(carom_world *world, const TriggerOverlap *overlap, const Stage *stage, double time,
                          bool entering)
{
    double fraction = stage->first + (stage->last - stage->first) * clamp(time, 0, 1);
    return ARRAY_PUSH(world->crossings, (Crossing){*overlap, fraction, world->crossings.count, entering});
}

/* The tolerance decides whether a visitor is inside, but must not show in the times that are reported. This
 * finds the same span again with next to none. */
static SolidSpan exact_span(Query exact, SolidSpan span)
{
    exact.sweep.tolerance = lesser(exact.sweep.tolerance, exact.sweep.noise / 1024);
    exact.sweep.after = 0;
    for (SolidSpan around; query_next_span(&exact, false, &around);)
        if (around.leave >= span.enter)
            return around;
    return span;
}

static bool note_spans(carom_world *world, Query *query, const TriggerOverlap *overlap, const Stage *stage,
                       bool inside)
{
    bool noted = true;
    double clear = 0;
    bool turning = !pose_same_rotation(&stage->from, &stage->to);
    for (SolidSpan span; query_next_span(query, false, &span);) {
        bool enters = span.enter >= 0, leaves = span.leave <= 1;
        /* A visitor does not turn with the trigger, so a stage may begin a little way into it or out of it.
         */
        if (turning && !inside && !enters && leaves)
            continue;
        enters &= !(turning && inside);
        SolidSpan exact = enters || leaves ? exact_span(*query, span) : span;
        if (inside && enters)
            noted &= note_crossing(world, overlap, stage, 0, false);
        if (!inside || enters)
            noted &= note_crossing(world, overlap, stage, greater(exact.enter, clear), true);
        if (!leaves)
            return noted;
        clear = exact.leave;
        noted &= note_crossing(world, overlap, stage, clear, false);
        inside = false;
    }
    return noted && (!inside || note_crossing(world, overlap, stage, 0, false));
}

/* A moving trigger is held at the end of its stage while the visitor sweeps the other way. */
static bool note_pair(carom_world *world, carom_body trigger, carom_body visitor, const Stage *stage,
                      bool trigger_moved)
{
    const Body *host = world_body(world, trigger), *guest = world_body(world, visitor);
    TriggerOverlap overlap = {world_reference(world, visitor), world_reference(world, trigger), false};
    bool inside = is_overlapping(world, &overlap);
    if (host->layer != LAYER_TRIGGERS || !is_visitor(guest) || bodies_related(host, guest))
        return !inside || note_crossing(world, &overlap, stage, 0, false);
    Instance instance;
    body_instance(world, trigger, trigger_moved ? &stage->to : &host->pose, &instance);
    Query query;
    query_begin(&query, world, visitor, guest->shape, CAROM_ALL, NULL);
    query.only = &instance;
    if (trigger_moved) {
        Vec middle = vec_add(guest->pose.position, query.offset);
        Vec carried = vec_sub(pose_carry(middle, &stage->from, &stage->to), middle);
        query_aim(&query, vec_add(guest->pose.position, carried), guest->pose.position);
    } else {
        query_aim(&query, stage->from.position, stage->to.position);
    }
    return note_spans(world, &query, &overlap, stage, inside);
}

static int compare_bodies(const void *a, const void *b)
{
    return *(const carom_body *)a - *(const carom_body *)b;
}

/* Notes the body's crossings in one role, with all that is near its stage or was with it before. */
static bool note_role(carom_world *world, carom_body slot, const Stage *stage, bool as_trigger)
{
    const Body *body = world_body(world, slot);
    BodyList *partners = &world->partners;
    bool noted = true;
    partners->count = 0;
    if (as_trigger ? body->layer == LAYER_TRIGGERS : is_visitor(body)) {
        Bounds swept =
            bounds_join(body_bounds(world, body, &stage->from), body_bounds(world, body, &stage->to));
        unsigned layers = as_trigger ? 1U << LAYER_SOLIDS | 1U << LAYER_GHOSTS : 1U << LAYER_TRIGGERS;
        noted = bodies_near(world, swept, layers, partners);
    }
    uint32_t left = as_trigger ? body->visitors : body->visits;
    OverlapOrder order = as_trigger ? BY_TRIGGER : BY_VISITOR;
    for (uint32_t node = left ? overlap_set_first(&world->overlaps, order, body->id) : 0; left; left--) {
        const TriggerOverlap *overlap = &world->overlaps.items[node].overlap;
        noted &= ARRAY_PUSH(*partners, as_trigger ? overlap->visitor.body : overlap->trigger.body);
        node = overlap_set_next(&world->overlaps, order, node);
    }
    if (partners->count > 1)
        qsort(partners->items, partners->count, sizeof *partners->items, compare_bodies);
    for (size_t i = 0; noted && i < partners->count; i++) {
        carom_body other = partners->items[i];
        if (i == 0 || other != partners->items[i - 1])
            noted = note_pair(world, as_trigger ? slot : other, as_trigger ? other : slot, stage, as_trigger);
    }
    return noted;
}

static int compare_crossings(const void *first, const void *second)
{
    const Crossing *a = first, *b = second;
    if (a->fraction != b->fraction)
        return a->fraction < b->fraction ? -1 : 1;
    int by_overlap = overlap_compare(&a->overlap, &b->overlap, BY_VISITOR);
    return by_overlap ? by_overlap : (a->order > b->order) - (a->order < b->order);
}

static bool follow(carom_world *world, carom_body slot, const Stage *stage, bool swept)
{
    const Body *body = world_body(world, slot);
    world->crossings.count = 0;
    if ((body->visits || world->layers[LAYER_TRIGGERS].bvh.contents) && !note_role(world, slot, stage, false))
        return false;
    if ((body->visitors || body->layer == LAYER_TRIGGERS) && !note_role(world, slot, stage, true))
        return false;
    if (world->crossings.count > 1)
        qsort(world->crossings.items, world->crossings.count, sizeof(Crossing), compare_crossings);
    for (size_t i = 0; i < world->crossings.count; i++) {
        const Crossing *crossing = &world->crossings.items[i];
        if (crossing->entering ? !begin_overlap(world, crossing->overlap, crossing->fraction)
                               : !end_overlap(world, overlap_set_find(&world->overlaps, &crossing->overlap),
                                              crossing->fraction, swept))
            return false;
    }
    return true;
}

bool triggers_follow(carom_world *world, carom_body slot, Leg leg)
{
    Quat rotation = world_body(world, slot)->pose.rotation;
    return follow(world, slot, &(Stage){{leg.from, rotation}, {leg.to, rotation}, leg.first, leg.last}, true);
}

bool triggers_follow_from(carom_world *world, carom_body slot, const Pose *origin)
{
    const Body *body = world_body(world, slot);
    if (body->layer != LAYER_TRIGGERS || !shape_can_turn(body->shape) ||
        pose_same_rotation(origin, &body->pose))
        return triggers_follow(world, slot, (Leg){origin->position, body->pose.position, 0, 1});
    Vec displacement = vec_sub(body->pose.position, origin->position);
    Quat turn = pose_turn(origin, &body->pose);
    Stage stage = {.to = *origin};
    bool followed = true;
    for (int step = 1, steps = pose_steps(turn); followed && step <= steps; step++) {
        double share = (double)step / steps;
        stage = (Stage){stage.to, step == steps ? body->pose : pose_along(origin, displacement, turn, share),
                        stage.last, share};
        followed = follow(world, slot, &stage, true);
    }
    return followed;
}

/* Where a pose that is fixed to a body ends up. */
static Pose carried_pose(const Pose *pose, const Pose *from, const Pose *to)
{
    Quat turn = pose_turn(from, to);
    return (Pose){pose_carry(pose->position, from, to),
                  quat_is_identity(turn) ? pose->rotation : quat_unit(quat_multiply(turn, pose->rotation))};
}

bool triggers_follow_swing(carom_world *world, carom_body slot, const Pose *from, const Pose *to)
{
    const Body *body = world_body(world, slot);
    if (!body->visits && !body->visitors && !world->layers[LAYER_TRIGGERS].bvh.contents)
        return true;
    bool turns = body->layer == LAYER_TRIGGERS && shape_can_turn(body->shape), followed = true;
    Vec displacement = vec_sub(to->position, from->position);
    Quat turn = pose_turn(from, to);
    Stage stage = {.to = carried_pose(&body->pose, to, from)};
    for (int step = 1, steps = pose_steps(turn); followed && step <= steps; step++) {
        double share = (double)step / steps;
        Pose pivot = pose_along(from, displacement, turn, share);
        stage = (Stage){stage.to, step == steps ? body->pose : carried_pose(&body->pose, to, &pivot),
                        stage.last, share};
        if (!turns)
            stage.from.rotation = stage.to.rotation = body->pose.rotation;
        followed = follow(world, slot, &stage, true);
    }
    return followed;
}

bool triggers_recheck(carom_world *world, carom_body slot)
{
    const Pose *pose = &world_body(world, slot)->pose;
    return follow(world, slot, &(Stage){*pose, *pose, 1, 1}, false);
}

bool triggers_forget(carom_world *world, carom_body slot)
{
    const Body *body = world_body(world, slot);
    bool announced = true;
    const OverlapSet *set = &world->overlaps;
    while (body->visits)
        announced &= end_overlap(world, overlap_set_first(set, BY_VISITOR, body->id), 1, false);
    /* A trigger's visitors leave from the last to the first. */
    while (body->visitors) {
        uint32_t beyond = overlap_set_first(set, BY_TRIGGER, body->id + 1);
        announced &= end_overlap(world, set->items[beyond].links[BY_TRIGGER].previous, 1, false);
    }
    return announced;
}

bool triggers_touch(carom_world *world, carom_body visitor)
{
    const OverlapSet *set = &world->overlaps;
    int64_t id = visitor == NO_BODY ? 0 : world_body(world, visitor)->id;
    for (uint32_t node = overlap_set_first(set, BY_VISITOR, id); node;
         node = overlap_set_next(set, BY_VISITOR, node)) {
        TriggerOverlap *overlap = &set->items[node].overlap;
        if (id && overlap->visitor.id != id)
            break;
        if (!overlap->touched && world_body(world, overlap->trigger.body)->flags & CAROM_TOUCHES &&
            !announce(world, CAROM_TOUCH, overlap, 1))
            return false;
        overlap->touched = false;
    }
    return true;
}
