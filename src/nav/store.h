/* A graph as bytes. Users keep these, so a change here needs a new version: see lua/carom/nav/stored.lua.
 *
 * All numbers are counts (base/wire.h), but for the coordinates of waypoints, which are doubles. First come
 * the patch, the count of nodes, and the survey's record. Then each node: its column and its height in
 * grains, both as differences from the node before; its way aside, storey, flags and sight; its eight steps;
 * and its links. A link is its end, as a difference, its cost, its kind and its waypoints. A waypoint is its
 * kind, its entity, and its position if it is a place. An entity is numbered by its order among the stage's
 * parts that links can name. */
#ifndef CAROM_NAV_STORE_H
#define CAROM_NAV_STORE_H

#include "nav/graph.h"

/* The user's links and the weights are left out. False when memory runs out. */
bool store_write(const Graph *graph, const Scout *scout, Wire *wire);

typedef enum { STORE_READ, STORE_DAMAGED, STORE_NO_MEMORY } StoreStatus;

/* Fills an empty graph, which is the caller's to free whatever the outcome. */
StoreStatus store_read(Graph *graph, const Scout *scout, WireReader wire);

#endif
