/* The .map files of level editors, in every dialect from Quake to Quake 3. */
#ifndef CAROM_MAP_H
#define CAROM_MAP_H

#include "formats/draft.h"

/* Takes decoded text. */
bool map_read(Draft *draft, Span text);

#endif
