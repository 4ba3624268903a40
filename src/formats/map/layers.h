/* TrenchBroom's layers and groups, as far as they decide what is left out of an export. */
#ifndef CAROM_MAP_LAYERS_H
#define CAROM_MAP_LAYERS_H

#include "formats/map/syntax.h"

/* Sets `omitted`, which has an element for each entity, where it is an omitted layer or lies in one.
 * `world` is the entity that stands for the default layer, or NULL. Refuses groups that hold each other. */
bool map_find_omitted(MapBuilder *builder, const MapText *map, const MapEntity *world, bool *omitted);

#endif
