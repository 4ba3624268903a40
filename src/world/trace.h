/* A trace moves a query along a line, and reports the first thing in its way. docs/traces.md has the rules.
 */
#ifndef CAROM_WORLD_TRACE_H
#define CAROM_WORLD_TRACE_H

#include "world/query.h"

void query_trace(Query *query, Vec from, Vec to, carom_hit *hit);

/* Fills in a hit from a contact, which stops the mover no sooner than `earliest`. A contact that starts
 * inside makes it all solid. */
void query_report(const Query *query, const Hit *found, double earliest, carom_hit *hit);

#endif
