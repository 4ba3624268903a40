#include "formats/builder.h"

#include "formats/builder_state.h"

#include <stdarg.h>
#include <stdio.h>

carom_error *builder_error(MapBuilder *builder)
{
    return &builder->error;
}

bool builder_wants_curves(const MapBuilder *builder)
{
    return builder->curves;
}

void builder_describe(MapBuilder *builder, const char *format, char up, double meter, double skin)
{
    builder->format = format;
    builder->source = (Convention){up, meter};
    builder->skin = skin;
}

void builder_game(MapBuilder *builder, const char *game)
{
    builder->game = game;
}

bool builder_warn(MapBuilder *builder, const char *format, ...)
{
    if (++builder->warning_count > BUILDER_WARNING_LIMIT)
        return true;
    carom_error warning;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(warning.message, sizeof warning.message, format, arguments);
    va_end(arguments);
    return strings_add(&builder->warnings, span_of(warning.message)) || error_no_memory(&builder->error);
}

bool builder_within(MapBuilder *builder, size_t count, size_t limit, const char *what)
{
    return count <= limit ||
           error_set(&builder->error, "too many %s: the limit is %lu", what, (unsigned long)limit);
}

static bool has_room_for_text(MapBuilder *builder, size_t length)
{
    size_t held = builder->surfaces.strings.bytes.count + builder->parts.strings.bytes.count +
                  builder->keys.bytes.count + builder->values.bytes.count;
    return builder_within(builder, held + length, BUILDER_TEXT_LIMIT, "bytes of names, keys and values");
}

static bool add_name(MapBuilder *builder, Names *names, Span name, uint32_t *number)
{
    return names_find(names, name, number) ||
           (has_room_for_text(builder, name.length) &&
            builder_within(builder, strings_count(&names->strings), BUILDER_NAME_LIMIT, "names") &&
            (names_add(names, name, number) || error_no_memory(&builder->error)));
}

bool builder_surface(MapBuilder *builder, Span name, uint32_t *surface)
{
    return add_name(builder, &builder->surfaces, name, surface);
}

bool builder_entity(MapBuilder *builder)
{
    return builder_within(builder, builder->definitions.count + 1, BUILDER_ENTITY_LIMIT, "entities") &&
           (ARRAY_PUSH(builder->definitions, (Definition){(uint32_t)strings_count(&builder->keys), false}) ||
            error_no_memory(&builder->error));
}

bool builder_key(MapBuilder *builder, Span key, Span value)
{
    assert(builder->definitions.count > 0);
    return builder_within(builder, strings_count(&builder->keys) + 1, BUILDER_KEY_LIMIT, "entity keys") &&
           has_room_for_text(builder, key.length + value.length) &&
           ((strings_add(&builder->values, value) && strings_add(&builder->keys, key)) ||
            error_no_memory(&builder->error));
}

void builder_omit_entity(MapBuilder *builder)
{
    builder->definitions.items[builder->definitions.count - 1].omitted = true;
}

bool builder_model(MapBuilder *builder, uint32_t *model)
{
    *model = (uint32_t)builder->models.count;
    return builder_within(builder, *model, BUILDER_MODEL_LIMIT, "brush models") &&
           (ARRAY_PUSH(builder->models, (BuilderModel){0}) || error_no_memory(&builder->error));
}

static bool has_room_for_brush(MapBuilder *builder, size_t sides)
{
    size_t total = builder->planes.count + sides;
    return builder_within(builder, builder->brushes.count + 1, BUILDER_BRUSH_LIMIT, "brushes") &&
           builder_within(builder, sides, POLYTOPE_PLANE_LIMIT, "sides on one brush") &&
           builder_within(builder, total, BUILDER_SIDE_LIMIT, "brush sides") &&
           builder_within(builder, builder->side_pairs + sides * sides, BUILDER_SIDE_PAIR_LIMIT,
                          "pairs of sides within brushes") &&
           ((ARRAY_RESERVE(builder->planes, total) && ARRAY_RESERVE(builder->side_surfaces, total)) ||
            error_no_memory(&builder->error));
}

