/* The calls of carom.h that create, change and destroy worlds and bodies. They keep the broadphase, the
 * triggers and the scheduler in step. */
#include "broadphase/kernel_sets.h"
#include "world/attachment.h"
#include "world/body.h"
#include "world/changes.h"
#include "world/schedule.h"
#include "world/triggers.h"

const char *carom_simd(const char *name)
{
    const Kernels *kernels = kernels_named(name);
    return kernels ? kernels->name : NULL;
}

carom_world *carom_world_create(const carom_world_options *options)
{
    carom_world *world = memory_zeroed(1, sizeof *world);
    if (!world)
        return NULL;
    world->kernels = kernels_named(options->simd);
    world->skin = options->skin;
    world->tick_rate = options->tick_rate;
    world->up = options->up;
    world->history = options->history;
    world->terrain.body = NO_BODY;
    return world;
}

void carom_world_destroy(carom_world *world)
{
    for (size_t i = 0; i < world->bodies.count; i++) {
        carom_shape_release(world->bodies.items[i].shape);
        memory_free(world->bodies.items[i].poses);
    }
    for (int layer = 0; layer < LAYER_NONE; layer++)
        dynamic_tree_free(&world->layers[layer]);
    ARRAY_FREE(world->bodies);
    ARRAY_FREE(world->stale_ghosts);
    changes_forget(world, INFINITY);
    ARRAY_FREE(world->changes);
    ARRAY_FREE(world->joints);
    ARRAY_FREE(world->timers);
    ARRAY_FREE(world->calls);
    ARRAY_FREE(world->runners);
    ARRAY_FREE(world->woken);
    ARRAY_FREE(world->overlaps);
    ARRAY_FREE(world->waiting);
    ARRAY_FREE(world->waiting_index.claims);
    ARRAY_FREE(world->delivering);
    ARRAY_FREE(world->partners);
    ARRAY_FREE(world->crossings);
    memory_free(world);
}

carom_body carom_body_create(carom_world *world, int64_t id, carom_vec3 position, carom_quat rotation,
                             uint32_t flags)
{
    if (!ARRAY_RESERVE(world->woken, world->woken.count + 1) ||
        (!world->first_free &&
         (world->bodies.count >= MODEL_PIECE_LIMIT || !ARRAY_PUSH(world->bodies, (Body){0}))))
        return NO_BODY;
    carom_body slot = (carom_body)(world->first_free ? world->first_free : world->bodies.count) - 1;
    Body *body = world_body(world, slot);
    world->first_free = body->timer;
    *body = (Body){.id = id,
                   .pose = {position, rotation},
                   .scale = {1, 1, 1},
                   .born = world->tick,
                   .layer = LAYER_NONE,
                   .stale = body->stale};
    carom_body_set_flags(world, slot, flags);
    return slot;
}

bool carom_body_remove(carom_world *world, carom_body slot)
{
    bool announced = triggers_forget(world, slot);
    schedule_cancel(world, slot);
    family_leave(world, slot);
    body_unlink(world, slot);
    Body *body = world_body(world, slot);
    carom_shape_release(body->shape);
    memory_free(body->poses);
    *body = (Body){.timer = world->first_free, .layer = LAYER_NONE, .stale = body->stale};
    world->first_free = (uint32_t)slot + 1;
    return announced;
}

bool carom_body_configure(carom_world *world, carom_body slot, carom_shape *shape, carom_vec3 scale,
                          uint32_t contents, uint32_t mask)
{
    Body *body = world_body(world, slot);
    carom_shape *before = body->shape;
    body->shape = shape_retain(shape);
    carom_shape_release(before);
    body->scale = scale;
    body->contents = contents;
    body->mask = mask;
    return body_link(world, slot) && triggers_recheck(world, slot);
}

bool carom_body_set_owner(carom_world *world, carom_body slot, carom_body owner)
{
    world_body(world, slot)->owner = owner == NO_BODY ? 0 : world_body(world, owner)->id;
    return triggers_recheck(world, slot);
}

void carom_body_set_ground(carom_world *world, carom_body slot, carom_body ground)
{
    Body *body = world_body(world, slot);
    body->ground = ground == NO_BODY ? 0 : world_body(world, ground)->id;
    body->ground_slot = ground;
}

void carom_body_set_velocity(carom_world *world, carom_body slot, double x, double y, double z)
{
    world_body(world, slot)->velocity = vec(x, y, z);
}

void carom_body_set_carry(carom_world *world, carom_body slot, double tick, double x, double y, double z,
                          double spin_x, double spin_y, double spin_z)
{
    /* A pusher may come after its rider in a tick, so a push counts until the end of the next. */
    int64_t until = (int64_t)tick + 2;
    world_body(world, slot)->carry = (Carry){{x, y, z}, {spin_x, spin_y, spin_z}, until};
    world->carry_until = until > world->carry_until ? until : world->carry_until;
}

void carom_body_set_one_way(carom_world *world, carom_body slot, double x, double y, double z)
{
    Body *body = world_body(world, slot);
    body->one_way = vec_unit(vec(x, y, z));
    body->is_one_way = !vec_equal(body->one_way, vec_all(0));
    world->has_one_way |= body->is_one_way;
}

void carom_body_previous(const carom_world *world, carom_body slot, double *numbers)
{
    const Body *body = world_body(world, slot);
    memcpy(numbers,
           body->moved && body->moved == world->tick && !body->teleported ? &body->previous : &body->pose,
           sizeof(Pose));
}

const carom_vec3 *carom_body_position(const carom_world *world, carom_body slot)
{
    return &world_body(world, slot)->pose.position;
}

const carom_vec3 *carom_body_velocity(const carom_world *world, carom_body slot)
{
    return &world_body(world, slot)->velocity;
}

static NOINLINE bool put_family(carom_world *world, carom_body slot, const Pose *pose)
{
    Pose origin = world_body(world, slot)->pose;
    return body_relocate(world, slot, *pose) && attachments_follow_put(world, slot, &origin) &&
           triggers_recheck(world, slot);
}

INLINE bool put(carom_world *world, carom_body slot, Pose pose)
{
    if (UNLIKELY(world_body(world, slot)->family))
        return put_family(world, slot, &pose);
    return body_relocate(world, slot, pose) && triggers_recheck(world, slot);
}

int carom_body_set_position(carom_world *world, carom_body slot, double x, double y, double z)
{
    Pose pose = {{x, y, z}, world_body(world, slot)->pose.rotation};
    return put(world, slot, pose);
}

int carom_body_place(carom_world *world, carom_body slot, double reach, double x, double y, double z)
{
    Vec way = vec_sub(vec(x, y, z), world_body(world, slot)->pose.position);
    if (!carom_body_set_position(world, slot, x, y, z))
        return false;
    if (vec_dot(way, way) <= reach * reach)
        return CAROM_MOVED;
    for (carom_body each = slot; each != NO_BODY; each = family_next(world, slot, each))
        world_body(world, each)->teleported = true;
    return CAROM_TELEPORTED;
}

int carom_body_set_rotation(carom_world *world, carom_body slot, double x, double y, double z, double w)
{
    Pose pose = {world_body(world, slot)->pose.position, {x, y, z, w}};
    return put(world, slot, pose);
}
