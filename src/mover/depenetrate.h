/* The way out for a shape that is inside something. */
#ifndef CAROM_MOVER_DEPENETRATE_H
#define CAROM_MOVER_DEPENETRATE_H

#include "world/query.h"

typedef enum { ESCAPE_FOUND, ESCAPE_NONE, ESCAPE_NO_MEMORY } EscapeStatus;

/* Enough to get out from deep inside the walls of a level. */
enum { DEPENETRATE_TRIES = 4096 };

/* Moves `position` to the nearest place at which the query's shape is inside nothing; it touches what it was
 * inside. ESCAPE_NONE if it has not been found after that many tries. */
EscapeStatus depenetrate(Query *query, size_t tries, Vec *position);

#endif
