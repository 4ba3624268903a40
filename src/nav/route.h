/* The waypoints of the path that a search has found. */
#ifndef CAROM_NAV_ROUTE_H
#define CAROM_NAV_ROUTE_H

#include "nav/search.h"

/* Lists the waypoints from after the search's start to a node that it reached, in the world's axes. If the
 * start is on a lift, one of KIND_CARRIER first names that. A gate comes before the waypoints of its link, as
 * one of KIND_GATE. The `entity` of one of KIND_ADDED is the number of the user's link. False when memory
 * runs out. */
bool route_to(const Search *search, Scout *scout, uint32_t end, Waypoints *route);

/* The gates alone. */
bool route_gates(const Search *search, uint32_t end, Waypoints *route);

/* The kind that users know a link by. */
Kind route_kind(Kind kind);

#endif
