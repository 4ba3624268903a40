/* Fills a draft, and holds it to its limits. */
#include "formats/builder.h"

#include <stdarg.h>
#include <stdio.h>

Draft *draft_create(bool curves)
{
    Draft *draft = memory_zeroed(1, sizeof *draft);
    if (!draft)
        return NULL;
    draft->curves = curves;
    draft_describe(draft, "", 'z', 32, 0.125);
    uint32_t first;
    if (draft_model(draft, &first) && names_add(&draft->surfaces, SPAN(""), &first) &&
        names_add(&draft->parts, SPAN(""), &first))
        return draft;
    draft_free(draft);
    return NULL;
}

void draft_trim(Draft *draft)
{
    names_free(&draft->surfaces);
    names_free(&draft->parts);
    names_free(&draft->materials);
    strings_free(&draft->keys);
    strings_free(&draft->values);
    strings_free(&draft->warnings);
    ARRAY_FREE(draft->definitions);
    ARRAY_FREE(draft->brushes);
    ARRAY_FREE(draft->planes);
    ARRAY_FREE(draft->side_surfaces);
    ARRAY_FREE(draft->material_indices);
    ARRAY_FREE(draft->overrides);
}

void draft_free(Draft *draft)
{
    draft_trim(draft);
    for (size_t i = 0; i < draft->models.count; i++) {
        model_free(&draft->models.items[i].geometry);
        if (draft->models.items[i].shape)
            carom_shape_release(draft->models.items[i].shape);
    }
    ARRAY_FREE(draft->models);
    ARRAY_FREE(draft->runs);
    memory_free(draft);
}

carom_error *draft_error(Draft *draft)
{
    return &draft->error;
}

bool draft_wants_curves(const Draft *draft)
{
    return draft->curves;
}

void draft_describe(Draft *draft, const char *format, char up, double meter, double skin)
{
    draft->format = format;
    draft->source = (Convention){up, meter};
    draft->skin = skin;
}

bool draft_warn(Draft *draft, const char *format, ...)
{
    if (++draft->warning_count > DRAFT_WARNING_LIMIT)
        return true;
    carom_error warning;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(warning.message, sizeof warning.message, format, arguments);
    va_end(arguments);
    return strings_add(&draft->warnings, span_of(warning.message)) || error_no_memory(&draft->error);
}

bool draft_within(Draft *draft, size_t count, size_t limit, const char *what)
{
    return count <= limit ||
           error_set(&draft->error, "too many %s: the limit is %lu", what, (unsigned long)limit);
}

static bool has_room_for_text(Draft *draft, size_t length)
{
    size_t held = draft->surfaces.strings.bytes.count + draft->parts.strings.bytes.count +
                  draft->keys.bytes.count + draft->values.bytes.count;
    return draft_within(draft, held + length, DRAFT_TEXT_LIMIT, "bytes of names, keys and values");
}

static bool add_name(Draft *draft, Names *names, Span name, uint32_t *number)
{
    return names_find(names, name, number) ||
           (has_room_for_text(draft, name.length) &&
            draft_within(draft, strings_count(&names->strings), DRAFT_NAME_LIMIT, "names") &&
            (names_add(names, name, number) || error_no_memory(&draft->error)));
}

bool draft_surface(Draft *draft, Span name, uint32_t *surface)
{
    return add_name(draft, &draft->surfaces, name, surface);
}

bool draft_entity(Draft *draft)
{
    return draft_within(draft, draft->definitions.count + 1, DRAFT_ENTITY_LIMIT, "entities") &&
           (ARRAY_PUSH(draft->definitions, (Definition){(uint32_t)strings_count(&draft->keys), false}) ||
            error_no_memory(&draft->error));
}

bool draft_key(Draft *draft, Span key, Span value)
{
    assert(draft->definitions.count > 0);
    return draft_within(draft, strings_count(&draft->keys) + 1, DRAFT_KEY_LIMIT, "entity keys") &&
           has_room_for_text(draft, key.length + value.length) &&
           ((strings_add(&draft->values, value) && strings_add(&draft->keys, key)) ||
            error_no_memory(&draft->error));
}

void draft_omit_entity(Draft *draft)
{
    draft->definitions.items[draft->definitions.count - 1].omitted = true;
}

bool draft_model(Draft *draft, uint32_t *model)
{
    *model = (uint32_t)draft->models.count;
    return draft_within(draft, *model, DRAFT_MODEL_LIMIT, "brush models") &&
           (ARRAY_PUSH(draft->models, (DraftModel){0}) || error_no_memory(&draft->error));
}

