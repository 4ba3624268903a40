/* The comments with which TrenchBroom starts a .map file: "// Game: Quake 2" and "// Format: Quake2". */
#ifndef CAROM_MAP_HEADER_H
#define CAROM_MAP_HEADER_H

#include "formats/map/contents.h"

typedef struct {
    Game rules;       /* by which brushes get their contents */
    const char *game; /* the value of `map.game` */
} MapDialect;

/* What the header of `file` says, and where it says nothing, what the sides of the parsed `map` show. */
MapDialect map_dialect(Span file, const MapText *map);

#endif
