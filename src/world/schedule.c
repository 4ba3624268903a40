/* The thinks are timers in a binary heap. Each body knows its place in it, so a think is cancelled where it
 * lies. */
#include "world/schedule.h"

static void put(carom_world *world, size_t place, Timer timer)
{
    world->timers.items[place] = timer;
    world_body(world, timer.of.body)->timer = (uint32_t)place + 1;
}

static void sift(carom_world *world, size_t place, Timer timer)
{
    const Timer *heap = world->timers.items;
    for (; place > 0 && timer_sooner(&timer, &heap[(place - 1) / 2]); place = (place - 1) / 2)
        put(world, place, heap[(place - 1) / 2]);
    for (size_t child; (child = 2 * place + 1) < world->timers.count; place = child) {
        child += child + 1 < world->timers.count && timer_sooner(&heap[child + 1], &heap[child]);
        if (!timer_sooner(&heap[child], &timer))
            break;
        put(world, place, heap[child]);
    }
    put(world, place, timer);
}

void schedule_cancel(carom_world *world, carom_body slot)
{
    Body *body = world_body(world, slot);
    if (!body->timer)
        return;
    size_t place = body->timer - 1;
    body->timer = 0;
    if (place < --world->timers.count)
        sift(world, place, world->timers.items[world->timers.count]);
}

bool schedule_think(carom_world *world, carom_body slot, double tick, double time)
{
    if (!ARRAY_RESERVE(world->timers, world->timers.count + 1))
        return false;
    uint32_t place = world_body(world, slot)->timer;
    sift(world, place ? place - 1 : world->timers.count++, (Timer){tick, time, world_reference(world, slot)});
    return true;
}

int carom_body_set_think(carom_world *world, carom_body slot, double time)
{
    if (time == -INFINITY) {
        schedule_cancel(world, slot);
        return true;
    }
    return schedule_think(world, slot, greater(schedule_due_tick(world, time), (double)world->tick + 1),
                          time);
}

carom_body carom_world_next_think(carom_world *world)
{
    if (!world->timers.count || world->timers.items[0].tick > (double)world->tick)
        return NO_BODY;
    carom_body slot = world->timers.items[0].of.body;
    schedule_cancel(world, slot);
    return slot;
}

bool schedule_contact(carom_world *world, int kind, Reference first, Reference second, const carom_hit *hit)
{
    return ARRAY_PUSH(
        world->waiting,
        (carom_contact){kind, {first.body, second.body}, {(double)first.id, (double)second.id}, *hit});
}
