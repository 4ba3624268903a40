/* Decides the contents of the brushes of a .map file. A compiler learns them from flags, and from texture and
 * shader files. Those files are not at hand here, so the games' conventional texture names stand in for
 * them. */
#ifndef CAROM_MAP_CONTENTS_H
#define CAROM_MAP_CONTENTS_H

#include "formats/map/syntax.h"

/* Half-Life follows the rules of Quake 1. */
typedef enum { GAME_QUAKE1, GAME_QUAKE2, GAME_QUAKE3 } Game;

/* Given in place of contents for an origin brush, which marks its entity's pivot. */
#define MAP_PIVOT (CAROM_ALL + 1U)

Game map_game(const MapText *map);

uint32_t map_brush_contents(const MapText *map, const MapBrush *brush, Game game);
uint32_t map_patch_contents(const MapPatch *patch);

#endif
