/* The baked light of a face in Quake 1, Half-Life and Quake 2: a small grid of samples for each of up to four
 * light styles. The file gives only where the samples start. The grid's size follows from the face's corners
 * and its texture's projection, unless the BSPX lump DECOUPLED_LM gives the face a grid of its own. */
#ifndef CAROM_DRAW_BSP_LIGHT_H
#define CAROM_DRAW_BSP_LIGHT_H

#include "formats/bsp/file.h"
#include "formats/draw/projection.h"
#include "formats/draw/drawing.h"

typedef struct {
    Lump samples;       /* bytes; empty in a level without light */
    size_t channels;    /* the bytes in a sample */
    size_t offset_unit; /* the bytes that one unit of a face's offset stands for */
    Lump grids;         /* DECOUPLED_LM, by face */
    Lump shifts;        /* LMSHIFT, by face: the power of two of the texels in a sample */
    float black[2], neutral[2];
    bool warned;
} BspLight;

typedef struct {
    uint32_t number;
    const uint8_t *styles; /* four of them, and then the offset */
    Projection texture;
    bool glows; /* without samples it is drawn at full brightness, not black */
} LitFace;

/* `samples` is the file's own lump, and `channels` 1 or 3. */
bool bsp_light_start(Bsp *bsp, BspLight *light, Lump samples, size_t channels);

/* Copies the face's light into the lightmap, and sets `luxel` in its corners. */
bool bsp_light_face(Bsp *bsp, BspLight *light, const LitFace *face, DrawVertex *corners, size_t count);

/* Reads two rows of four floats. */
bool bsp_projection(Bsp *bsp, const uint8_t *at, Projection *projection);

#endif
