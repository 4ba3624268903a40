/* Links up lifts. The stage has each at the bottom, so its deck has nodes. */
#ifndef CAROM_NAV_LIFTS_H
#define CAROM_NAV_LIFTS_H

#include "nav/drafts.h"

/* Whoever sets a lift off goes up with it, and so cannot walk on to anywhere that the lift leaves behind.
 * This takes those links away, and adds the ones off each lift at the top. */
void lifts_link(Scout *scout, Graph *graph, Drafts *drafts);

/* The lift whose deck a node is on, or NULL. */
const Part *lifts_under(Scout *scout, const Graph *graph, uint32_t node);

#endif
