#include "world/checkpoint.h"

#include "world/body.h"
#include "world/pose_history.h"
#include "world/waiting.h"

#define QUEUES(each) each(joints) each(timers) each(runners) each(woken) each(overlaps) each(waiting)

/* The id of a free slot that a saved body is about to take. */
enum { CLAIMED = -1 };

typedef ARRAY(void *) PoseHistories;

static void release(Body *body)
{
    carom_shape_release(body->shape);
    memory_free(body->poses);
}

/* `poses` is where the copy keeps its pose history, if the original has one. */
INLINE void copy_body(const carom_world *world, Body *to, const Body *from, PoseHistory *poses)
{
    if (to->shape != from->shape) {
        shape_retain(from->shape);
        carom_shape_release(to->shape);
    }
    *to = *from;
    if (from->poses) {
        to->poses = memcpy(poses, from->poses, pose_history_size(world));
    } else if (poses) {
        memory_free(poses);
    }
}

bool saved_bodies_resize(SavedBodies *saved, size_t count)
{
    if (!ARRAY_RESERVE(*saved, count))
        return false;
    while (saved->count > count)
        release(&saved->items[--saved->count].body);
    while (saved->count < count)
        saved->items[saved->count++] = (SavedBody){0};
    return true;
}

bool saved_bodies_fill(SavedBodies *saved, const carom_world *world)
{
    for (size_t i = 0; i < saved->count; i++) {
        SavedBody *copy = &saved->items[i];
        const Body *body = world_body(world, copy->slot);
        if (body->poses && !copy->body.poses) {
            copy->body.poses = pose_history_create(world);
            if (!copy->body.poses)
                return false;
        }
        copy_body(world, &copy->body, body, copy->body.poses);
        copy->entry = body->layer < LAYER_GHOSTS
                          ? dynamic_tree_entry(&world->layers[body->layer], (uint32_t)copy->slot)
                          : BVH_ENTRY_UNUSED;
    }
    return true;
}

void saved_bodies_free(SavedBodies *saved)
{
    saved_bodies_resize(saved, 0);
    ARRAY_FREE(*saved);
}

static bool reserve_queues(carom_world *to, const carom_world *from)
{
    bool reserved = true;
#define RESERVE(queue) reserved = reserved && ARRAY_RESERVE(to->queue, from->queue.count);
    QUEUES(RESERVE)
    return reserved;
}

static void copy_items(void *to, const void *from, size_t bytes)
{
    if (bytes)
        memcpy(to, from, bytes);
}

static void copy_queues(carom_world *to, const carom_world *from)
{
#define COPY(queue)                      \
    to->queue.count = from->queue.count; \
    copy_items(to->queue.items, from->queue.items, from->queue.count * sizeof *from->queue.items);
    QUEUES(COPY)
    waiting_forget_index(to);
    to->tick = from->tick;
}

bool checkpoint_save_queues(carom_world *saved, const carom_world *world)
{
    if (!reserve_queues(saved, world))
        return false;
    copy_queues(saved, world);
    return true;
}

static bool add_spare(const carom_world *world, PoseHistories *spares)
{
    PoseHistory *spare = ARRAY_RESERVE(*spares, spares->count + 1) ? pose_history_create(world) : NULL;
    return spare && ARRAY_PUSH(*spares, spare);
}

/* Only a world that keeps history has pose histories. */
static bool reserve_histories(const carom_world *world, const SavedBodies *saved, PoseHistories *spares)
{
    for (size_t i = 0; world->history && i < saved->count; i++) {
        const SavedBody *copy = &saved->items[i];
        if (copy->body.poses && !world_body(world, copy->slot)->poses && !add_spare(world, spares))
            return false;
    }
    return true;
}

/* Allocates all that putting the bodies back can need. There is room among the woken for every body, since
 * the caller sends the flags again if a class has changed. */
static bool reserve_bodies(carom_world *world, const SavedGroups *groups, size_t woken, PoseHistories *spares)
{
    size_t count = 0;
    for (size_t i = 0; i < groups->count; i++) {
        count += groups->items[i]->count;
        if (!reserve_histories(world, groups->items[i], spares))
            return false;
    }
    return ARRAY_RESERVE(world->stale_ghosts, world->stale_ghosts.count + count) &&
           ARRAY_RESERVE(world->woken, woken + count) &&
           dynamic_tree_reserve(&world->layers[LAYER_SOLIDS], count, world->bodies.count) &&
           dynamic_tree_reserve(&world->layers[LAYER_TRIGGERS], count, world->bodies.count);
}

