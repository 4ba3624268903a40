#include "formats/draw/drawing.h"

void drawing_finish(Drawing *drawing, Matrix turn, double scale)
{
    drawing->turn = turn;
    drawing->scale = scale;
    names_free(&drawing->batch_keys);
}

/* Adding zero turns -0 into 0. */
DrawVertex drawing_vertex(const Drawing *drawing, uint32_t number)
{
    DrawVertex vertex;
    memcpy(&vertex, strings_at(&drawing->vertices.strings, number).bytes, sizeof vertex);
    vertex.position = vec_along(vec_all(0), matrix_apply(&drawing->turn, vertex.position), drawing->scale);
    vertex.normal = vec_add(vec_all(0), matrix_apply(&drawing->turn, vertex.normal));
    return vertex;
}

void drawing_free(Drawing *drawing)
{
    if (!drawing)
        return;
    names_free(&drawing->surfaces);
    names_free(&drawing->vertices);
    names_free(&drawing->batch_keys);
    for (size_t i = 0; i < drawing->batches.count; i++)
        ARRAY_FREE(drawing->batches.items[i].corners);
    ARRAY_FREE(drawing->batches);
    ARRAY_FREE(drawing->lightmap.pixels);
    memory_free(drawing);
}
