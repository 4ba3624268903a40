/* The reader of the compiled maps of Quake 2. */
#ifndef CAROM_BSP_QUAKE2_H
#define CAROM_BSP_QUAKE2_H

#include "formats/bsp/file.h"

bool quake2_read(Bsp *bsp);

#endif
