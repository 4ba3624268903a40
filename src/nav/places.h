/* Questions about places that need not be nodes. */
#ifndef CAROM_NAV_PLACES_H
#define CAROM_NAV_PLACES_H

#include "nav/search.h"

/* The nearest node on the point's side of any wall or floor, or NO_NODE if none is near. */
uint32_t places_snap(Scout *scout, const Graph *graph, Vec point);

/* Of the nodes that the latest search visited, the one nearest to a point. */
uint32_t places_nearest_visited(const Search *search, Vec point);

/* Whether a walker gets from one point to another in a straight line, past no gate and nothing closed. If
 * not, `end` is how far it gets. */
bool places_can_walk(Scout *scout, const Search *search, Vec from, Vec to, Vec *end);

/* A walk from a node, toward a point, that touches a button, a trigger or a key. */
typedef struct {
    uint32_t node;
    Vec toward;
} Approach;

enum { MOST_APPROACHES = 3 };

/* The opener is a body of the game's world. `trodden` says that standing on it presses it. */
int places_approach(Scout *scout, const Graph *graph, const carom_world *world, carom_body opener,
                    bool trodden, Approach found[MOST_APPROACHES]);

#endif
