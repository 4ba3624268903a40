/* The first thing struck is not always the first whose skin is reached, nor is every side of a piece a
 * surface of the whole. */
#ifndef CAROM_WORLD_INTERNAL_EDGE_H
#define CAROM_WORLD_INTERNAL_EDGE_H

#include "world/query.h"

/* After a search whose `rival` stops the mover sooner than its first contact, or whose first is near an edge:
 * searches again, and leaves the contact that should stop it, if any, as the first. No stop comes before
 * `earliest`.
 */
void internal_edge_settle(Query *query, double earliest);

#endif
