/* A family is a tree of bodies, each attached to its parent. A child's pose is made from its parent's and its
 * local pose, which only the child's own moves change, so it never drifts. This file keeps the trees;
 * attachment.h moves them. Nothing here recurses. */
#ifndef CAROM_WORLD_FAMILY_H
#define CAROM_WORLD_FAMILY_H

#include "world/world.h"

/* The body must be in a family. */
INLINE Joint *family_joint(const carom_world *world, carom_body slot)
{
    return &world->joints.items[world_body(world, slot)->joint - 1];
}

/* NO_BODY if it is not attached. */
INLINE carom_body family_parent(const carom_world *world, const Body *body)
{
    return body->family ? world->joints.items[body->joint - 1].parent : NO_BODY;
}

INLINE bool body_is_attached(const Body *body)
{
    return body->family && body->family != body->id;
}

INLINE bool family_shared(const Body *a, const Body *b)
{
    return a->family && a->family == b->family;
}

/* Walks all that hangs from `top`, parents before their children: start with `top` as the slot. Gives NO_BODY
 * after the last. */
carom_body family_next(const carom_world *world, carom_body top, carom_body slot);

/* Makes a body without a parent the child of another. The caller must see to `family`, with one of the two
 * calls below. False, with nothing changed, when memory runs out. */
bool family_link(carom_world *world, carom_body slot, carom_body parent, Pose local);

/* Sets the `family` of a body and of all that hangs from it, and gives how many those are. */
size_t family_label(carom_world *world, carom_body top, int64_t family);

/* The same for every family. False if some bodies are attached in a circle. */
bool family_label_all(carom_world *world);

/* Parts a body from its parent, if it has one. It keeps its children. */
void family_unlink(carom_world *world, carom_body slot);

/* Parts it from its children too. */
void family_leave(carom_world *world, carom_body slot);

#endif
