/* What a query into the past needs besides poses: what bodies were before they changed, and when they were
 * teleported. Such changes are few, so a world has one list of them. Lua keeps the same list, for snapshots
 * and checkpoints. Between two ticks, a body is as it was at the later. */
#ifndef CAROM_WORLD_CHANGES_H
#define CAROM_WORLD_CHANGES_H

#include "world/body.h"

bool changes_have(const carom_world *world, int64_t id, int64_t tick, bool teleport);

/* Adds a change, and retains its shape. There must be room. False if the body has one of that kind and tick.
 */
bool changes_add(carom_world *world, Change change);

/* Drops those up to a tick. */
void changes_forget(carom_world *world, double tick);

/* The body as it was at a tick. False if it did not exist yet, or had no contents. */
bool changes_body_at(const carom_world *world, const Body *body, double tick, Body *then);

/* Whether the list has a change of the body other than a teleport. */
bool changes_altered(const carom_world *world, const Body *body);

#endif
