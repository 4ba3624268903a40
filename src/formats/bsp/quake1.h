/* The reader of the compiled maps of Quake 1 and Half-Life. */
#ifndef CAROM_BSP_QUAKE1_H
#define CAROM_BSP_QUAKE1_H

#include "formats/bsp/file.h"

bool quake1_read(Bsp *bsp);

#endif
