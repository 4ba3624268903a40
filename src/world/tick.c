/* The calls of carom.h that run a tick: which bodies are updated, and which contacts are delivered. */
#include "world/triggers.h"
#include "world/waiting.h"

#include <stdlib.h>

static bool runs(const Body *body)
{
    return body && (body->flags & (CAROM_UPDATES | CAROM_ASLEEP)) == CAROM_UPDATES;
}

int carom_body_set_flags(carom_world *world, carom_body slot, uint32_t flags)
{
    Body *body = world_body(world, slot);
    body->flags = (uint8_t)flags;
    if (runs(body) && !body->listed)
        body->listed = ARRAY_PUSH(world->woken, world_reference(world, slot));
    return body->listed || !runs(body);
}

void carom_world_begin_tick(carom_world *world, double tick)
{
    world->tick = (int64_t)tick;
    world->ticking = true;
}

void carom_world_end_tick(carom_world *world)
{
    world->ticking = false;
}

static int compare_references(const void *first, const void *second)
{
    const Reference *a = first, *b = second;
    return (a->id > b->id) - (a->id < b->id);
}

static void merge_woken(carom_world *world)
{
    Reference *runners = world->runners.items, *woken = world->woken.items;
    size_t old = world->runners.count, fresh = world->woken.count;
    qsort(woken, fresh, sizeof *woken, compare_references);
    world->runners.count += fresh;
    world->woken.count = 0;
    while (fresh) {
        size_t place = old + fresh - 1;
        runners[place] = old && runners[old - 1].id > woken[fresh - 1].id ? runners[--old] : woken[--fresh];
    }
}

/* The list of bodies to update is fixed here: one that wakes during the updates starts in the next tick. */
int carom_world_begin_updates(carom_world *world)
{
    if (!ARRAY_RESERVE(world->runners, world->runners.count + world->woken.count))
        return false;
    if (world->woken.count)
        merge_woken(world);
    size_t kept = 0;
    for (size_t i = 0; i < world->runners.count; i++) {
        Body *body = world_resolve(world, world->runners.items[i]);
        if (runs(body))
            world->runners.items[kept++] = world->runners.items[i];
        else if (body)
            body->listed = false;
    }
    world->runners.count = kept;
    world->next_runner = 0;
    return true;
}

carom_body carom_world_next_update(carom_world *world)
{
    while (world->next_runner < world->runners.count) {
        Reference runner = world->runners.items[world->next_runner++];
        const Body *body = world_resolve(world, runner);
        if (world->next_runner < world->runners.count)
            prefetch(world_body(world, world->runners.items[world->next_runner].body), sizeof *body);
        if (runs(body) && body->born < world->tick)
            return runner.body;
    }
    return NO_BODY;
}

size_t carom_world_waiting(const carom_world *world)
{
    return world->waiting.count;
}

int carom_world_begin_contacts(carom_world *world)
{
    if (!triggers_touch(world, NO_BODY))
        return false;
    ContactList spare = world->delivering;
    world->delivering = world->waiting;
    world->waiting = spare;
    world->waiting.count = world->next_contact = 0;
    waiting_forget_index(world);
    return true;
}

bool carom_body_begin_contacts(carom_world *world, carom_body slot, size_t waiting)
{
    /* Its own from before are due too, as they would be in a tick: those that its last step's callbacks made.
     */
    return (slot == NO_BODY || triggers_touch(world, slot)) && waiting_take(world, slot, waiting);
}

static const Body *party(const carom_world *world, const carom_contact *contact, int which)
{
    carom_body slot = contact->bodies[which];
    return slot == NO_BODY ? NULL : world_resolve(world, (Reference){(int64_t)contact->ids[which], slot});
}

static bool is_heard(const carom_world *world, const carom_contact *contact)
{
    const Body *first = party(world, contact, 0), *second = party(world, contact, 1);
    if (!first || (!second && contact->kind != CAROM_LEAVE))
        return false;
    if (contact->kind == CAROM_IMPACT)
        return (first->flags | second->flags) & CAROM_TOUCHES;
    return contact->kind != CAROM_TOUCH || first->flags & CAROM_TOUCHES;
}

const carom_contact *carom_world_next_contact(carom_world *world)
{
    while (world->next_contact < world->delivering.count) {
        const carom_contact *contact = &world->delivering.items[world->next_contact++];
        if (is_heard(world, contact))
            return contact;
    }
    return NULL;
}
