/* Building a graph, in slices, so that the caller can report progress between them. An update is a build that
 * has a former graph to take from: it sweeps only near the change, and copies the rest. */
#ifndef CAROM_NAV_BUILD_H
#define CAROM_NAV_BUILD_H

#include "nav/field.h"

typedef enum { BUILD_FLOORS, BUILD_WALKS, BUILD_JUMPS, BUILD_DONE, BUILD_FAILED } BuildPhase;

typedef struct {
    Scout *scout;
    Survey survey;
    Field field;
    Drafts drafts;
    Graph graph;
    uint32_t *order; /* the site of each node */
    Patch changed;   /* the columns whose nodes or walks may differ from the former graph's */
    bool only_nodes;
    BuildPhase phase;
    size_t done, total; /* of the phase */
} Build;

/* The build must be all zero. `former` may be NULL, and `change` is then not read. */
void build_begin(Build *build, Scout *scout, Patch patch, const Graph *former, Bounds change);
void build_free(Build *build);

/* Does about a hundredth of a phase, and gives which phase that was, and how much of it is done. The graph is
 * ready once this gives BUILD_DONE. It gives BUILD_FAILED when memory runs out. */
BuildPhase build_advance(Build *build, double *share);

#endif
