#include "formats/builder_state.h"

#include "formats/draw/drawing.h"

MapBuilder *builder_create(bool curves, bool draw)
{
    MapBuilder *builder = memory_zeroed(1, sizeof *builder);
    if (!builder)
        return NULL;
    builder->curves = curves;
    builder->format = "";
    builder->source = (Convention){'z', 32};
    builder->drawing = draw ? memory_zeroed(1, sizeof *builder->drawing) : NULL;
    uint32_t empty_name;
    if ((builder->drawing || !draw) && ARRAY_PUSH(builder->models, (BuilderModel){0}) &&
        names_add(&builder->surfaces, SPAN(""), &empty_name) &&
        names_add(&builder->parts, SPAN(""), &empty_name))
        return builder;
    builder_free(builder);
    return NULL;
}

void builder_trim(MapBuilder *builder)
{
    names_free(&builder->surfaces);
    names_free(&builder->parts);
    names_free(&builder->materials);
    strings_free(&builder->keys);
    strings_free(&builder->values);
    strings_free(&builder->warnings);
    ARRAY_FREE(builder->definitions);
    ARRAY_FREE(builder->brushes);
    ARRAY_FREE(builder->planes);
    ARRAY_FREE(builder->side_surfaces);
    ARRAY_FREE(builder->material_indices);
    ARRAY_FREE(builder->overrides);
}

void builder_free(MapBuilder *builder)
{
    builder_trim(builder);
    for (size_t i = 0; i < builder->models.count; i++) {
        model_free(&builder->models.items[i].geometry);
        if (builder->models.items[i].shape)
            carom_shape_release(builder->models.items[i].shape);
    }
    ARRAY_FREE(builder->models);
    ARRAY_FREE(builder->runs);
    drawing_free(builder->drawing);
    memory_free(builder);
}
