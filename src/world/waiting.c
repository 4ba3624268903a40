#include "world/waiting.h"

#include <stdlib.h>

/* The index is made again once searching without it has cost this many passes over the contacts. */
enum { PASSES_BEFORE_INDEX = 8 };

/* An impact belongs to the body that moved, and a trigger's contact to both of its bodies. */
bool waiting_is_own(const carom_world *world, carom_body slot, const carom_contact *contact)
{
    if (slot == NO_BODY)
        return contact->kind != CONTACT_TAKEN;
    double id = (double)world_body(world, slot)->id;
    return contact->ids[0] == id || (contact->kind != CAROM_IMPACT && contact->ids[1] == id);
}

static int compare_claims(const void *first, const void *second)
{
    const Claim *a = first, *b = second;
    return a->id != b->id ? (a->id > b->id) - (a->id < b->id) : (a->place > b->place) - (a->place < b->place);
}

/* Closes the holes too. Without the memory for an index, there stays none. */
static void make_index(carom_world *world)
{
    ContactList *waiting = &world->waiting;
    WaitingIndex *index = &world->waiting_index;
    waiting_forget_index(world);
    if (!waiting->count || !ARRAY_RESERVE(index->claims, 2 * waiting->count))
        return;
    for (size_t i = 0; i < waiting->count; i++) {
        const carom_contact contact = waiting->items[i];
        if (contact.kind == CONTACT_TAKEN)
            continue;
        index->claims.items[index->claims.count++] = (Claim){contact.ids[0], index->covered};
        index->claims.items[index->claims.count++] = (Claim){contact.ids[1], index->covered};
        waiting->items[index->covered++] = contact;
    }
    waiting->count = index->covered;
    qsort(index->claims.items, index->claims.count, sizeof(Claim), compare_claims);
}

static size_t first_claim(const WaitingIndex *index, double id)
{
    size_t low = 0, high = index->claims.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (index->claims.items[middle].id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void take_if_own(carom_world *world, carom_body slot, size_t place)
{
    carom_contact *contact = &world->waiting.items[place];
    if (!waiting_is_own(world, slot, contact))
        return;
    world->delivering.items[world->delivering.count++] = *contact;
    *contact = (carom_contact){.kind = CONTACT_TAKEN, .bodies = {NO_BODY, NO_BODY}};
}

static void take_own(carom_world *world, carom_body slot, size_t before)
{
    WaitingIndex *index = &world->waiting_index;
    double id = (double)world_body(world, slot)->id;
    for (size_t at = first_claim(index, id); at < index->claims.count && index->claims.items[at].id == id;
         at++)
        take_if_own(world, slot, index->claims.items[at].place);
    for (size_t place = index->covered; place < before; place++, index->scanned++)
        take_if_own(world, slot, place);
}

bool waiting_take(carom_world *world, carom_body slot, size_t before)
{
    ContactList *waiting = &world->waiting;
    if (!ARRAY_RESERVE(world->delivering, waiting->count))
        return false;
    if (before < world->waiting_index.covered)
        waiting_forget_index(world);
    world->delivering.count = world->next_contact = 0;
    if (slot != NO_BODY)
        take_own(world, slot, before);
    for (size_t place = before; place < waiting->count; place++)
        world->delivering.items[world->delivering.count++] = waiting->items[place];
    waiting->count = before;
    if (world->waiting_index.scanned > PASSES_BEFORE_INDEX * before)
        make_index(world);
    return true;
}
