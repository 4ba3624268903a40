/* Drops, jumps, swimming up and climbing. */
#ifndef CAROM_NAV_LEDGES_H
#define CAROM_NAV_LEDGES_H

#include "nav/rim.h"

void ledges_link(Rim *rim);

/* Links the drop through a trapdoor, if the node `lid` is on one and the rim's own node is not. */
void ledges_link_hatch(Rim *rim, uint32_t lid);

/* Where the run-up for a leap between two places starts, but for its height. */
Vec ledges_run_up(const Scout *scout, Vec from, Vec to);

#endif
