#include "world/body.h"

#include "world/pose_history.h"
#include "world/triggers.h"

/* A body that moves gets a loose box, so that most moves leave the tree alone: wider by a share of its
 * size, and reaching some moves ahead, but never more than a few sizes, since the move may be a teleport. */
static const double LOOSE_SHARE = 0.25, MOVES_AHEAD = 4, SIZES_AHEAD = 16;

/* Ghosts have no contents, but an entry in a tree needs some. */
enum { GHOST_MARK = CAROM_ALL };

/* A model's pieces keep their own contents, so that a solid door can hold a clip brush, unless the body is
 * declared as something else, such as a trigger made of solid brushes. */
static bool keeps_own_contents(const Body *body)
{
    const Model *model = body->shape->model;
    return model && (body->contents == model->contents ||
                     (body->contents == CAROM_SOLID && model->contents & CAROM_SOLID));
}

uint32_t body_contents(const Body *body)
{
    return !body->shape ? 0 : keeps_own_contents(body) ? body->shape->model->contents : body->contents;
}

static Layer layer_for(const Body *body)
{
    uint32_t contents = body_contents(body);
    if (body->flags & CAROM_TERRAIN)
        return LAYER_NONE;
    if (!contents)
        return body->flags & CAROM_STATIC ? LAYER_NONE : LAYER_GHOSTS;
    bool mixed = keeps_own_contents(body) && contents != CAROM_TRIGGER;
    return contents & CAROM_TRIGGER && !mixed ? LAYER_TRIGGERS : LAYER_SOLIDS;
}

void body_place(const carom_world *world, carom_body slot, const Pose *pose, Instance *instance)
{
    const Body *body = world_body(world, slot);
    instance->shape = body->shape;
    instance->position = pose->position;
    instance->shifted = !vec_equal(pose->position, vec_all(0));
    instance->id = body->id;
    instance->body = slot;
    instance->contents = keeps_own_contents(body) ? 0 : body->contents;
    instance->up = world->up;
    instance->turned = shape_basis(body->shape, &pose->rotation, &body->scale, &instance->basis);
    if (instance->turned)
        instance->normals = matrix_for_normals(&instance->basis);
}

Bounds body_bounds(const carom_world *world, const Body *body, const Pose *pose)
{
    if (!body->shape)
        return (Bounds){pose->position, pose->position};
    Matrix basis;
    bool turned = shape_basis(body->shape, &pose->rotation, &body->scale, &basis);
    return bounds_shift(shape_bounds(body->shape, world->up, turned ? &basis : NULL), pose->position);
}

static Bounds loosen(Bounds bounds, Vec moved)
{
    double size = vec_largest(bounds_half(bounds));
    Vec ahead =
        vec_scale(moved, vec_largest(vec_abs(moved)) * MOVES_AHEAD <= size * SIZES_AHEAD ? MOVES_AHEAD : 0);
    return bounds_grow(bounds_join(bounds, bounds_shift(bounds, ahead)), vec_all(size * LOOSE_SHARE));
}

/* `moved` is NULL for a body that is only being put down. */
static bool refile(carom_world *world, carom_body slot, const Vec *moved)
{
    const Body *body = world_body(world, slot);
    DynamicTree *index = &world->layers[body->layer];
    uint32_t contents = body->layer == LAYER_GHOSTS ? GHOST_MARK : body_contents(body);
    Bounds bounds =
        body->poses ? pose_history_reach(world, body, &body->pose) : body_bounds(world, body, &body->pose);
    if (moved && !pose_history_has_turned_over(world, body) &&
        dynamic_tree_covers(index, (uint32_t)slot, float_box(bounds), contents))
        return true;
    if (moved)
        bounds = loosen(bounds, *moved);
    if (body->poses)
        bounds = bounds_join(bounds, pose_history_bounds(world, body));
    return dynamic_tree_put(index, (uint32_t)slot, float_box(bounds), contents);
}

static bool follow(carom_world *world, carom_body slot, const Vec *moved)
{
    Body *body = world_body(world, slot);
    if (body->layer == LAYER_GHOSTS) {
        body->stale = body->stale || ARRAY_PUSH(world->stale_ghosts, slot);
        return body->stale;
    }
    if (body->flags & CAROM_TERRAIN && body_contents(body))
        body_place(world, slot, &body->pose, &world->terrain);
    return body->layer == LAYER_NONE || refile(world, slot, moved);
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
    return follow(world, slot, NULL);
}

bool body_relocate(carom_world *world, carom_body slot, Pose pose)
{
    Body *body = world_body(world, slot);
    if (world->history && !pose_history_record(world, body))
        return false;
    Vec moved = vec_sub(pose.position, body->pose.position);
    body->pose = pose;
    return follow(world, slot, &moved);
}

static bool refile_ghosts(carom_world *world)
{
    const Vec still = {0, 0, 0};
    for (BodyList *stale = &world->stale_ghosts; stale->count; stale->count--) {
        carom_body slot = stale->items[stale->count - 1];
        if (world_body(world, slot)->layer == LAYER_GHOSTS && !refile(world, slot, &still))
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
    Gathering gathering = {list, !(layers & 1U << LAYER_GHOSTS) || refile_ghosts(world)};
    SweptAabb swept = {bounds_center(region), vec_all(0), vec_add(bounds_half(region), vec_all(world->skin))};
    const double limit = 1;
    for (int layer = 0; layer < LAYER_NONE; layer++)
        if (layers & 1U << layer && world->layers[layer].tree.contents)
            world->kernels->visit(&world->layers[layer].tree, &swept, CAROM_ALL, &limit, gather, &gathering);
    return gathering.complete;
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
    world_body(world, slot)->ground = ground == NO_BODY ? 0 : world_body(world, ground)->id;
}

int carom_body_set_position(carom_world *world, carom_body slot, double x, double y, double z)
{
    Pose pose = {{x, y, z}, world_body(world, slot)->pose.rotation};
    return body_relocate(world, slot, pose) && triggers_recheck(world, slot);
}

int carom_body_set_rotation(carom_world *world, carom_body slot, double x, double y, double z, double w)
{
    Pose pose = {world_body(world, slot)->pose.position, {x, y, z, w}};
    return body_relocate(world, slot, pose) && triggers_recheck(world, slot);
}
