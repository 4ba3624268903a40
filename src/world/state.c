#include "world/state.h"

#include "world/body.h"
#include "world/waiting.h"

#include <stdlib.h>

#define ARRAY_COPY(to, from)                                  \
    ((from).count == 0 || (ARRAY_RESERVE(to, (from).count) && \
                           ((to).count = (from).count,        \
                            memcpy((to).items, (from).items, (from).count * sizeof *(from).items), true)))

static bool copy_tree(DynamicTree *copy, const DynamicTree *from)
{
    size_t nodes = from->bvh.count;
    if (!bvh_reserve(&copy->bvh, nodes) || !ARRAY_RESERVE(copy->node_places, nodes) ||
        !ARRAY_COPY(copy->item_places, from->item_places))
        return false;
    if (nodes) {
        memcpy(copy->bvh.nodes, from->bvh.nodes, nodes * sizeof(BvhNode));
        memcpy(copy->node_places.items, from->node_places.items, nodes * sizeof(uint32_t));
    }
    copy->bvh.count = from->bvh.count;
    copy->bvh.root = from->bvh.root;
    copy->bvh.contents = from->bvh.contents;
    copy->first_free = from->first_free;
    copy->height = from->height;
    copy->count = from->count;
    copy->item_sum = from->item_sum;
    return true;
}

static bool copy_bodies(carom_world *copy, const carom_world *world)
{
    if (!ARRAY_COPY(copy->bodies, world->bodies))
        return false;
    for (size_t i = 0; i < copy->bodies.count; i++) {
        Body *body = &copy->bodies.items[i];
        if (body->id) {
            shape_retain(body->shape);
            body->poses = NULL;
            body->timer = body->visits = body->visitors = 0;
            body->listed = false;
            body->moved = body->family = 0;
            body->joint = 0;
        }
    }
    copy->first_free = world->first_free;
    copy->terrain = world->terrain;
    return ARRAY_COPY(copy->stale_ghosts, world->stale_ghosts);
}

carom_world *state_copy(const carom_world *world, int64_t tick)
{
    carom_world *copy =
        carom_world_create(&(carom_world_options){world->tick_rate, world->skin, world->up, 0, NULL});
    if (!copy)
        return NULL;
    copy->kernels = world->kernels;
    copy->tick = tick;
    copy->has_one_way = world->has_one_way;
    copy->carry_until = world->carry_until;
    bool copied = copy_bodies(copy, world);
    for (int layer = 0; layer < LAYER_NONE; layer++)
        copied = copied && copy_tree(&copy->layers[layer], &world->layers[layer]);
    if (copied)
        return copy;
    carom_world_destroy(copy);
    return NULL;
}

void state_swap(carom_world *world, carom_world *copy)
{
    carom_world former = *world;
    *world = *copy;
    *copy = former;
}

bool state_put_body(carom_world *world, carom_body slot, const Body *wanted)
{
    Body *body = world_body(world, slot);
    body->owner = wanted->owner;
    body->ground = wanted->ground;
    body->ground_slot = slot;
    body->mask = wanted->mask;
    if (!carom_body_set_flags(world, slot, wanted->flags))
        return false;
    if (body->layer != LAYER_NONE && body->shape == wanted->shape && body->contents == wanted->contents &&
        vec_equal(body->scale, wanted->scale)) {
        bool moved = !pose_equal(&body->pose, &wanted->pose);
        body->pose = wanted->pose;
        return !moved || body_relocate(world, slot, wanted->pose);
    }
    carom_shape *before = body->shape;
    body->shape = shape_retain(wanted->shape);
    carom_shape_release(before);
    body->pose = wanted->pose;
    body->scale = wanted->scale;
    body->contents = wanted->contents;
    return body_link(world, slot);
}

/* By visitor, then by trigger. */
static int compare_overlaps(const void *first, const void *second)
{
    return overlap_compare(first, second, BY_VISITOR);
}

bool state_get_overlaps(const carom_world *world, carom_body slot, TriggerOverlaps *found)
{
    const OverlapSet *set = &world->overlaps;
    int64_t id = slot == NO_BODY ? 0 : world_body(world, slot)->id;
    for (int role = BY_VISITOR; role <= (id ? BY_TRIGGER : BY_VISITOR); role++) {
        OverlapOrder order = (OverlapOrder)role;
        for (uint32_t node = overlap_set_first(set, order, id); node;
             node = overlap_set_next(set, order, node)) {
            const TriggerOverlap *overlap = &set->items[node].overlap;
            if (id && (order == BY_VISITOR ? overlap->visitor.id : overlap->trigger.id) != id)
                break;
            if (!ARRAY_PUSH(*found, *overlap))
                return false;
        }
    }
    if (id && found->count > 1)
        qsort(found->items, found->count, sizeof *found->items, compare_overlaps);
    return true;
}

static bool put_overlaps(carom_world *world, carom_body slot, const TriggerOverlaps *overlaps)
{
    OverlapSet *set = &world->overlaps;
    TriggerOverlaps former = {0};
    bool fits = state_get_overlaps(world, slot, &former) && overlap_set_reserve(set, overlaps->count);
    for (size_t i = 0; fits && i < former.count; i++) {
        overlap_set_remove(set, overlap_set_find(set, &former.items[i]));
        world_body(world, former.items[i].visitor.body)->visits--;
        world_body(world, former.items[i].trigger.body)->visitors--;
    }
    for (size_t i = 0; fits && i < overlaps->count; i++) {
        overlap_set_add(set, overlaps->items[i]);
        world_body(world, overlaps->items[i].visitor.body)->visits++;
        world_body(world, overlaps->items[i].trigger.body)->visitors++;
    }
    ARRAY_FREE(former);
    return fits;
}

bool state_put_contacts(carom_world *world, carom_body slot, const TriggerOverlaps *overlaps,
                        const ContactList *contacts)
{
    ContactList *waiting = &world->waiting;
    if (!ARRAY_RESERVE(*waiting, waiting->count + contacts->count) || !put_overlaps(world, slot, overlaps))
        return false;
    size_t count = 0;
    for (size_t i = 0; i < waiting->count; i++)
        if (!waiting_is_own(world, slot, &waiting->items[i]))
            waiting->items[count++] = waiting->items[i];
    for (size_t i = 0; i < contacts->count; i++)
        waiting->items[count++] = contacts->items[i];
    waiting->count = count;
    waiting_forget_index(world);
    return true;
}