/* An idle body is not always put back, but it may be one side of an overlap that is. */
static void count_overlaps(carom_world *world, uint32_t step)
{
    const OverlapSet *set = &world->overlaps;
    for (uint32_t node = overlap_set_first(set, BY_VISITOR, 0); node;
         node = overlap_set_next(set, BY_VISITOR, node)) {
        world_body(world, set->items[node].overlap.visitor.body)->visits += step;
        world_body(world, set->items[node].overlap.trigger.body)->visitors += step;
    }
}

/* The slot keeps its pose history's memory if a saved body is to take it over. */
static void vacate(carom_world *world, carom_body slot)
{
    body_unlink(world, slot);
    Body *body = world_body(world, slot);
    carom_shape_release(body->shape);
    *body =
        (Body){.timer = world->first_free, .layer = LAYER_NONE, .stale = body->stale, .poses = body->poses};
    world->first_free = (uint32_t)slot + 1;
}

/* Takes the slots of saved bodies out of the free list. Those that were freed lately are near its head. */
static void claim_slots(carom_world *world, const SavedGroups *groups)
{
    size_t claimed = 0;
    for (size_t group = 0; world->first_free && group < groups->count; group++) {
        const SavedBodies *saved = groups->items[group];
        for (size_t i = 0; i < saved->count; i++) {
            Body *body = world_body(world, saved->items[i].slot);
            if (!body->id) {
                body->id = CLAIMED;
                claimed++;
            }
        }
    }
    for (uint32_t *link = &world->first_free; claimed;) {
        Body *body = world_body(world, (carom_body)*link - 1);
        if (body->id == CLAIMED) {
            *link = body->timer;
            claimed--;
        } else {
            link = &body->timer;
        }
    }
}

static void mend_broadphase(carom_world *world, const SavedBody *saved)
{
    Body *body = world_body(world, saved->slot);
    if (body->layer < LAYER_GHOSTS) {
        DynamicTree *tree = &world->layers[body->layer];
        if (!dynamic_tree_covers(tree, (uint32_t)saved->slot, saved->entry.box, saved->entry.contents))
            dynamic_tree_put(tree, (uint32_t)saved->slot, saved->entry.box, saved->entry.contents);
    } else if (body->layer == LAYER_NONE) {
        body_link(world, saved->slot);
    } else if (!body->stale) {
        body->stale = ARRAY_PUSH(world->stale_ghosts, saved->slot);
    }
}

static void put_back(carom_world *world, const SavedBody *saved, PoseHistories *spares)
{
    Body *body = world_body(world, saved->slot);
    if (body->layer != saved->body.layer)
        body_unlink(world, saved->slot);
    bool stale = body->stale;
    PoseHistory *poses = saved->body.poses && !body->poses ? spares->items[--spares->count] : body->poses;
    copy_body(world, body, &saved->body, poses);
    body->stale = stale;
    body->moved = 0;
    body->visits = body->visitors = 0;
    mend_broadphase(world, saved);
}

static void commit(carom_world *world, const carom_world *queues, const SavedGroups *groups,
                   const BodyList *leaving, PoseHistories *spares)
{
    count_overlaps(world, UINT32_MAX);
    for (size_t i = 0; i < leaving->count; i++)
        vacate(world, leaving->items[i]);
    claim_slots(world, groups);
    for (size_t group = 0; group < groups->count; group++)
        for (size_t i = 0; i < groups->items[group]->count; i++)
            put_back(world, &groups->items[group]->items[i], spares);
    for (size_t i = 0; i < leaving->count; i++) {
        Body *body = world_body(world, leaving->items[i]);
        if (!body->id) {
            memory_free(body->poses);
            body->poses = NULL;
        }
    }
    copy_queues(world, queues);
    count_overlaps(world, 1);
}

bool checkpoint_rewind(carom_world *world, const carom_world *queues, const SavedGroups *groups,
                       const BodyList *leaving)
{
    PoseHistories spares = {0};
    bool reserved =
        reserve_queues(world, queues) && reserve_bodies(world, groups, queues->woken.count, &spares);
    if (reserved)
        commit(world, queues, groups, leaving, &spares);
    while (spares.count)
        memory_free(spares.items[--spares.count]);
    ARRAY_FREE(spares);
    return reserved;
}
