/* The links of a graph that is being built, in the order in which they were proved. */
#ifndef CAROM_NAV_DRAFTS_H
#define CAROM_NAV_DRAFTS_H

#include "nav/graph.h"

typedef struct {
    uint32_t from;
    Link link;
} Draft;

typedef struct {
    ARRAY(Draft) list;
    Waypoints vias;
    size_t loose; /* the waypoints at the end of `vias` that wait for their link */
    bool failed;  /* memory has run out */
} Drafts;

void drafts_free(Drafts *drafts);

/* Adds a waypoint to the link that is added next. */
void drafts_via(Drafts *drafts, Vec at, Kind kind, int64_t entity);

/* Gives the next link the door that lies between two places, if any does. Gives the toll for it, in spacings.
 */
double drafts_door(Drafts *drafts, Scout *scout, Vec from, Vec to);

/* The same for a gate that is known, or NULL. */
double drafts_gate(Drafts *drafts, const Part *gate);

void drafts_add(Drafts *drafts, uint32_t from, uint32_t to, Kind kind, uint32_t cost);

/* Adds a link between two nodes of a graph, with its door. `effort` is in spacings, beyond the distance and
 * the tolls. */
void drafts_link(Drafts *drafts, Scout *scout, const Graph *graph, uint32_t from, uint32_t to, Kind kind,
                 double effort);

/* Adds a link of a former graph, between other numbers. */
void drafts_copy(Drafts *drafts, const Graph *former, const Link *link, uint32_t from, uint32_t to);

/* Gives the graph its links, each node's in their order here. False when memory runs out. */
bool drafts_finish(const Drafts *drafts, Graph *graph);

#endif
