/* The ALT heuristic: A*, landmarks and the triangle inequality. With teleporters, the straight-line distance
 * is no lower bound on a path's cost. The costs between every node and a few distant landmarks give one.
 * Weights and closed links only raise costs, so the bound holds with any. */
#ifndef CAROM_NAV_LANDMARKS_H
#define CAROM_NAV_LANDMARKS_H

#include "nav/graph.h"

enum { LANDMARKS = 8, MARKS = 2 * LANDMARKS };

/* A mark where there is no way. Every cost is below it. */
enum { MARK_NEVER = INT16_MAX };

/* For each landmark: the cost from it to a node, and MARK_NEVER less the cost from the node to it. Each can
 * only grow along a path by as much as the path costs. */
typedef struct {
    int16_t values[MARKS];
} Marks;

typedef struct {
    Marks *marks; /* of each node; NULL until they are made */
    int shift;    /* the bits that the costs have lost, in a large graph */
} Landmarks;

/* False when memory runs out. */
bool landmarks_make(Landmarks *landmarks, const Graph *graph);
void landmarks_free(Landmarks *landmarks);

/* Whether the marks show that there is no path. */
bool landmarks_rule_out(const Landmarks *landmarks, uint32_t start, uint32_t goal);

/* No path from a node to the goal costs less. Compilers make a few SIMD instructions of the loop. */
INLINE uint32_t landmarks_bound(const Landmarks *landmarks, uint32_t node, const Marks *goal)
{
    const Marks *marks = &landmarks->marks[node];
    int16_t most = 0;
    for (int i = 0; i < MARKS; i++) {
        int16_t gain = (int16_t)(goal->values[i] - marks->values[i]);
        most = (int16_t)(gain > most ? gain : most);
    }
    return UNLIKELY(landmarks->shift) && most ? (uint32_t)(most - 1) << landmarks->shift : (uint32_t)most;
}

#endif
