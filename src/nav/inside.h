/* Choosing the regions that are inside the level. Geometry alone cannot always tell a roof from a floor, so
 * seeds, which are points known to be inside, decide where there are any. */
#ifndef CAROM_NAV_INSIDE_H
#define CAROM_NAV_INSIDE_H

#include "nav/survey.h"

/* Marks the floors that are inside with SPAN_INSIDE. */
void inside_choose(Survey *survey);

#endif
