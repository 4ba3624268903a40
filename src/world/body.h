/* Keeps each body's entry in the broadphase, the world's dynamic trees, in step with the body. */
#ifndef CAROM_BODY_H
#define CAROM_BODY_H

#include "world/body_shape.h"

/* Owner and owned never meet, and no body meets itself. Nor do the bodies of a family meet each other, or
 * what its root owns. */
INLINE bool bodies_related(const Body *a, const Body *b)
{
    if (UNLIKELY(a->family | b->family) && (a->family == b->family || (a->owner && a->owner == b->family) ||
                                            (b->owner && b->owner == a->family)))
        return true;
    return a == b || a->owner == b->id || b->owner == a->id;
}

/* Gives the body a pose, and updates its pose history and its dynamic tree. The caller must tell the
 * triggers. */
bool body_relocate(carom_world *world, carom_body slot, Pose pose);

/* Puts the body in the tree that its shape, contents and flags call for, or takes it out of any. */
bool body_link(carom_world *world, carom_body slot);
void body_unlink(carom_world *world, carom_body slot);

/* Appends at least the bodies whose bounds meet the region, from the layers in the set (1 << Layer). The
 * terrain is in none. */
bool bodies_near(carom_world *world, Bounds region, unsigned layers, BodyList *list);

#endif
