/* Queries with many answers. Each appends to a list, and gives false when memory runs out. */
#ifndef CAROM_WORLD_QUERY_ALL_H
#define CAROM_WORLD_QUERY_ALL_H

#include "world/query.h"

typedef ARRAY(carom_hit) HitList;

/* A hit for each time that the shape passes into a body, or into other contents of it, nearest first. */
bool query_all_hits(const Query *query, Vec from, Vec to, HitList *hits);

/* The bodies that the shape is inside, in no order. */
bool query_all_overlaps(const Query *query, Vec position, BodyList *bodies);

/* The bodies that the filter admits and that the shape might meet within a margin of the line, in no order.
 */
bool query_all_candidates(const Query *query, Vec from, Vec to, double margin, BodyList *bodies);

#endif
