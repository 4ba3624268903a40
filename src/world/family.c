#include "world/family.h"

carom_body family_next(const carom_world *world, carom_body top, carom_body slot)
{
    if (!world_body(world, slot)->joint)
        return NO_BODY;
    const Joint *joint = family_joint(world, slot);
    if (joint->first_child != NO_BODY)
        return joint->first_child;
    while (joint->body != top && joint->next == NO_BODY && joint->parent != NO_BODY)
        joint = family_joint(world, joint->parent);
    return joint->body == top ? NO_BODY : joint->next;
}

/* There must be room for it. */
static Joint *need_joint(carom_world *world, carom_body slot)
{
    Body *body = world_body(world, slot);
    if (!body->joint) {
        world->joints.items[world->joints.count++] =
            (Joint){slot, NO_BODY, NO_BODY, NO_BODY, NO_BODY, NO_BODY, {{0, 0, 0}, QUAT_IDENTITY}};
        body->joint = (uint32_t)world->joints.count;
        body->family = body->id;
    }
    return family_joint(world, slot);
}

static void drop_joint_if_alone(carom_world *world, carom_body slot)
{
    Body *body = world_body(world, slot);
    Joint *joint = family_joint(world, slot);
    if (joint->parent != NO_BODY || joint->first_child != NO_BODY)
        return;
    *joint = world->joints.items[--world->joints.count];
    world_body(world, joint->body)->joint = body->joint;
    body->joint = 0;
    body->family = 0;
}

/* Makes two children neighbours. NO_BODY stands for an end of the list. */
static void join_siblings(const carom_world *world, Joint *parent, carom_body before, carom_body after)
{
    *(before == NO_BODY ? &parent->first_child : &family_joint(world, before)->next) = after;
    *(after == NO_BODY ? &parent->last_child : &family_joint(world, after)->previous) = before;
}

bool family_link(carom_world *world, carom_body slot, carom_body parent, Pose local)
{
    if (!ARRAY_RESERVE(world->joints, world->joints.count + 2))
        return false;
    Joint *above = need_joint(world, parent), *joint = need_joint(world, slot);
    joint->parent = parent;
    joint->local = local;
    int64_t id = world_body(world, slot)->id;
    bool is_first = above->first_child == NO_BODY || id < world_body(world, above->first_child)->id;
    carom_body before = is_first ? NO_BODY : above->last_child;
    while (before != NO_BODY && world_body(world, before)->id > id)
        before = family_joint(world, before)->previous;
    join_siblings(world, above, slot, is_first ? above->first_child : family_joint(world, before)->next);
    join_siblings(world, above, before, slot);
    return true;
}

size_t family_label(carom_world *world, carom_body top, int64_t family)
{
    size_t count = 0;
    for (carom_body slot = top; slot != NO_BODY; slot = family_next(world, top, slot), count++)
        world_body(world, slot)->family = family;
    return count;
}

bool family_label_all(carom_world *world)
{
    size_t count = 0;
    for (size_t i = 0; i < world->joints.count; i++) {
        const Joint *joint = &world->joints.items[i];
        if (joint->parent == NO_BODY)
            count += family_label(world, joint->body, world_body(world, joint->body)->id);
    }
    return count == world->joints.count;
}

void family_unlink(carom_world *world, carom_body slot)
{
    carom_body parent = family_parent(world, world_body(world, slot));
    if (parent == NO_BODY)
        return;
    Joint *joint = family_joint(world, slot);
    join_siblings(world, family_joint(world, parent), joint->previous, joint->next);
    joint->parent = joint->previous = joint->next = NO_BODY;
    family_label(world, slot, world_body(world, slot)->id);
    drop_joint_if_alone(world, slot);
    drop_joint_if_alone(world, parent);
}

void family_leave(carom_world *world, carom_body slot)
{
    family_unlink(world, slot);
    while (world_body(world, slot)->joint)
        family_unlink(world, family_joint(world, slot)->first_child);
}
