/* The readers of the three families of compiled maps. */
#ifndef CAROM_QUAKE_H
#define CAROM_QUAKE_H

#include "formats/bsp_file.h"

bool quake1_read(Bsp *bsp);
bool quake2_read(Bsp *bsp);
bool quake3_read(Bsp *bsp);

#endif
