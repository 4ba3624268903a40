#include "formats/builder_output.h"

#include "formats/builder.h"
#include "formats/builder_finish.h"

BuilderStats builder_stats(const MapBuilder *builder)
{
    BuilderStats stats = {.brushes = builder->stored_brushes > 0 ? builder->stored_brushes
                                                                 : builder->derived_brushes,
                          .triangles = builder->triangle_count,
                          .models = builder->models.count - 1};
    for (size_t i = 0; i < builder->models.count; i++)
        stats.bytes += model_bytes(builder->models.items[i].shape->model);
    return stats;
}

size_t builder_keys_end(const MapBuilder *builder, size_t definition)
{
    return definition + 1 < builder->definitions.count ? builder->definitions.items[definition + 1].first_key
                                                       : strings_count(&builder->keys);
}

/* `copies` has, for each vertex of the whole, its index in the part plus one, or 0. */
static bool copy_triangle(Model *part, const Model *whole, Triangle triangle, uint32_t *copies)
{
    for (int i = 0; i < 3; i++) {
        uint32_t *copy = &copies[triangle.corners[i]];
        if (*copy == 0) {
            if (!ARRAY_PUSH(part->vertices, mesh_vertex(&whole->mesh, triangle.corners[i])))
                return false;
            *copy = (uint32_t)part->vertices.count;
        }
        triangle.corners[i] = *copy - 1;
    }
    Material material = whole->materials.items[triangle.material];
    size_t count = part->materials.count;
    if ((count == 0 || memcmp(&part->materials.items[count - 1], &material, sizeof material) != 0) &&
        !ARRAY_PUSH(part->materials, material))
        return false;
    triangle.material = (uint32_t)part->materials.count - 1;
    return ARRAY_PUSH(part->triangles, triangle);
}

size_t builder_run_end(const MapBuilder *builder, size_t run)
{
    return run + 1 < builder->runs.count ? builder->runs.items[run + 1].first_triangle
                                         : builder->models.items[BUILDER_WORLD].shape->model->triangles.count;
}

carom_shape *builder_part_shape(const MapBuilder *builder, uint32_t part)
{
    const Model *whole = builder->models.items[BUILDER_WORLD].shape->model;
    uint32_t *copies = memory_zeroed(whole->vertices.count, sizeof *copies);
    Model model = {0};
    bool copied = copies != NULL;
    for (size_t run = 0; run < builder->runs.count; run++) {
        size_t end = builder->runs.items[run].part == part ? builder_run_end(builder, run) : 0;
        for (size_t i = builder->runs.items[run].first_triangle; copied && i < end; i++)
            copied = copy_triangle(&model, whole, mesh_triangle(&whole->mesh, i), copies);
    }
    memory_free(copies);
    if (copied)
        return builder_make_shape(&model, UP_UNKNOWN);
    model_free(&model);
    return NULL;
}
