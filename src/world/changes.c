#include "world/changes.h"

#include "world/pose_history.h"

/* The place of the first change that is not before this id and tick. */
static size_t place_of(const carom_world *world, int64_t id, int64_t tick)
{
    size_t low = 0, high = world->changes.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        const Change *change = &world->changes.items[middle];
        if (change->of.id < id || (change->of.id == id && change->tick < tick))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* A body's first change of a kind, from a tick on. NULL if there is none. */
static const Change *first_from(const carom_world *world, int64_t id, int64_t tick, bool teleport)
{
    const Change *changes = world->changes.items;
    for (size_t i = place_of(world, id, tick); i < world->changes.count && changes[i].of.id == id; i++)
        if (changes[i].teleport == teleport)
            return &changes[i];
    return NULL;
}

bool changes_have(const carom_world *world, int64_t id, int64_t tick, bool teleport)
{
    const Change *known = first_from(world, id, tick, teleport);
    return known && known->tick == tick;
}

bool changes_add(carom_world *world, Change change)
{
    if (changes_have(world, change.of.id, change.tick, change.teleport))
        return false;
    size_t place = place_of(world, change.of.id, change.tick);
    Change *at = &world->changes.items[place];
    memmove(at + 1, at, (world->changes.count++ - place) * sizeof *at);
    *at = change;
    shape_retain(change.shape);
    return true;
}

void changes_forget(carom_world *world, double tick)
{
    size_t kept = 0;
    for (size_t i = 0; i < world->changes.count; i++) {
        if ((double)world->changes.items[i].tick > tick)
            world->changes.items[kept++] = world->changes.items[i];
        else
            carom_shape_release(world->changes.items[i].shape);
    }
    world->changes.count = kept;
}

bool changes_body_at(const carom_world *world, const Body *body, double tick, Body *then)
{
    double now = (double)world->tick;
    tick = clamp(tick, greater(now - world->history, 0), now);
    int64_t later = (int64_t)ceil(tick);
    *then = *body;
    if (!pose_history_pose(world, body, tick, &then->pose))
        return false;
    const Change *teleport = first_from(world, body->id, later, true);
    if (teleport && teleport->tick == later)
        pose_history_pose(world, body, (double)later, &then->pose);
    const Change *change = tick < now ? first_from(world, body->id, later + 1, false) : NULL;
    if (change) {
        then->shape = change->shape;
        then->scale = change->scale;
        then->contents = change->contents;
        then->owner = change->owner;
    }
    return body_contents(then) != 0;
}

bool changes_altered(const carom_world *world, const Body *body)
{
    return first_from(world, body->id, 0, false) != NULL;
}
