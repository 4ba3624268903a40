/* A model is static geometry: convex brushes and triangles under one BVH and grid. It is filled, then
 * finished, and never changes afterwards. */
#ifndef CAROM_BROADPHASE_MODEL_H
#define CAROM_BROADPHASE_MODEL_H

#include "base/memory.h"
#include "collide/brush.h"
#include "collide/polytope.h"
#include "broadphase/grid.h"

enum { MODEL_PIECE_LIMIT = 1 << 26 };

/* Seen from the front, the corners run anticlockwise. */
typedef struct {
    uint32_t corners[3];
    uint32_t material;
} Triangle;

/* Surface numbers belong to whoever fills the model; 0 means no name. */
typedef struct {
    uint32_t surface, contents;
} Material;

/* The pieces are numbered brushes first. To add triangles, fill the first three arrays directly: every
 * index must be in range. A triangle without area is kept, and never hit. All zero is an empty model. */
typedef struct Model {
    ARRAY(Vec) vertices;
    ARRAY(Triangle) triangles;
    ARRAY(Material) materials;
    BrushSet brushes;
    Bvh bvh;
    Grid grid;
    Bounds bounds; /* around every piece, those without contents too; zero if there is none */
    uint32_t contents;
} Model;

/* Adds the brush inside the planes. `surfaces` has a number for each plane. */
PolytopeStatus model_add_brush(Model *model, const Plane *planes, const uint32_t *surfaces, size_t count,
                               uint32_t contents);

/* Builds the BVH and the grid. `up` is an axis or UP_UNKNOWN, and matters only to speed. False when memory
 * runs out. */
bool model_finish(Model *model, int up);

/* Fills and finishes an empty model with a copy of another under a matrix that only scales evenly and
 * exchanges axes. False when memory runs out. */
bool model_convert(Model *copy, const Model *model, const Matrix *basis);

/* The bounds of a piece, and the contents with which it can be hit. */
uint32_t model_piece(const Model *model, size_t piece, Bounds *bounds);

void model_free(Model *model);
size_t model_bytes(const Model *model);

INLINE void model_corners(const Model *model, size_t triangle, Vec corners[3])
{
    const uint32_t *indices = model->triangles.items[triangle].corners;
    corners[0] = model->vertices.items[indices[0]];
    corners[1] = model->vertices.items[indices[1]];
    corners[2] = model->vertices.items[indices[2]];
}

INLINE Material model_material(const Model *model, size_t triangle)
{
    return model->materials.items[model->triangles.items[triangle].material];
}

INLINE uint32_t model_contents(const Model *model, size_t piece)
{
    size_t brush_count = model->brushes.list.count;
    return piece < brush_count ? model->brushes.list.items[piece].contents
                               : model_material(model, piece - brush_count).contents;
}

#endif