static bool has_room_for_brush(Draft *draft, size_t sides)
{
    size_t total = draft->planes.count + sides;
    return draft_within(draft, draft->brushes.count + 1, DRAFT_BRUSH_LIMIT, "brushes") &&
           draft_within(draft, sides, POLYTOPE_PLANE_LIMIT, "sides on one brush") &&
           draft_within(draft, total, DRAFT_SIDE_LIMIT, "brush sides") &&
           draft_within(draft, draft->side_pairs + sides * sides, DRAFT_SIDE_PAIR_LIMIT,
                        "pairs of sides within brushes") &&
           ((ARRAY_RESERVE(draft->planes, total) && ARRAY_RESERVE(draft->side_surfaces, total)) ||
            error_no_memory(&draft->error));
}

/* A plane without a direction bounds nothing, and is left out. */
static bool add_side(Draft *draft, Plane plane, uint32_t surface)
{
    double length = vec_length(plane.normal);
    if (!isfinite(length) || !isfinite(plane.offset))
        return error_set(&draft->error, "a brush has a plane that is not finite");
    if (length > 0) {
        draft->planes.items[draft->planes.count++] = (Plane){vec_unit(plane.normal), plane.offset / length};
        draft->side_surfaces.items[draft->side_surfaces.count++] = surface;
    }
    return true;
}

bool draft_brush(Draft *draft, uint32_t model, const DraftBrush *brush)
{
    assert(model < draft->models.count || model == DRAFT_NO_MODEL);
    if (!has_room_for_brush(draft, brush->count))
        return false;
    draft->side_pairs += brush->count * brush->count;
    size_t first = draft->planes.count;
    for (size_t i = 0; i < brush->count; i++) {
        if (!add_side(draft, brush->planes[i], brush->surfaces ? brush->surfaces[i] : DRAFT_NO_SURFACE))
            return false;
    }
    WaitingBrush waiting = {.first_side = (uint32_t)first,
                            .side_count = (uint32_t)(draft->planes.count - first),
                            .model = model,
                            .contents = brush->contents,
                            .line = brush->line,
                            .derived = brush->derived};
    return ARRAY_PUSH(draft->brushes, waiting) || error_no_memory(&draft->error);
}

bool draft_vertex(Draft *draft, uint32_t model, Vec position, uint32_t *index)
{
    Model *geometry = &draft->models.items[model].geometry;
    if (!vec_in_range(position))
        return error_set(&draft->error, "a vertex is not finite, or lies more than 1e15 units from zero");
    *index = (uint32_t)geometry->vertices.count;
    return draft_within(draft, ++draft->vertex_count, DRAFT_VERTEX_LIMIT, "vertices") &&
           (ARRAY_PUSH(geometry->vertices, position) || error_no_memory(&draft->error));
}

static bool find_material(Draft *draft, uint32_t model, Material material, uint32_t *index)
{
    Model *geometry = &draft->models.items[model].geometry;
    if (geometry->triangles.count > 0) {
        *index = geometry->triangles.items[geometry->triangles.count - 1].material;
        Material latest = geometry->materials.items[*index];
        if (latest.surface == material.surface && latest.contents == material.contents)
            return true;
    }
    uint32_t key[] = {model, material.surface, material.contents}, number;
    if (!names_add(&draft->materials, (Span){(const char *)key, sizeof key}, &number))
        return false;
    if (number == draft->material_indices.count &&
        !(ARRAY_PUSH(draft->material_indices, (uint32_t)geometry->materials.count) &&
          ARRAY_PUSH(geometry->materials, material)))
        return false;
    *index = draft->material_indices.items[number];
    return true;
}

bool draft_triangle(Draft *draft, uint32_t model, const uint32_t corners[3], uint32_t surface,
                    uint32_t contents)
{
    Model *geometry = &draft->models.items[model].geometry;
    for (int i = 0; i < 3; i++) {
        if (corners[i] >= geometry->vertices.count)
            return error_set(&draft->error, "a triangle uses a vertex that does not exist");
    }
    Triangle triangle = {{corners[0], corners[1], corners[2]}, 0};
    return draft_within(draft, ++draft->triangle_count, DRAFT_TRIANGLE_LIMIT, "triangles") &&
           ((find_material(draft, model, (Material){surface, contents}, &triangle.material) &&
             ARRAY_PUSH(geometry->triangles, triangle)) ||
            error_no_memory(&draft->error));
}

bool draft_part(Draft *draft, Span name)
{
    PartRun run = {0, (uint32_t)draft->models.items[DRAFT_WORLD].geometry.triangles.count};
    if (draft->runs.count > 0 &&
        draft->runs.items[draft->runs.count - 1].first_triangle == run.first_triangle)
        draft->runs.count--;
    return add_name(draft, &draft->parts, name, &run.part) &&
           (ARRAY_PUSH(draft->runs, run) || error_no_memory(&draft->error));
}