/* A plane whose normal is zero bounds nothing, and is left out. */
static bool add_side(MapBuilder *builder, Plane plane, uint32_t surface)
{
    double length = vec_length(plane.normal);
    if (!isfinite(length) || !isfinite(plane.offset))
        return error_set(&builder->error, "a brush has a plane that is not finite");
    if (length > 0) {
        builder->planes.items[builder->planes.count++] =
            (Plane){vec_unit(plane.normal), plane.offset / length};
        builder->side_surfaces.items[builder->side_surfaces.count++] = surface;
    }
    return true;
}

bool builder_brush(MapBuilder *builder, uint32_t model, const BuilderBrush *brush)
{
    assert(model < builder->models.count || model == BUILDER_NO_MODEL);
    if (!has_room_for_brush(builder, brush->count))
        return false;
    builder->side_pairs += brush->count * brush->count;
    size_t first = builder->planes.count;
    for (size_t i = 0; i < brush->count; i++) {
        if (!add_side(builder, brush->planes[i], brush->surfaces ? brush->surfaces[i] : BUILDER_NO_SURFACE))
            return false;
    }
    WaitingBrush waiting = {.first_side = (uint32_t)first,
                            .side_count = (uint32_t)(builder->planes.count - first),
                            .model = model,
                            .contents = brush->contents,
                            .line = brush->line,
                            .derived = brush->derived};
    return ARRAY_PUSH(builder->brushes, waiting) || error_no_memory(&builder->error);
}

bool builder_vertex(MapBuilder *builder, uint32_t model, Vec position, uint32_t *index)
{
    Model *geometry = &builder->models.items[model].geometry;
    if (!vec_in_range(position))
        return error_set(&builder->error, "a vertex is not finite, or lies more than 1e15 units from zero");
    *index = (uint32_t)geometry->vertices.count;
    return builder_within(builder, ++builder->vertex_count, BUILDER_VERTEX_LIMIT, "vertices") &&
           (ARRAY_PUSH(geometry->vertices, position) || error_no_memory(&builder->error));
}

/* Gives the index of the material in the model, and adds it if it is new. Triangles mostly come in runs of
 * one material, so the latest triangle's is tried before the hash table. */
static bool find_material(MapBuilder *builder, uint32_t model, Material material, uint32_t *index)
{
    Model *geometry = &builder->models.items[model].geometry;
    if (geometry->triangles.count > 0) {
        *index = geometry->triangles.items[geometry->triangles.count - 1].material;
        Material latest = geometry->materials.items[*index];
        if (latest.surface == material.surface && latest.contents == material.contents)
            return true;
    }
    uint32_t key[] = {model, material.surface, material.contents}, number;
    if (!names_add(&builder->materials, (Span){(const char *)key, sizeof key}, &number))
        return false;
    if (number == builder->material_indices.count &&
        !(ARRAY_PUSH(builder->material_indices, (uint32_t)geometry->materials.count) &&
          ARRAY_PUSH(geometry->materials, material)))
        return false;
    *index = builder->material_indices.items[number];
    return true;
}

bool builder_triangle(MapBuilder *builder, uint32_t model, const uint32_t corners[3], uint32_t surface,
                      uint32_t contents)
{
    Model *geometry = &builder->models.items[model].geometry;
    for (int i = 0; i < 3; i++) {
        if (corners[i] >= geometry->vertices.count)
            return error_set(&builder->error, "a triangle uses a vertex that does not exist");
    }
    Triangle triangle = {{corners[0], corners[1], corners[2]}, 0};
    return builder_within(builder, ++builder->triangle_count, BUILDER_TRIANGLE_LIMIT, "triangles") &&
           ((find_material(builder, model, (Material){surface, contents}, &triangle.material) &&
             ARRAY_PUSH(geometry->triangles, triangle)) ||
            error_no_memory(&builder->error));
}

bool builder_part(MapBuilder *builder, Span name)
{
    PartRun run = {0, (uint32_t)builder->models.items[BUILDER_WORLD].geometry.triangles.count};
    /* A run that got no triangles is replaced. */
    if (builder->runs.count > 0 &&
        builder->runs.items[builder->runs.count - 1].first_triangle == run.first_triangle)
        builder->runs.count--;
    return add_name(builder, &builder->parts, name, &run.part) &&
           (ARRAY_PUSH(builder->runs, run) || error_no_memory(&builder->error));
}
