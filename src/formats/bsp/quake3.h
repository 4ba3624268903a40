/* The reader of the compiled maps of Quake 3. */
#ifndef CAROM_BSP_QUAKE3_H
#define CAROM_BSP_QUAKE3_H

#include "formats/bsp/file.h"

bool quake3_read(Bsp *bsp);

#endif
