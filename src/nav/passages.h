/* Passages that the grid misses. A sweep that starts inside solids tells where it comes out of them and where
 * it meets the next, so one sweep inside a wall, and along it, finds a gap however narrow that is. */
#ifndef CAROM_NAV_PASSAGES_H
#define CAROM_NAV_PASSAGES_H

#include "nav/graph.h"

/* Looks for a place to stand at about the height `z`, on the two lines that cross at the middle of a column.
 * The middle of a narrow passage or a beam is preferred. It sets
 * the node's `z`, `aside` and flags for those. */
bool passage_find_aside(Scout *scout, Square column, double z, Node *node);

enum { MOST_CORNERS = 6 };

/* In spacings: no corner is farther from the start of its walk. */
enum { CORNER_RANGE = 3 };

typedef struct {
    int count;
    Vec at[MOST_CORNERS];
} Detour;

/* Looks for a walk that follows the walls in its way and turns round their ends, as a bug algorithm does. */
bool passage_thread(Scout *scout, Stance from, Vec to, Detour *detour);

/* Looks for a walk with one corner, halfway and in the middle of a narrow passage that curves. */
bool passage_bend(Scout *scout, Stance from, Vec to, Detour *detour);

/* Proves a detour the other way: from where it ended, to where it began. */
bool passage_reverse(Scout *scout, Stance from, Vec to, Detour *detour);

#endif
