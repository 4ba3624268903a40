/* Draws the surfaces of Quake 3: lists of triangles, and patches. Their vertices hold every coordinate. */
#ifndef CAROM_DRAW_QUAKE3_SURFACES_H
#define CAROM_DRAW_QUAKE3_SURFACES_H

#include "formats/bsp/file.h"

typedef struct {
    Lump shaders, vertices, surfaces, models;
} SurfaceLumps;

/* Call it once the models have been read. It does nothing unless the builder draws. */
bool draw_quake3(Bsp *bsp, SurfaceLumps lumps);

#endif
