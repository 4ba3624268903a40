/* Draws the faces of Quake 1, Half-Life and Quake 2, which keep them in the same records. */
#ifndef CAROM_DRAW_BSP_FACES_H
#define CAROM_DRAW_BSP_FACES_H

#include "formats/bsp/quake1_faces.h"

/* Call these once the models have been read. They do nothing unless the builder draws. */
bool draw_quake1(Bsp *bsp, const FaceLumps *lumps, const Lump *models);
bool draw_quake2(Bsp *bsp, const Lump *planes, const Lump *mappings, const Lump *models);

#endif
