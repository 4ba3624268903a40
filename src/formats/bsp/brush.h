/* The brushes of Quake 2 and Quake 3, which both store as a run of sides, each a plane and a texture. */
#ifndef CAROM_BSP_BRUSH_H
#define CAROM_BSP_BRUSH_H

#include "formats/bsp/file.h"

/* The bits that mean the same in both games. */
enum { BSP_SOLID_BIT = 1, BSP_SKY_FLAG = 4 };

typedef struct {
    Lump planes, sides, textures;
    size_t name_offset, name_size, flags_offset; /* within a texture's record */
    uint32_t ladder_flag;                        /* of a texture; 0 if the game has none */
    /* A direct-mapped cache from texture to surface number, which saves hashing the name of every side. */
    struct {
        const uint8_t *texture;
        uint32_t surface;
    } recent[256];
} BrushLumps;

/* The contents that the bits common to both games stand for. */
uint32_t bsp_contents(uint32_t bits);

/* The contents of a brush or patch, given the flags of its textures. */
uint32_t bsp_flagged_contents(const BrushLumps *lumps, uint32_t contents, uint32_t flags);

/* Adds the brush whose record starts with its first side and its number of sides. */
bool bsp_brush(Bsp *bsp, BrushLumps *lumps, const uint8_t *record, uint32_t contents, uint32_t model);

#endif
