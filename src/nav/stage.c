#include "nav/stage.h"

#include "base/hash.h"
#include "world/body.h"

bool stage_create(Stage *stage, const carom_world *like)
{
    const carom_world_options options = {like->tick_rate, like->skin, like->up, 0, like->kernels->name};
    stage->solids = carom_world_create(&options);
    stage->doors = carom_world_create(&options);
    return stage->solids && stage->doors;
}

void stage_free(Stage *stage)
{
    for (size_t i = 0; i < stage->parts.count; i++)
        ARRAY_FREE(stage->parts.items[i].sensors);
    ARRAY_FREE(stage->parts);
    if (stage->solids)
        carom_world_destroy(stage->solids);
    if (stage->doors)
        carom_world_destroy(stage->doors);
}

/* The index of the first part whose id is not below this one. */
static size_t place_of(const Stage *stage, int64_t id)
{
    size_t low = 0, high = stage->parts.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (stage->parts.items[middle].id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const Part *stage_part(const Stage *stage, int64_t id)
{
    size_t at = place_of(stage, id);
    return at < stage->parts.count && stage->parts.items[at].id == id ? &stage->parts.items[at] : NULL;
}

const Part *stage_part_of(const Stage *stage, carom_body solid)
{
    return solid == NO_BODY ? NULL : stage_part(stage, world_body(stage->solids, solid)->id);
}

static carom_body copy_body(carom_world *into, const Body *body, Vec position, uint32_t contents)
{
    uint32_t flags = CAROM_STATIC | CAROM_ASLEEP | (body->flags & CAROM_TERRAIN);
    carom_body slot = carom_body_create(into, body->id, position, body->pose.rotation, flags);
    if (slot == NO_BODY || !carom_body_configure(into, slot, body->shape, body->scale, contents, 0))
        return NO_BODY;
    carom_body_set_one_way(into, slot, body->one_way.x, body->one_way.y, body->one_way.z);
    return slot;
}

/* A lift's copy among the doors is a little above its deck, so that every walk there crosses it. */
static Vec door_position(const Stage *stage, const Part *part)
{
    Vec travel = vec_sub(part->top, part->home);
    double raise = 4 * stage->doors->skin + vec_length(travel) / 1024;
    return part->roles & PART_LIFT ? vec_along(part->home, vec_unit(travel), raise) : part->home;
}

static bool copy_part(Stage *stage, const Body *body, Part *part)
{
    uint32_t roles = part->roles;
    part->id = body->id;
    part->solid = NO_BODY;
    uint32_t kind = roles & PART_GATE ? DOOR_GATE : DOOR_PLAIN;
    if (roles & PART_DOOR && copy_body(stage->doors, body, door_position(stage, part), kind) == NO_BODY)
        return false;
    if (roles & PART_DOOR && !(roles & (PART_HATCH | PART_LIP | PART_LIFT)))
        return true;
    Vec position = roles & PART_LIP ? part->top : roles ? part->home : body->pose.position;
    part->solid = copy_body(stage->solids, body, position, body->contents);
    return part->solid != NO_BODY;
}

bool stage_put(Stage *stage, const carom_world *world, carom_body slot, Part *part)
{
    bool done = ARRAY_RESERVE(stage->parts, stage->parts.count + 1) &&
                copy_part(stage, world_body(world, slot), part);
    if (done && part->roles) {
        size_t at = place_of(stage, part->id);
        Part *parts = stage->parts.items;
        memmove(parts + at + 1, parts + at, (stage->parts.count++ - at) * sizeof *parts);
        parts[at] = *part;
    } else {
        ARRAY_FREE(part->sensors);
    }
    part->sensors = (BoundsList){0};
    return done;
}

static void remove_copy(carom_world *world, int64_t id)
{
    for (size_t slot = 0; slot < world->bodies.count; slot++)
        if (world->bodies.items[slot].id == id)
            carom_body_remove(world, (carom_body)slot);
}

void stage_remove(Stage *stage, int64_t id)
{
    remove_copy(stage->solids, id);
    remove_copy(stage->doors, id);
    if (!stage_part(stage, id))
        return;
    size_t at = place_of(stage, id);
    Part *parts = stage->parts.items;
    ARRAY_FREE(parts[at].sensors);
    memmove(parts + at, parts + at + 1, (--stage->parts.count - at) * sizeof *parts);
}

static bool list_within(const carom_world *world, Bounds region, IdList *ids)
{
    for (size_t slot = 0; slot < world->bodies.count; slot++) {
        const Body *body = &world->bodies.items[slot];
        if (body->id && bounds_meet(body_bounds(world, body, &body->pose), region) &&
            !ARRAY_PUSH(*ids, body->id))
            return false;
    }
    return true;
}

bool stage_within(const Stage *stage, Bounds region, IdList *ids)
{
    return list_within(stage->solids, region, ids) && list_within(stage->doors, region, ids);
}

uint32_t stage_roles(const Stage *stage)
{
    uint32_t roles = 0;
    for (size_t i = 0; i < stage->parts.count; i++)
        roles |= stage->parts.items[i].roles;
    return roles;
}

Bounds stage_bounds(const Stage *stage, uint32_t mask)
{
    Bounds all = BOUNDS_EMPTY;
    for (size_t slot = 0; slot < stage->solids->bodies.count; slot++) {
        const Body *body = &stage->solids->bodies.items[slot];
        if (body_contents(body) & mask)
            all = bounds_join(all, body_present_bounds(stage->solids, body));
    }
    return all;
}

static uint64_t hash_vec(uint64_t hash, Vec value)
{
    return hash_number(hash_number(hash_number(hash, value.x), value.y), value.z);
}

/* Hashes are summed, so that the order of pieces and of bodies does not count. */
typedef struct {
    Instance instance;
    uint64_t sum;
} PieceHashes;

/* A piece is known by how far it reaches along the axes and along two slants. */
static void hash_piece(void *context, uint32_t piece)
{
    static const Vec DIRECTIONS[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0.36, 0.48, 0.8}, {0.8, -0.36, 0.48}};
    PieceHashes *hashes = context;
    TriangleSolid room;
    Convex solid = instance_piece(&hashes->instance, piece, &room);
    uint64_t hash = hash_begin(instance_contents(&hashes->instance, piece));
    for (size_t i = 0; i < COUNT_OF(DIRECTIONS); i++) {
        Interval extent = convex_interval(&solid, DIRECTIONS[i]);
        hash = hash_number(hash_number(hash, extent.low), extent.high);
    }
    hashes->sum += hash;
}

static uint64_t hash_world(const Stage *stage, const carom_world *world, uint32_t mask)
{
    uint64_t sum = 0;
    for (size_t slot = 0; slot < world->bodies.count; slot++) {
        const Body *body = &world->bodies.items[slot];
        const Part *part = stage_part(stage, body->id);
        if (!(body_contents(body) & mask))
            continue;
        Pose pose =
            part && part->roles & (PART_RESTLESS | PART_DOOR) ? (Pose){{0, 0, 0}, QUAT_IDENTITY} : body->pose;
        PieceHashes hashes = {.sum = 0};
        body_instance(world, (carom_body)slot, &pose, &hashes.instance);
        shape_visit_all(body->shape, CAROM_ALL, hash_piece, &hashes);
        sum += hash_vec(hashes.sum, pose.position);
    }
    return sum;
}

uint64_t stage_digest(const Stage *stage, uint32_t mask)
{
    mask |= CAROM_TRIGGER | CAROM_WATER | CAROM_SLIME | CAROM_LAVA | CAROM_LADDER;
    uint64_t hash = hash_word(hash_world(stage, stage->solids, mask), hash_world(stage, stage->doors, mask));
    for (size_t i = 0; i < stage->parts.count; i++) {
        const Part *part = &stage->parts.items[i];
        if (!(part->roles & PART_NAMED))
            continue;
        hash = hash_word(hash, part->roles & ~(uint32_t)(PART_LOCKED | PART_RESTLESS));
        hash = hash_vec(hash_vec(hash, part->launch), part->destination);
        if (part->roles & PART_LIFT)
            hash = hash_vec(hash_vec(hash, part->home), part->top);
    }
    return hash;
}
