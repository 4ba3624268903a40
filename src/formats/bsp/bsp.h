/* Compiled maps: Quake 1, 2 and 3, and Half-Life. */
#ifndef CAROM_BSP_BSP_H
#define CAROM_BSP_BSP_H

#include "formats/builder.h"

/* Whether the file starts as a compiled map does. That includes kinds that bsp_read refuses by name. */
bool bsp_detect(Span file);

Reader bsp_read;

#endif
