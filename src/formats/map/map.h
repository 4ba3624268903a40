/* The .map files of level editors, in every dialect from Quake to Quake 3. */
#ifndef CAROM_MAP_MAP_H
#define CAROM_MAP_MAP_H

#include "formats/builder.h"

/* Both take decoded text. */
bool map_detect(Span text);
Reader map_read;

#endif
