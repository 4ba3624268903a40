/* Searching the graph: A* to one goal, and Dijkstra's algorithm to all that can be reached. */
#ifndef CAROM_NAV_SEARCH_H
#define CAROM_NAV_SEARCH_H

#include "nav/landmarks.h"
#include "nav/queue.h"

#define UNREACHED UINT32_MAX

/* What it costs to pass an entity, or to take one of the user's links. It may be COST_CLOSED. */
typedef struct {
    int64_t id; /* the entity's, or else zero less the link's number */
    uint32_t cost;
} Toll;

typedef struct {
    uint32_t cost; /* from the start, or UNREACHED */
    uint32_t from;
} Visit;

typedef ARRAY(uint32_t) NodeList;

typedef struct {
    const Graph *graph;
    Landmarks landmarks;
    ARRAY(Toll) tolls;     /* by id */
    uint32_t closed_kinds; /* a bit for each */
    Visit *visits;         /* of each node, in the latest search; NULL before the first */
    NodeList visited;
    NodeQueue queue;
    bool failed; /* memory has run out in the latest search */
} Search;

/* Call it when the graph's nodes or links have changed. */
void search_forget(Search *search);
void search_free(Search *search);

/* A cost of zero lifts the toll. False when memory runs out. */
bool search_set_toll(Search *search, int64_t id, uint32_t cost);
uint32_t search_toll(const Search *search, int64_t id);

/* What a listed link costs now. It is COST_CLOSED or more if it is closed. */
uint32_t search_link_cost(const Search *search, const Node *from, const Link *link);

/* Whether there is a path. The cheapest is then in `visits`. */
bool search_path(Search *search, uint32_t start, uint32_t goal);

/* Lists in `visited` every node that costs no more than `most` from one of the starts. */
void search_flood(Search *search, const uint32_t *starts, size_t count, uint32_t most);

#endif
