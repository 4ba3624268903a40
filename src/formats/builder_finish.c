#include "formats/builder_finish.h"

#include "formats/builder.h"
#include "formats/draw/drawing.h"

#define NO_OVERRIDE UINT32_MAX

typedef struct {
    char from, to;
    double scale;
} Conversion;

bool builder_override(MapBuilder *builder, uint32_t surface, uint32_t contents)
{
    size_t count = strings_count(&builder->surfaces.strings);
    assert(surface < count);
    if (!ARRAY_RESERVE(builder->overrides, count))
        return error_no_memory(&builder->error);
    while (builder->overrides.count < count)
        builder->overrides.items[builder->overrides.count++] = NO_OVERRIDE;
    builder->overrides.items[surface] = contents;
    return true;
}

/* The contents of a brush or triangle after the overrides of its surfaces. Where several sides have one, they
 * are joined, but plain solid yields to any other: a pool with one side of water is water, even if the user's
 * function calls everything else solid. */
static uint32_t overridden(const MapBuilder *builder, const uint32_t *surfaces, size_t count,
                           uint32_t contents)
{
    bool special = false;
    for (size_t i = 0; builder->overrides.count > 0 && i < count; i++) {
        uint32_t given = builder->overrides.items[surfaces[i]];
        if (given == NO_OVERRIDE || (given == CAROM_SOLID && special))
            continue;
        contents = special ? contents | given : given;
        special = given != CAROM_SOLID;
    }
    return contents;
}

/* A quarter turn about x, from z up to y up or back. Subtracting from 0 never gives -0, as negating would. */
static Vec turned(const Conversion *conversion, Vec v)
{
    if (conversion->from == conversion->to)
        return v;
    return conversion->to == 'y' ? vec(v.x, v.z, 0 - v.y) : vec(v.x, 0 - v.z, v.y);
}

static bool out_of_range(MapBuilder *builder)
{
    return error_set(&builder->error, "the geometry reaches more than 1e15 units from zero");
}

static bool convert_planes(MapBuilder *builder, const Conversion *conversion)
{
    for (size_t i = 0; i < builder->planes.count; i++) {
        Plane *plane = &builder->planes.items[i];
        *plane = (Plane){turned(conversion, plane->normal), plane->offset * conversion->scale};
        if (!(fabs(plane->offset) <= COORDINATE_LIMIT))
            return out_of_range(builder);
    }
    return true;
}

static bool warn_degenerate(MapBuilder *builder, size_t index, PolytopeStatus status)
{
    unsigned long line = builder->brushes.items[index].line;
    const char *fault = status == POLYTOPE_OPEN ? "is not closed" : "has no volume";
    if (line > 0)
        return builder_warn(builder, "line %lu: skipped a brush that %s", line, fault);
    return builder_warn(builder, "skipped brush %lu, which %s", (unsigned long)index, fault);
}

static bool build_brush(MapBuilder *builder, size_t index)
{
    const WaitingBrush *brush = &builder->brushes.items[index];
    PolytopeStatus status = POLYTOPE_MADE;
    if (brush->model != BUILDER_NO_MODEL && brush->side_count == 0) {
        status = POLYTOPE_OPEN;
    } else if (brush->model != BUILDER_NO_MODEL) {
        const uint32_t *surfaces = builder->side_surfaces.items + brush->first_side;
        status = model_add_brush(&builder->models.items[brush->model].geometry,
                                 builder->planes.items + brush->first_side, surfaces, brush->side_count,
                                 overridden(builder, surfaces, brush->side_count, brush->contents));
    }
    if (status == POLYTOPE_NO_MEMORY)
        return error_no_memory(&builder->error);
    if (status != POLYTOPE_MADE)
        return brush->derived || warn_degenerate(builder, index, status);
    *(brush->derived ? &builder->derived_brushes : &builder->stored_brushes) += 1;
    return true;
}

carom_shape *builder_make_shape(Model *model, int up)
{
    if (model_finish(model, up))
        return shape_from_model(model);
    model_free(model);
    *model = (Model){0};
    return NULL;
}

static bool convert_triangles(MapBuilder *builder, Model *model, const Conversion *conversion)
{
    for (size_t i = 0; i < model->vertices.count; i++) {
        Vec *vertex = &model->vertices.items[i];
        *vertex = vec_scale(turned(conversion, *vertex), conversion->scale);
        if (!vec_in_range(*vertex))
            return out_of_range(builder);
    }
    for (size_t i = 0; i < model->materials.count; i++) {
        Material *material = &model->materials.items[i];
        material->contents = overridden(builder, &material->surface, 1, material->contents);
    }
    return true;
}

bool builder_finish(MapBuilder *builder, Convention convention)
{
    Conversion conversion = {builder->source.up, convention.up, convention.meter / builder->source.meter};
    if (builder->drawing) {
        Matrix turn = {turned(&conversion, vec(1, 0, 0)), turned(&conversion, vec(0, 1, 0)),
                       turned(&conversion, vec(0, 0, 1))};
        drawing_finish(builder->drawing, turn, conversion.scale);
    }
    if (!convert_planes(builder, &conversion))
        return false;
    for (size_t i = 0; i < builder->models.count; i++) {
        if (!convert_triangles(builder, &builder->models.items[i].geometry, &conversion))
            return false;
    }
    for (size_t i = 0; i < builder->brushes.count; i++) {
        if (!build_brush(builder, i))
            return false;
    }
    for (size_t i = 0; i < builder->models.count; i++) {
        BuilderModel *model = &builder->models.items[i];
        model->shape = builder_make_shape(&model->geometry, convention.up == 'y' ? 1 : 2);
        if (!model->shape)
            return error_no_memory(&builder->error);
    }
    return true;
}
