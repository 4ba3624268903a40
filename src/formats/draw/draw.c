#include "formats/draw/draw.h"

#include "formats/builder_state.h"
#include "formats/draw/tools.h"

static_assert(sizeof(DrawVertex) == 80, "a vertex has no padding");

bool builder_draws(const MapBuilder *builder)
{
    return builder->drawing != NULL;
}

static uint32_t current_part(const MapBuilder *builder, uint32_t model)
{
    bool has_parts = model == BUILDER_WORLD && builder->runs.count > 0;
    return has_parts ? builder->runs.items[builder->runs.count - 1].part : 0;
}

static bool add_batch(Drawing *drawing, const DrawTarget *target, const uint32_t key[3])
{
    DrawBatch batch = {.model = key[0],
                       .part = key[1],
                       .surface = key[2],
                       .is_tool = is_tool_material(target->surface),
                       .texture_size = {target->texture_size[0], target->texture_size[1]}};
    return ARRAY_PUSH(drawing->batches, batch);
}

/* NULL on failure. */
static DrawBatch *find_batch(MapBuilder *builder, const DrawTarget *target)
{
    Drawing *drawing = builder->drawing;
    uint32_t key[] = {target->model, current_part(builder, target->model), 0}, number;
    if (!names_add(&drawing->surfaces, target->surface, &key[2]) ||
        !names_add(&drawing->batch_keys, (Span){(const char *)key, sizeof key}, &number) ||
        (number == drawing->batches.count && !add_batch(drawing, target, key))) {
        error_no_memory(&builder->error);
        return NULL;
    }
    if (!builder_within(builder, drawing->batches.count, BUILDER_NAME_LIMIT, "meshes to draw") ||
        !builder_within(builder, drawing->surfaces.strings.bytes.count, BUILDER_TEXT_LIMIT,
                        "bytes of names to draw"))
        return NULL;
    DrawBatch *batch = &drawing->batches.items[number];
    batch->has_colors |= target->has_colors;
    batch->kind = target->kind != DRAW_PLAIN ? target->kind : batch->kind;
    return batch;
}

static bool add_corner(MapBuilder *builder, DrawBatch *batch, DrawVertex vertex, Vec flat_normal,
                       bool has_color)
{
    double length = vec_length(vertex.normal);
    vertex.normal =
        vec_add(length > 0 && isfinite(length) ? vec_unit(vertex.normal) : flat_normal, vec_all(0));
    if (!has_color)
        memset(vertex.color, UINT8_MAX, sizeof vertex.color);
    uint32_t number;
    return (names_add(&builder->drawing->vertices, (Span){(const char *)&vertex, sizeof vertex}, &number) &&
            ARRAY_PUSH(batch->corners, number)) ||
           error_no_memory(&builder->error);
}

static bool check_corner(MapBuilder *builder, const DrawVertex *corner)
{
    if (!vec_in_range(corner->position))
        return error_set(&builder->error, "a vertex is not finite, or lies more than 1e15 units from zero");
    return (isfinite(corner->uv[0] + corner->uv[1]) && isfinite(corner->luxel[0] + corner->luxel[1])) ||
           error_set(&builder->error, "a texture coordinate is not finite");
}

bool draw_polygon(MapBuilder *builder, const DrawTarget *target, const DrawVertex *corners, size_t count)
{
    DrawBatch *batch = find_batch(builder, target);
    if (!batch || batch->is_tool)
        return batch != NULL;
    for (size_t i = 0; i < count; i++)
        if (!check_corner(builder, &corners[i]))
            return false;
    for (size_t i = 2; i < count; i++) {
        const DrawVertex *fan[] = {&corners[0], &corners[i - 1], &corners[i]};
        Vec across = vec_cross(vec_sub(fan[1]->position, fan[0]->position),
                               vec_sub(fan[2]->position, fan[0]->position));
        if (vec_length(across) == 0)
            continue;
        if (!builder_within(builder, ++builder->drawing->triangle_count, BUILDER_TRIANGLE_LIMIT,
                            "triangles to draw"))
            return false;
        for (size_t corner = 0; corner < 3; corner++)
            if (!add_corner(builder, batch, *fan[corner], vec_unit(across), target->has_colors))
                return false;
    }
    return true;
}

bool draw_triangle(MapBuilder *builder, const DrawTarget *target, const DrawVertex corners[3])
{
    return draw_polygon(builder, target, corners, 3);
}
