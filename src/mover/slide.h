/* Sliding: what is left of a blocked move goes on along the surfaces that block it, or over them if they are
 * no higher than a step. A slide meets at most CAROM_SLIDE_HITS surfaces, and ends at the last. */
#ifndef CAROM_MOVER_SLIDE_H
#define CAROM_MOVER_SLIDE_H

#include "mover/mover.h"

/* Steps over what the mover has just hit if that is a riser, and gives true; the landing, if any, then takes
 * the hit's place. Otherwise it gives the normal to slide along in `wall`. `rest` is what is left of the
 * move. */
bool slide_try_step(Mover *mover, carom_hit *hit, Vec rest, Vec *wall);

#endif
