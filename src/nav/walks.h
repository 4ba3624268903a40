/* Walking from a site to the eight columns around it. */
#ifndef CAROM_NAV_WALKS_H
#define CAROM_NAV_WALKS_H

#include "nav/field.h"
#include "nav/passages.h"

/* In columns, beyond the shape's reach: how far from a site the world can matter to its walks. */
enum { WALK_SIGHT = CORNER_RANGE + 2 };

/* Proves the walks of an admitted site, or takes them over from the former graph, and admits their ends. */
void walks_spread(Field *field, uint32_t number);

#endif
