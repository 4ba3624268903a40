/* A rim is a way out of a node in which it has no walk. The links that are not walks start at rims. */
#ifndef CAROM_NAV_RIM_H
#define CAROM_NAV_RIM_H

#include "nav/drafts.h"

typedef struct {
    Scout *scout;
    const Graph *graph;
    Drafts *drafts;
    double bottom; /* nothing lands below this height */
    uint32_t node;
    Square column;
    Stance stance;
    int way;
    Bounds seen; /* around the places that the node's links depend on */
} Rim;

/* The nodes of a column, on which the rim's links then depend. */
INLINE NodeRange rim_nodes_in(Rim *rim, Square column)
{
    rim->seen = bounds_add(rim->seen, column_middle(column, rim->graph->spacing, 0));
    return graph_nodes_in(rim->graph, column, 0);
}

INLINE bool rim_has(const Rim *rim, uint32_t node, uint32_t flags)
{
    return rim->graph->nodes[node].flags & flags;
}

INLINE void rim_link(Rim *rim, uint32_t to, Kind kind, double effort)
{
    drafts_link(rim->drafts, rim->scout, rim->graph, rim->node, to, kind, effort);
}

#endif
