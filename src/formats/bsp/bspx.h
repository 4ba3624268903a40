/* BSPX is a second directory, of named lumps, after a map's last lump. Its BRUSHLIST gives a Quake 1 map the
 * brushes of its source. */
#ifndef CAROM_BSP_BSPX_H
#define CAROM_BSP_BSPX_H

#include "formats/bsp/file.h"
#include "collide/polytope.h"

/* The brushes of one model. `next` is NULL if the file lists none for it. */
typedef struct {
    const uint8_t *next;
    uint32_t count;
} ListedBrushes;

typedef struct {
    Bounds bounds;
    int32_t kind; /* a leaf's contents */
    size_t count;
    Plane planes[POLYTOPE_PLANE_LIMIT];
} ListedBrush;

/* The lump of that name. It is empty if the file has none. */
Lump bspx_lump(Bsp *bsp, const char *name, size_t record_size);

/* Checks the BRUSHLIST, if there is one, and fills the entries of the models that it has. */
bool bspx_find_brushes(Bsp *bsp, ListedBrushes *models, size_t model_count);

/* Takes the next brush. False after the last, and on failure. */
bool bspx_next_brush(Bsp *bsp, ListedBrushes *brushes, ListedBrush *brush);

#endif
