#include "broadphase/model.h"

/* A triangle whose height is below this share of its longest side has no normal worth the name. */
static const double SLIVER = 1e-12;

PolytopeStatus model_add_brush(Model *model, const Plane *planes, const uint32_t *surfaces, size_t count,
                               uint32_t contents)
{
    return brushes_add(&model->brushes, planes, surfaces, count, contents);
}

bool triangle_has_area(const Vec corners[3], Bounds *bounds)
{
    *bounds = bounds_add(bounds_add((Bounds){corners[0], corners[0]}, corners[1]), corners[2]);
    double size = vec_largest(vec_sub(bounds->high, bounds->low));
    Vec normal = vec_cross(vec_sub(corners[1], corners[0]), vec_sub(corners[2], corners[0]));
    return vec_length(normal) > greater(SLIVER * size * size, 1e-100);
}

uint32_t model_hit_contents(const Model *model, size_t piece)
{
    size_t brush_count = model->brushes.list.count;
    if (piece < brush_count)
        return model_contents(model, piece);
    Vec corners[3];
    Bounds bounds;
    model_corners(model, piece - brush_count, corners);
    return triangle_has_area(corners, &bounds) ? model_contents(model, piece) : 0;
}

void model_free(Model *model)
{
    ARRAY_FREE(model->vertices);
    ARRAY_FREE(model->triangles);
    ARRAY_FREE(model->materials);
    brushes_free(&model->brushes);
    mesh_free(&model->mesh);
    ARRAY_FREE(model->packets);
    bvh_free(&model->bvh);
    grid_free(&model->grid);
}

size_t model_bytes(const Model *model)
{
    return sizeof *model + model->mesh.bytes + model->packets.capacity * sizeof(Packet) +
           model->materials.capacity * sizeof(Material) + brushes_bytes(&model->brushes) +
           model->bvh.capacity * sizeof(BvhNode) + model->grid.count * sizeof(Column);
}
