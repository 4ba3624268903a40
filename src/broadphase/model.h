/* A model is static geometry: convex brushes and triangles under one BVH and grid. It is filled, then
 * finished, and never changes afterwards. */
#ifndef CAROM_BROADPHASE_MODEL_H
#define CAROM_BROADPHASE_MODEL_H

#include "base/memory.h"
#include "collide/brush.h"
#include "collide/polytope.h"
#include "broadphase/grid.h"
#include "broadphase/mesh.h"
#include "broadphase/packet.h"

enum { MODEL_PIECE_LIMIT = 1 << 26 };

/* An item of a model's BVH is a brush's number, or a packet's with this mark. */
#define MODEL_PACKET 0x40000000U

/* Surface numbers belong to whoever fills the model; 0 means no name. */
typedef struct {
    uint32_t surface, contents;
} Material;

/* The pieces are numbered brushes first. To add triangles, fill the first three arrays directly: every
 * index must be in range. A triangle without area is kept, and never hit. Finishing moves the vertices and
 * triangles into `mesh`, and leaves only the counts of those two arrays. All zero is an empty model. */
typedef struct Model {
    ARRAY(Vec) vertices;
    ARRAY(Triangle) triangles;
    ARRAY(Material) materials;
    BrushSet brushes;
    Mesh mesh;
    ARRAY(Packet) packets;
    Vec origin;   /* the BVH and the packets count from here, so that floats serve however far out it lies */
    double slack; /* what the narrowphase can lose to rounding at that distance */
    Bvh bvh;
    Grid grid;
    Bounds bounds; /* around every piece, those without contents too; zero if there is none */
    uint32_t contents;
    uint32_t common_contents; /* those that every material has */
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

/* The contents with which a piece can be hit. */
uint32_t model_hit_contents(const Model *model, size_t piece);

/* Gives its bounds too. */
bool triangle_has_area(const Vec corners[3], Bounds *bounds);

void model_free(Model *model);
size_t model_bytes(const Model *model);

INLINE void model_corners(const Model *model, size_t triangle, Vec corners[3])
{
    uint32_t indices[3];
    mesh_indices(&model->mesh.corners, triangle, 3, indices);
    corners[0] = mesh_vertex(&model->mesh, indices[0]);
    corners[1] = mesh_vertex(&model->mesh, indices[1]);
    corners[2] = mesh_vertex(&model->mesh, indices[2]);
}

INLINE Material model_material(const Model *model, size_t triangle)
{
    return model->materials.items[model->materials.count == 1 ? 0 : mesh_material(&model->mesh, triangle)];
}

INLINE uint32_t model_contents(const Model *model, size_t piece)
{
    size_t brush_count = model->brushes.list.count;
    return piece < brush_count ? model->brushes.list.items[piece].contents
                               : model_material(model, piece - brush_count).contents;
}

/* Whether a piece that is a triangle has contents in the mask. */
INLINE bool model_admits(const Model *model, uint32_t piece, uint32_t mask)
{
    return model->common_contents & mask ||
           model_material(model, piece - model->brushes.list.count).contents & mask;
}

INLINE const Packet *model_packet(const Model *model, uint32_t item)
{
    return &model->packets.items[item & ~MODEL_PACKET];
}

/* Takes a swept AABB from the model's coordinates into those of its BVH and packets. */
INLINE SweptAabb model_swept_aabb(const Model *model, SweptAabb swept)
{
    return (SweptAabb){vec_sub(swept.from, model->origin), swept.delta,
                       vec_add(swept.half, vec_all(model->slack))};
}

#endif
