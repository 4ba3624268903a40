/* Queries whose shape is a compound. Such a query sweeps the box around all the parts, which serves for
 * culling. Wherever pieces are met, each part runs as a convex query of its own, and the outcomes are joined.
 */
#ifndef CAROM_WORLD_QUERY_PARTS_H
#define CAROM_WORLD_QUERY_PARTS_H

#include "world/query_state.h"

/* Makes a query one of a compound under a matrix or NULL. */
void query_set_compound(Query *query, const carom_shape *shape, const Matrix *basis);

/* A point or a convex shape is one part. */
INLINE uint32_t query_part_count(const Query *query)
{
    return query->compound ? query->compound->part_count : 1;
}

/* Makes the query of one part alone. If the whole is aimed, so is the part. */
void query_part(const Query *query, uint32_t part, Query *alone);

/* Adds what one part met to what those before it met. */
void query_join_part(const carom_world *world, HitCollector *all, const HitCollector *own, uint32_t part);

/* From where to where the parts lie along a unit direction, from the shape's origin. */
Interval query_parts_interval(const Query *query, Vec direction);

#endif
