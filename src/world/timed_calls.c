/* The calls of entity:after, in a binary heap. C knows each only by a key, and Lua knows what to call. A
 * cancelled call stays in the heap until it is due or Lua fills the heap again. */
#include "world/schedule.h"

static bool sooner(const TimedCall *a, const TimedCall *b)
{
    return timer_sooner(&a->due, &b->due) || (!timer_sooner(&b->due, &a->due) && a->key < b->key);
}

int carom_body_add_call(carom_world *world, carom_body body, double time, double earliest_tick, double key)
{
    if (!ARRAY_RESERVE(world->calls, world->calls.count + 1))
        return false;
    double tick = greater(schedule_due_tick(world, time), earliest_tick);
    TimedCall *heap = world->calls.items, call = {{tick, time, world_reference(world, body)}, key};
    size_t place = world->calls.count++;
    for (; place > 0 && sooner(&call, &heap[(place - 1) / 2]); place = (place - 1) / 2)
        heap[place] = heap[(place - 1) / 2];
    heap[place] = call;
    return true;
}

bool carom_world_reserve_calls(carom_world *world, size_t more)
{
    return ARRAY_RESERVE(world->calls, world->calls.count + more);
}

void carom_world_clear_calls(carom_world *world)
{
    world->calls.count = 0;
}

static void remove_first(carom_world *world)
{
    size_t count = --world->calls.count, place = 0;
    TimedCall *heap = world->calls.items, last = heap[count];
    for (size_t child; (child = 2 * place + 1) < count; place = child) {
        child += child + 1 < count && sooner(&heap[child + 1], &heap[child]);
        if (!sooner(&heap[child], &last))
            break;
        heap[place] = heap[child];
    }
    heap[place] = last;
}

double carom_world_next_call(carom_world *world)
{
    if (!world->calls.count)
        return 0;
    TimedCall first = world->calls.items[0];
    if (first.due.tick > (double)world->tick ||
        (world->timers.count && !timer_sooner(&first.due, &world->timers.items[0])))
        return 0;
    remove_first(world);
    return first.key;
}
