/* A model in other units, or with another axis up. It is built anew so that it keeps the fast kernels. */
#include "broadphase/model.h"

#include "collide/convex.h"

static bool convert_brush(Model *copy, const BrushSet *set, size_t index, const Matrix *basis)
{
    const Brush *brush = &set->list.items[index];
    Convex solid = brush_convex(set, index);
    double scale = vec_length(basis->x);
    Plane planes[POLYTOPE_PLANE_LIMIT];
    uint32_t surfaces[POLYTOPE_PLANE_LIMIT];
    for (uint32_t i = 0; i < solid.core->face_count; i++) {
        Plane face = convex_face(&solid, i);
        planes[i] = (Plane){vec_unit(matrix_apply(basis, face.normal)), face.offset * scale};
        surfaces[i] = brush_surface_toward(set, brush, face.normal);
    }
    return model_add_brush(copy, planes, surfaces, solid.core->face_count, brush->contents) !=
           POLYTOPE_NO_MEMORY;
}

bool model_convert(Model *copy, const Model *model, const Matrix *basis)
{
    bool done = true;
    for (size_t i = 0; done && i < model->brushes.list.count; i++)
        done = convert_brush(copy, &model->brushes, i, basis);
    for (size_t i = 0; done && i < model->vertices.count; i++)
        done = ARRAY_PUSH(copy->vertices, matrix_apply(basis, mesh_vertex(&model->mesh, i)));
    for (size_t i = 0; done && i < model->triangles.count; i++)
        done = ARRAY_PUSH(copy->triangles, mesh_triangle(&model->mesh, i));
    for (size_t i = 0; done && i < model->materials.count; i++)
        done = ARRAY_PUSH(copy->materials, model->materials.items[i]);
    return done && model_finish(copy, UP_UNKNOWN);
}
