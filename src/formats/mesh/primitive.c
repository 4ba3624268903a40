/* Primitives often share one long array of positions, so only the vertices that triangles use are added.
 * The time and memory spent are in proportion to the corners, however long that array is. */
#include "formats/mesh/primitive.h"

#include "base/memory.h"
#include "formats/draw/draw.h"

/* A table maps indices to the vertices already added. If the indices span more than this many for each
 * corner, it would cost too much, and each corner gets a vertex of its own. */
enum { SPREAD_PER_CORNER = 4 };

typedef struct {
    MapBuilder *builder;
    const Primitive *primitive;
    uint32_t corner_count, lowest, highest;
    uint32_t *added; /* by index less `lowest`: the builder's vertex number plus one, or 0 */
} Assembly;

static bool check_accessors(const Primitive *primitive, carom_error *error)
{
    const Accessor *indices = primitive->indices;
    if (!accessor_check(&primitive->positions, error) || (indices && !accessor_check(indices, error)))
        return false;
    if (indices && !accessor_is_index(indices))
        return error_set(error, "accessors[%u] holds indices that are not unsigned integers",
                         (unsigned)indices->number);
    for (size_t i = 0; i < primitive->morph_count; i++) {
        const Accessor *offsets = &primitive->morphs[i].offsets;
        if (!accessor_check(offsets, error))
            return false;
        if (offsets->count != primitive->positions.count)
            return error_set(error, "accessors[%u] is a morph target with another count than its positions",
                             (unsigned)offsets->number);
    }
    return true;
}

static bool check_attribute(const Primitive *primitive, const Accessor *attribute, carom_error *error)
{
    if (attribute->width == 0)
        return true;
    return accessor_check(attribute, error) &&
           (attribute->count == primitive->positions.count ||
            error_set(error, "accessors[%u] has another count than its positions",
                      (unsigned)attribute->number));
}

static bool check_look(const Primitive *primitive, carom_error *error)
{
    for (size_t i = 0; i < primitive->morph_count; i++) {
        if (!check_attribute(primitive, &primitive->morphs[i].normals, error))
            return false;
    }
    return check_attribute(primitive, &primitive->look->normals, error) &&
           check_attribute(primitive, &primitive->look->uvs, error) &&
           check_attribute(primitive, &primitive->look->colors, error);
}

static uint32_t index_at(const Primitive *primitive, uint32_t corner)
{
    return primitive->indices ? accessor_index(primitive->indices, corner) : corner;
}

static bool measure_indices(Assembly *assembly)
{
    for (uint32_t corner = 0; corner < assembly->corner_count; corner++) {
        uint32_t index = index_at(assembly->primitive, corner);
        assembly->lowest = index < assembly->lowest ? index : assembly->lowest;
        assembly->highest = index > assembly->highest ? index : assembly->highest;
    }
    const Accessor *positions = &assembly->primitive->positions;
    return assembly->highest < positions->count ||
           error_set(builder_error(assembly->builder),
                     "the index %u is past the %u positions of accessors[%u]", (unsigned)assembly->highest,
                     (unsigned)positions->count, (unsigned)positions->number);
}

static Vec vec_element(const Accessor *accessor, uint32_t index)
{
    double components[ACCESSOR_WIDTH_LIMIT];
    accessor_vector(accessor, index, components);
    return vec(components[0], components[1], components[2]);
}

static Vec world_position(const Primitive *primitive, uint32_t index)
{
    Vec position = vec_element(&primitive->positions, index);
    for (size_t i = 0; i < primitive->morph_count; i++)
        position = vec_along(position, vec_element(&primitive->morphs[i].offsets, index),
                             primitive->morphs[i].weight);
    return vec_add(matrix_apply(&primitive->matrix, position), primitive->shift);
}

static bool add_vertex(Assembly *assembly, uint32_t index, Vec position, uint32_t *vertex)
{
    uint32_t *known = assembly->added ? &assembly->added[index - assembly->lowest] : NULL;
    if (known && *known) {
        *vertex = *known - 1;
        return true;
    }
    if (!builder_vertex(assembly->builder, assembly->primitive->model, position, vertex))
        return false;
    if (known)
        *known = *vertex + 1;
    return true;
}

/* Two corners are swapped to keep the front outward: in every second triangle of a strip, and again under a
 * transform that mirrors. */
static void triangle_corners(uint32_t mode, uint32_t triangle, bool mirrored, uint32_t corners[3])
{
    uint32_t first = mode == PRIMITIVE_TRIANGLES ? 3 * triangle : triangle;
    bool turned = mirrored != (mode == PRIMITIVE_STRIP && triangle % 2 == 1);
    corners[0] = mode == PRIMITIVE_FAN ? 0 : first;
    corners[1] = first + (turned ? 2 : 1);
    corners[2] = first + (turned ? 1 : 2);
}

static bool add_to_cloud(Assembly *assembly, const uint32_t corners[3], uint32_t surface)
{
    const Primitive *primitive = assembly->primitive;
    for (int i = 0; i < 3; i++) {
        if (!ARRAY_PUSH(primitive->cloud->points, world_position(primitive, index_at(primitive, corners[i]))))
            return error_no_memory(builder_error(assembly->builder));
    }
    return ARRAY_PUSH(primitive->cloud->surfaces, surface) ||
           error_no_memory(builder_error(assembly->builder));
}

