/* The readers of the three families of compiled maps. */
#ifndef CAROM_BSP_QUAKE_H
#define CAROM_BSP_QUAKE_H

#include "formats/bsp/file.h"

bool quake1_read(Bsp *bsp);
bool quake2_read(Bsp *bsp);
bool quake3_read(Bsp *bsp);

#endif
