/* The ALT heuristic: A*, landmarks and the triangle inequality. With teleporters, the straight-line distance
 * is no lower bound on a path's cost. The costs between every node and a few distant landmarks give one.
 * Weights and closed links only raise costs, so the bound holds with any. */
#ifndef CAROM_NAV_LANDMARKS_H
#define CAROM_NAV_LANDMARKS_H

#include "nav/graph.h"

enum { LANDMARKS = 4, MARKS = 2 * LANDMARKS };

/* A cost fits below MARK_LIMIT, so that the difference from MARK_NEVER, where there is no way, lies above. */
enum { MARK_LIMIT = 1 << 15, MARK_NEVER = UINT16_MAX };

/* For each landmark: the cost from it to a node, and MARK_NEVER less the cost from the node to it. Each can
 * only grow along a path by as much as the path costs. */
typedef struct {
    uint16_t values[MARKS];
} Marks;

typedef struct {
    Marks *marks; /* of each node; NULL until they are made */
    int shift;    /* the bits that the costs have lost, in a large graph */
} Landmarks;

/* False when memory runs out. */
bool landmarks_make(Landmarks *landmarks, const Graph *graph);
void landmarks_free(Landmarks *landmarks);

/* No path from a node to the goal costs less. It is COST_CLOSED if there is surely none. */
INLINE uint32_t landmarks_bound(const Landmarks *landmarks, uint32_t node, const Marks *goal)
{
    const Marks *marks = &landmarks->marks[node];
    uint16_t most = 0;
    for (int i = 0; i < MARKS; i++) {
        uint16_t from = marks->values[i], to = goal->values[i];
        uint16_t gain = (uint16_t)((to > from ? to : from) - from);
        most = gain > most ? gain : most;
    }
    if (UNLIKELY(most >= MARK_LIMIT))
        return COST_CLOSED;
    return landmarks->shift && most ? (uint32_t)(most - 1) << landmarks->shift : most;
}

#endif
