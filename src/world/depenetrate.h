/* The way out for a shape that is inside something. */
#ifndef CAROM_DEPENETRATE_H
#define CAROM_DEPENETRATE_H

#include "world/query.h"

typedef enum { ESCAPE_FOUND, ESCAPE_NONE, ESCAPE_NO_MEMORY } EscapeStatus;

/* Moves `position` to the nearest place at which the query's shape is inside nothing; it touches what it was
 * inside. ESCAPE_NONE if the search reaches its bound first. */
EscapeStatus depenetrate(Query *query, Vec *position);

#endif
