#include "world/body.h"

#include "world/pose_history.h"

/* A body that moves gets a fat AABB, so that most moves leave the tree alone. It is wider by a share of the
 * body's size and reaches some moves ahead, but never more than a few sizes, since the move may be a
 * teleport. */
static const double FAT_SHARE = 0.25, MOVES_AHEAD = 4, SIZES_AHEAD = 16;

/* Ghosts have no contents, but an entry in a tree needs some. */
enum { GHOST_MARK = CAROM_ALL };

static Layer layer_for(const Body *body)
{
    uint32_t contents = body_contents(body);
    if (body->flags & CAROM_TERRAIN)
        return LAYER_NONE;
    if (!contents)
        return body->flags & CAROM_STATIC ? LAYER_NONE : LAYER_GHOSTS;
    bool mixed = body_keeps_piece_contents(body) && contents != CAROM_TRIGGER;
    return contents & CAROM_TRIGGER && !mixed ? LAYER_TRIGGERS : LAYER_SOLIDS;
}

static Bounds fatten(Bounds bounds, Vec moved)
{
    double size = vec_largest(bounds_half(bounds));
    Vec ahead =
        vec_scale(moved, vec_largest(vec_abs(moved)) * MOVES_AHEAD <= size * SIZES_AHEAD ? MOVES_AHEAD : 0);
    return bounds_grow(bounds_join(bounds, bounds_shift(bounds, ahead)), vec_all(size * FAT_SHARE));
}

/* `moved` is NULL for a body that is only being put down. */
static bool update_entry(carom_world *world, carom_body slot, const Vec *moved)
{
    const Body *body = world_body(world, slot);
    DynamicTree *tree = &world->layers[body->layer];
    uint32_t contents = body->layer == LAYER_GHOSTS ? GHOST_MARK : body_contents(body);
    Bounds bounds =
        body->poses ? pose_history_reach(world, body, &body->pose) : body_bounds(world, body, &body->pose);
    if (moved && !pose_history_has_turned_over(world, body) &&
        dynamic_tree_covers(tree, (uint32_t)slot, float_box(bounds), contents))
        return true;
    if (moved)
        bounds = fatten(bounds, *moved);
    if (body->poses)
        bounds = bounds_join(bounds, pose_history_bounds(world, body));
    return dynamic_tree_put(tree, (uint32_t)slot, float_box(bounds), contents);
}

static bool update_broadphase(carom_world *world, carom_body slot, const Vec *moved)
{
    Body *body = world_body(world, slot);
    if (body->layer == LAYER_GHOSTS) {
        body->stale = body->stale || ARRAY_PUSH(world->stale_ghosts, slot);
        return body->stale;
    }
    if (body->flags & CAROM_TERRAIN && body_contents(body))
        body_instance(world, slot, &body->pose, &world->terrain);
    return body->layer == LAYER_NONE || update_entry(world, slot, moved);
}

void body_unlink(carom_world *world, carom_body slot)
{
    Body *body = world_body(world, slot);
    if (body->layer != LAYER_NONE)
        dynamic_tree_remove(&world->layers[body->layer], (uint32_t)slot);
    if (world->terrain.body == slot)
        world->terrain.body = NO_BODY;
    body->layer = LAYER_NONE;
}

bool body_link(carom_world *world, carom_body slot)
{
    body_unlink(world, slot);
    Body *body = world_body(world, slot);
    body->layer = (uint8_t)layer_for(body);
    return update_broadphase(world, slot, NULL);
}

bool body_relocate(carom_world *world, carom_body slot, Pose pose)
{
    Body *body = world_body(world, slot);
    if (world->history && !pose_history_record(world, body))
        return false;
    Vec moved = vec_sub(pose.position, body->pose.position);
    /* A change between ticks belongs to the next. */
    int64_t tick = world->tick + !world->ticking;
    if (body->moved != tick) {
        body->previous = body->pose;
        body->teleported = false;
    }
    body->moved = tick;
    body->pose = pose;
    return update_broadphase(world, slot, &moved);
}

static bool update_ghost_entries(carom_world *world)
{
    const Vec still = {0, 0, 0};
    for (BodyList *stale = &world->stale_ghosts; stale->count; stale->count--) {
        carom_body slot = stale->items[stale->count - 1];
        if (world_body(world, slot)->layer == LAYER_GHOSTS && !update_entry(world, slot, &still))
            return false;
        world_body(world, slot)->stale = false;
    }
    return true;
}

typedef struct {
    BodyList *list;
    bool complete;
} Gathering;

static void gather(void *context, uint32_t slot)
{
    Gathering *gathering = context;
    gathering->complete &= ARRAY_PUSH(*gathering->list, (carom_body)slot);
}

bool bodies_near(carom_world *world, Bounds region, unsigned layers, BodyList *list)
{
    Gathering gathering = {list, !(layers & 1U << LAYER_GHOSTS) || update_ghost_entries(world)};
    SweptAabb swept = {bounds_center(region), vec_all(0), vec_add(bounds_half(region), vec_all(world->skin))};
    const double limit = 1;
    for (int layer = 0; layer < LAYER_NONE; layer++)
        if (layers & 1U << layer && world->layers[layer].bvh.contents)
            world->kernels->visit(&world->layers[layer].bvh, &swept, CAROM_ALL, &limit, gather, &gathering);
    return gathering.complete;
}
