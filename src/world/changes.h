/* What a query into the past needs besides poses: what bodies were before they changed, and when they were
 * teleported. Such changes are few, so a world has one list of them. Lua keeps the same list, for snapshots
 * and checkpoints. Between two ticks, a body is as it was at the later. */
#ifndef CAROM_WORLD_CHANGES_H
#define CAROM_WORLD_CHANGES_H

#include "world/query.h"

/* Adds a change, and retains its shape. There must be room. False if the body has one of that kind and tick.
 */
bool changes_add(carom_world *world, Change change);

/* Drops those up to a tick. */
void changes_forget(carom_world *world, double tick);

/* The body as it was at a tick. False if it did not exist yet, or had no contents. */
bool changes_body_at(const carom_world *world, const Body *body, double tick, Body *then);

/* query_visit_bodies for a query into the past. A body's entry in the trees says nothing of what it was
 * before a change, so each that has changed is visited wherever it is. */
void changes_visit_bodies(const Query *query, const double *limit, BvhVisitor *visitor, void *context);

#endif
