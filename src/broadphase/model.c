#include "broadphase/model.h"

/* A triangle whose height is below this share of its longest side has no normal worth the name. */
static const double SLIVER = 1e-12;

PolytopeStatus model_add_brush(Model *model, const Plane *planes, const uint32_t *surfaces, size_t count,
                               uint32_t contents)
{
    return brushes_add(&model->brushes, planes, surfaces, count, contents);
}

static bool has_area(const Vec corners[3], Bounds bounds)
{
    double size = vec_largest(vec_sub(bounds.high, bounds.low));
    Vec normal = vec_cross(vec_sub(corners[1], corners[0]), vec_sub(corners[2], corners[0]));
    return vec_length(normal) > greater(SLIVER * size * size, 1e-100);
}

uint32_t model_piece(const Model *model, size_t piece, Bounds *bounds)
{
    size_t brush_count = model->brushes.list.count;
    if (piece < brush_count) {
        *bounds = model->brushes.list.items[piece].box;
        return model->brushes.list.items[piece].contents;
    }
    Vec corners[3];
    model_corners(model, piece - brush_count, corners);
    *bounds = bounds_add(bounds_add((Bounds){corners[0], corners[0]}, corners[1]), corners[2]);
    return has_area(corners, *bounds) ? model_material(model, piece - brush_count).contents : 0;
}

bool model_finish(Model *model, int up)
{
    size_t pieces = model->brushes.list.count + model->triangles.count, count = 0;
    BvhLeaf *leaves = pieces <= MODEL_PIECE_LIMIT ? memory_aligned(pieces, sizeof *leaves) : NULL;
    if (!leaves)
        return false;
    model->bounds = pieces ? BOUNDS_EMPTY : (Bounds){{0, 0, 0}, {0, 0, 0}};
    for (size_t piece = 0; piece < pieces; piece++) {
        Bounds bounds;
        uint32_t contents = model_piece(model, piece, &bounds);
        model->bounds = bounds_join(model->bounds, bounds);
        if (contents)
            leaves[count++] = bvh_leaf(bounds, (uint32_t)piece, contents);
    }
    bool built = bvh_build(&model->bvh, leaves, count);
    memory_free(leaves);
    model->contents = model->bvh.contents;
    return built && grid_build(&model->grid, &model->bvh, up);
}

void model_free(Model *model)
{
    ARRAY_FREE(model->vertices);
    ARRAY_FREE(model->triangles);
    ARRAY_FREE(model->materials);
    brushes_free(&model->brushes);
    bvh_free(&model->bvh);
    grid_free(&model->grid);
}

size_t model_bytes(const Model *model)
{
    return sizeof *model + model->vertices.capacity * sizeof(Vec) +
           model->triangles.capacity * sizeof(Triangle) + model->materials.capacity * sizeof(Material) +
           brushes_bytes(&model->brushes) + model->bvh.capacity * sizeof(BvhNode) +
           model->grid.count * sizeof(Column);
}
