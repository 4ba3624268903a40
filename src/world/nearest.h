/* The surface that is nearest to a shape. */
#ifndef CAROM_WORLD_NEAREST_H
#define CAROM_WORLD_NEAREST_H

#include "world/query.h"

/* Reports it as a hit, if it is within the distance. The fraction is the gap as a share of that distance, and
 * the position is where the shape would touch. A shape that is inside something is reported as a trace is. */
void query_nearest(Query *query, Vec position, double distance, carom_hit *hit);

#endif
