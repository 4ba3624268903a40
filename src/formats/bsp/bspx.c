#include "formats/bsp/bspx.h"

#include "formats/bsp/cell.h"

enum { NAME_SIZE = 24, ENTRY_SIZE = 32, LIST_VERSION = 1, MODEL_SIZE = 16, BRUSH_SIZE = 28, PLANE_SIZE = 16 };

/* Byte offsets within a brush's record, which its planes follow. */
enum { BRUSH_HIGH = 12, BRUSH_KIND = 24, BRUSH_PLANE_COUNT = 26 };

typedef struct {
    const uint8_t *at;
    size_t left;
} Cursor;

static const uint8_t *take(Bsp *bsp, Cursor *cursor, uint64_t size)
{
    if (size > cursor->left) {
        bsp_fail(bsp, "the BSPX data is cut short or damaged");
        return NULL;
    }
    cursor->at += size;
    cursor->left -= (size_t)size;
    return cursor->at - size;
}

static Cursor find_lump(Bsp *bsp, const char *name)
{
    const Cursor none = {0};
    Cursor file = {(const uint8_t *)bsp->file.bytes, bsp->file.length}, found = none;
    size_t start = (bsp->end_of_lumps + 3) / 4 * 4;
    if (start + 4 > file.left || memcmp(file.at + start, "BSPX", 4) != 0)
        return none;
    Cursor directory = {file.at + start, file.left - start};
    const uint8_t *header = take(bsp, &directory, 8);
    for (uint32_t i = 0; header && i < bsp_u32(header + 4); i++) {
        const uint8_t *entry = take(bsp, &directory, ENTRY_SIZE);
        Cursor lump = file;
        if (!entry || !take(bsp, &lump, bsp_u32(entry + NAME_SIZE)))
            return none;
        uint32_t length = bsp_u32(entry + NAME_SIZE + 4);
        const uint8_t *bytes = take(bsp, &lump, length);
        if (bytes && memcmp(entry, name, strlen(name) + 1) == 0)
            found = (Cursor){bytes, length};
    }
    return found;
}

Lump bspx_lump(Bsp *bsp, const char *name, size_t record_size)
{
    Cursor found = find_lump(bsp, name);
    return (Lump){
        .name = name, .bytes = found.at, .count = found.left / record_size, .record_size = record_size};
}

static bool skip_brushes(Bsp *bsp, Cursor *list, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        const uint8_t *brush = take(bsp, list, BRUSH_SIZE);
        if (!brush || !take(bsp, list, (uint64_t)PLANE_SIZE * bsp_u16(brush + BRUSH_PLANE_COUNT)))
            return false;
    }
    return true;
}

bool bspx_find_brushes(Bsp *bsp, ListedBrushes *models, size_t model_count)
{
    for (Cursor list = find_lump(bsp, "BRUSHLIST"); list.left > 0;) {
        const uint8_t *header = take(bsp, &list, MODEL_SIZE);
        if (!header)
            return false;
        uint32_t version = bsp_u32(header), model = bsp_u32(header + 4), count = bsp_u32(header + 8);
        if (version != LIST_VERSION)
            return bsp_check(bsp, builder_warn(bsp->builder,
                                               "BRUSHLIST version %lu is not known: the tree is used",
                                               (unsigned long)version));
        if (model >= model_count)
            return bsp_fail(bsp, "model %lu of the BRUSHLIST is out of range", (unsigned long)model);
        models[model] = (ListedBrushes){count > 0 ? list.at : NULL, count};
        if (!skip_brushes(bsp, &list, count))
            return false;
    }
    return !bsp->failed;
}

/* The sides of a brush's box are not among its listed planes. */
bool bspx_next_brush(Bsp *bsp, ListedBrushes *brushes, ListedBrush *brush)
{
    if (brushes->count == 0)
        return false;
    const uint8_t *record = brushes->next;
    size_t listed = bsp_u16(record + BRUSH_PLANE_COUNT);
    brushes->next += BRUSH_SIZE + PLANE_SIZE * listed;
    brushes->count--;
    brush->kind = (int16_t)bsp_u16(record + BRUSH_KIND);
    brush->count = listed + 6;
    if (brush->count > POLYTOPE_PLANE_LIMIT)
        return bsp_fail(bsp, "a brush has %lu sides, over the limit of %d", (unsigned long)brush->count,
                        POLYTOPE_PLANE_LIMIT);
    if (!bsp_point(bsp, record, &brush->bounds.low) ||
        !bsp_point(bsp, record + BRUSH_HIGH, &brush->bounds.high))
        return false;
    planes_of_box(brush->bounds, brush->planes + listed);
    for (size_t i = 0; i < listed; i++)
        if (!bsp_plane(bsp, record + BRUSH_SIZE + PLANE_SIZE * i, &brush->planes[i]))
            return false;
    return bsp_spend(bsp, brush->count * brush->count);
}
