/* Corrects the first hit of a trace where several pieces are near each other. There are two faults:
 *
 * - An internal edge: where two pieces adjoin, the sides that they turn to each other are no surface of the
 *   whole, and must not supply a normal.
 * - A corner: the piece that the mover strikes first is not always the one whose skin it reaches first. */
#ifndef CAROM_WORLD_INTERNAL_EDGE_H
#define CAROM_WORLD_INTERNAL_EDGE_H

#include "world/query.h"

/* Call it when the collector's `rival` stops the mover sooner than its first contact, or when that is near an
 * edge. It queries again, and leaves the contact that should stop the mover, if any, as the collector's
 * first. No stop comes before `earliest`. */
void internal_edge_settle(Query *query, double earliest);

#endif