static bool add_triangle(Assembly *assembly, const uint32_t corners[3], uint32_t surface, uint32_t *flat)
{
    uint32_t vertices[3];
    Vec at[3];
    for (int i = 0; i < 3; i++) {
        uint32_t index = index_at(assembly->primitive, corners[i]);
        at[i] = world_position(assembly->primitive, index);
        if (!add_vertex(assembly, index, at[i], &vertices[i]))
            return false;
    }
    *flat += vec_equal(vec_cross(vec_sub(at[1], at[0]), vec_sub(at[2], at[0])), vec_all(0));
    return builder_triangle(assembly->builder, assembly->primitive->model, vertices, surface,
                            assembly->primitive->contents);
}

static Vec attribute_element(const Accessor *attribute, uint32_t index)
{
    return attribute->width > 0 ? vec_element(attribute, index) : vec_all(0);
}

static DrawVertex drawn_vertex(const Primitive *primitive, const Matrix *for_normals, uint32_t index)
{
    const Look *look = primitive->look;
    Vec normal = attribute_element(&look->normals, index);
    for (size_t i = 0; look->normals.width > 0 && i < primitive->morph_count; i++)
        normal = vec_along(normal, attribute_element(&primitive->morphs[i].normals, index),
                           primitive->morphs[i].weight);
    Vec uv = vec_add(matrix_apply(&look->uv_matrix, attribute_element(&look->uvs, index)), look->uv_shift);
    DrawVertex vertex = {.position = world_position(primitive, index),
                         .normal = matrix_apply(for_normals, normal),
                         .uv = {uv.x, uv.y}};
    if (look->colors.width > 0) {
        double color[ACCESSOR_WIDTH_LIMIT];
        accessor_vector(&look->colors, index, color);
        for (uint32_t i = 0; i < 4; i++) {
            double share = i < look->colors.width ? color[i] : 1;
            vertex.color[i] = share > 0 ? (uint8_t)lround(lesser(share, 1) * UINT8_MAX) : 0;
        }
    }
    return vertex;
}

static uint32_t count_triangles(const Assembly *assembly)
{
    return assembly->primitive->mode == PRIMITIVE_TRIANGLES ? assembly->corner_count / 3
                                                            : assembly->corner_count - 2;
}

static bool draw_triangles(const Assembly *assembly)
{
    const Primitive *primitive = assembly->primitive;
    DrawTarget target = {.model = primitive->model,
                         .surface = primitive->material,
                         .kind = primitive->look->is_liquid ? DRAW_LIQUID : DRAW_PLAIN,
                         .has_colors = primitive->look->colors.width > 0};
    double determinant = matrix_determinant(&primitive->matrix);
    /* A transform that flattens the mesh leaves each triangle its own normal. */
    Matrix for_normals = determinant != 0 ? matrix_for_normals(&primitive->matrix) : (Matrix){0};
    for (uint32_t triangle = 0; triangle < count_triangles(assembly); triangle++) {
        uint32_t corners[3];
        DrawVertex vertices[3];
        triangle_corners(primitive->mode, triangle, determinant < 0, corners);
        for (int i = 0; i < 3; i++)
            vertices[i] = drawn_vertex(primitive, &for_normals, index_at(primitive, corners[i]));
        if (!draw_triangle(assembly->builder, &target, vertices))
            return false;
    }
    return true;
}

static bool add_triangles(Assembly *assembly, uint32_t *flat)
{
    const Primitive *primitive = assembly->primitive;
    uint32_t surface, corners[3];
    if (!builder_surface(assembly->builder, primitive->material, &surface))
        return false;
    bool mirrored = matrix_determinant(&primitive->matrix) < 0;
    uint32_t count = count_triangles(assembly);
    for (uint32_t triangle = 0; triangle < count; triangle++) {
        triangle_corners(primitive->mode, triangle, mirrored, corners);
        bool added = primitive->cloud ? add_to_cloud(assembly, corners, surface)
                                      : add_triangle(assembly, corners, surface, flat);
        if (!added)
            return false;
    }
    return true;
}

bool primitive_read(MapBuilder *builder, const Primitive *primitive, uint32_t *flat)
{
    uint32_t corner_count = (primitive->indices ? primitive->indices : &primitive->positions)->count;
    Assembly assembly = {builder, primitive, corner_count, .lowest = UINT32_MAX};
    *flat = 0;
    if (!check_accessors(primitive, builder_error(builder)))
        return false;
    if (corner_count < 3)
        return true;
    if (!measure_indices(&assembly))
        return false;
    if (primitive->look)
        return check_look(primitive, builder_error(builder)) && draw_triangles(&assembly);
    size_t spread = (size_t)(assembly.highest - assembly.lowest) + 1;
    if (spread / SPREAD_PER_CORNER <= corner_count) {
        assembly.added = memory_zeroed(spread, sizeof *assembly.added);
        if (!assembly.added)
            return error_no_memory(builder_error(builder));
    }
    bool added = add_triangles(&assembly, flat);
    memory_free(assembly.added);
    return added;
}
