/* What a map builder holds for drawing. Readers fill it through draw.h and lightmap.h. */
#ifndef CAROM_DRAW_DRAWING_H
#define CAROM_DRAW_DRAWING_H

#include "base/vec.h"
#include "formats/io/names.h"

/* In the file's own units and axes. Start from all zero. Equal vertices are stored once, by their bytes, so
 * the struct must have no padding. */
typedef struct {
    Vec position;
    Vec normal;         /* of any length; zero stands for the triangle's own */
    double uv[2];       /* from the top left of the picture */
    float luxel[2];     /* where it lies in the lightmap, in pixels from the top left */
    uint8_t color[4];   /* red, green, blue and alpha, for a target that has colours */
    uint32_t in_texels; /* 1 if `uv` counts pixels, and is still to be divided by the texture's size */
} DrawVertex;

typedef enum { DRAW_PLAIN, DRAW_LIQUID, DRAW_SKY } DrawKind;

enum {
    LIGHTMAP_SIDE_LIMIT = 16384,
    LIGHTMAP_PIECE_LIMIT = 1024, /* along either side of one rectangle */
    LIGHTMAP_CHANNELS = 4,
    LIGHTMAP_NEUTRAL = 128 /* the light that shows a texture as it is */
};

typedef struct {
    uint32_t x, y;
} Luxel;

/* All zero is a level without baked light. */
typedef struct {
    uint32_t width, height;
    ARRAY(uint8_t) pixels;
    Luxel shelves[LIGHTMAP_PIECE_LIMIT + 1]; /* by height, the next free place; x is 0 until there is one */
} Lightmap;

/* The triangles that share a model, a part and a surface. */
typedef struct {
    uint32_t model, part, surface;
    DrawKind kind;
    bool has_colors, is_tool;
    uint32_t texture_size[2];
    ARRAY(uint32_t) corners; /* three vertex numbers a triangle */
} DrawBatch;

typedef struct Drawing {
    Names surfaces;
    Names vertices;   /* each name is the bytes of a DrawVertex */
    Names batch_keys; /* each is the bytes of (model, part, surface) */
    ARRAY(DrawBatch) batches;
    size_t triangle_count;
    Lightmap lightmap;
    Matrix turn; /* with `scale`, from the file's convention to the map's */
    double scale;
} Drawing;

/* Records the conversion, and frees what only adding needed. */
void drawing_finish(Drawing *drawing, Matrix turn, double scale);

/* A vertex of a finished drawing, in the map's convention. */
DrawVertex drawing_vertex(const Drawing *drawing, uint32_t number);

/* Takes NULL too. */
void drawing_free(Drawing *drawing);

#endif
