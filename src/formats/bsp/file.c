#include "formats/bsp/file.h"

#include "formats/map/syntax.h"

#include <stdarg.h>
#include <stdio.h>

enum {
    /* Any file may take BASE_WORK steps, and WORK_PER_BYTE more for each of its first WORKING_BYTES. Real
     * maps without lighting or textures take up to 60 a byte. */
    BASE_WORK = 1 << 24,
    WORK_PER_BYTE = 512,
    WORKING_BYTES = 1 << 24,
    /* Some compilers share equal branches of a tree, so a record may be claimed more than once. */
    CLAIMS_PER_RECORD = 8,
    SPARE_CLAIMS = 1024,
    TREE_DEPTH_LIMIT = 1024
};

Bsp bsp_start(MapBuilder *builder, Span file, BspVariant variant)
{
    uint64_t bytes = file.length < WORKING_BYTES ? file.length : WORKING_BYTES;
    return (Bsp){
        .builder = builder, .file = file, .variant = variant, .work_left = BASE_WORK + WORK_PER_BYTE * bytes};
}

bool bsp_fail(Bsp *bsp, const char *format, ...)
{
    if (!bsp->failed) {
        carom_error *error = builder_error(bsp->builder);
        va_list arguments;
        va_start(arguments, format);
        (void)vsnprintf(error->message, sizeof error->message, format, arguments);
        va_end(arguments);
    }
    return bsp_check(bsp, false);
}

bool bsp_check(Bsp *bsp, bool succeeded)
{
    bsp->failed |= !succeeded;
    return !bsp->failed;
}

bool bsp_need(Bsp *bsp, bool allocated)
{
    return !bsp->failed && bsp_check(bsp, allocated || error_no_memory(builder_error(bsp->builder)));
}

bool bsp_within(Bsp *bsp, size_t count, size_t limit, const char *what)
{
    return !bsp->failed && bsp_check(bsp, builder_within(bsp->builder, count, limit, what));
}

bool bsp_spend(Bsp *bsp, uint64_t steps)
{
    if (steps > bsp->work_left)
        return bsp_fail(bsp, "the map's geometry takes more work than the limit for a file of its size");
    bsp->work_left -= steps;
    return !bsp->failed;
}

bool bsp_directory(Bsp *bsp, size_t offset, size_t lump_count)
{
    bsp->end_of_lumps = offset + 8 * lump_count;
    if (bsp->file.length < bsp->end_of_lumps)
        return bsp_fail(bsp, "the file is cut short inside its header");
    bsp->directory = (const uint8_t *)bsp->file.bytes + offset;
    for (size_t number = 0; number < lump_count; number++) {
        const uint8_t *entry = bsp->directory + 8 * number;
        uint64_t length = bsp_u32(entry + 4), end = length > 0 ? bsp_u32(entry) + length : 0;
        if (end > bsp->file.length)
            return bsp_fail(bsp, "the file is cut short or damaged: lump %lu runs past its %lu bytes",
                            (unsigned long)number, (unsigned long)bsp->file.length);
        if (end > bsp->end_of_lumps)
            bsp->end_of_lumps = (size_t)end;
    }
    return true;
}

Lump bsp_lump(Bsp *bsp, size_t number, const char *name, size_t record_size)
{
    const uint8_t *entry = bsp->directory + 8 * number;
    uint32_t length = bsp_u32(entry + 4);
    Lump lump = {.name = name, .bytes = (const uint8_t *)bsp->file.bytes, .record_size = record_size};
    if (length % record_size != 0)
        bsp_fail(bsp, "the %s lump has %lu bytes, which is not a multiple of %lu", name,
                 (unsigned long)length, (unsigned long)record_size);
    if (length > 0 && !bsp->failed) {
        lump.bytes += bsp_u32(entry);
        lump.count = length / record_size;
    }
    return lump;
}

const uint8_t *bsp_record(Bsp *bsp, const Lump *lump, uint32_t index)
{
    if (index >= lump->count)
        bsp_fail(bsp, "%s %lu is out of range: the file has %lu", lump->name, (unsigned long)index,
                 (unsigned long)lump->count);
    return bsp->failed ? NULL : lump->bytes + index * lump->record_size;
}

const uint8_t *bsp_claim(Bsp *bsp, Lump *lump, uint32_t first, uint32_t count)
{
    if (count == 0)
        return bsp->failed ? NULL : lump->bytes;
    lump->claimed += count;
    if (first < lump->count && count > lump->count - first)
        bsp_fail(bsp, "a run of %lu from %s %lu is out of range: the file has %lu", (unsigned long)count,
                 lump->name, (unsigned long)first, (unsigned long)lump->count);
    else if (first < lump->count && lump->claimed > SPARE_CLAIMS + (uint64_t)CLAIMS_PER_RECORD * lump->count)
        bsp_fail(bsp, "the %s lump is shared beyond the limit: the same records are used over and over",
                 lump->name);
    return bsp_record(bsp, lump, first);
}

bool bsp_descend(Bsp *bsp, Lump *nodes, uint32_t index, const NodePath *parent, NodePath *path)
{
    *path = (NodePath){parent, bsp_claim(bsp, nodes, index, 1)};
    size_t depth = 1;
    for (; parent; parent = parent->parent, depth++)
        if (parent->node == path->node)
            return bsp_fail(bsp, "the tree has a cycle: %s %lu lies below itself", nodes->name,
                            (unsigned long)index);
    if (depth > TREE_DEPTH_LIMIT)
        return bsp_fail(bsp, "the tree is deeper than the limit of %d nodes", TREE_DEPTH_LIMIT);
    return bsp_spend(bsp, depth);
}

double bsp_float(const uint8_t *at)
{
    uint32_t bits = bsp_u32(at);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static bool refuse_number(Bsp *bsp, const uint8_t *at)
{
    return bsp_fail(bsp, "a number near byte %lu is not finite, or is too large",
                    (unsigned long)((const char *)at - bsp->file.bytes));
}

bool bsp_point(Bsp *bsp, const uint8_t *at, Vec *point)
{
    *point = vec(bsp_float(at), bsp_float(at + 4), bsp_float(at + 8));
    return vec_in_range(*point) || refuse_number(bsp, at);
}

bool bsp_plane(Bsp *bsp, const uint8_t *at, Plane *plane)
{
    Vec normal;
    if (!bsp_point(bsp, at, &normal))
        return false;
    double length = vec_length(normal), offset = bsp_float(at + 12);
    *plane = (Plane){vec_unit(normal), length > 0 ? offset / length : offset};
    return fabs(plane->offset) <= COORDINATE_LIMIT || refuse_number(bsp, at);
}

bool bsp_plane_at(Bsp *bsp, const Lump *planes, uint32_t index, Plane *plane)
{
    const uint8_t *record = bsp_record(bsp, planes, index);
    return record && bsp_plane(bsp, record, plane);
}

Span bsp_name(const uint8_t *bytes, size_t size)
{
    const uint8_t *nul = memchr(bytes, 0, size);
    return (Span){(const char *)bytes, nul ? (size_t)(nul - bytes) : size};
}

bool bsp_surface(Bsp *bsp, const uint8_t *name, size_t size, uint32_t *surface)
{
    return bsp_check(bsp, builder_surface(bsp->builder, bsp_name(name, size), surface));
}

bool bsp_entities(Bsp *bsp)
{
    Lump text = bsp_lump(bsp, 0, "entity", 1);
    return !bsp->failed &&
           bsp_check(bsp, map_text_read_entities(bsp->builder, bsp_name(text.bytes, text.count)));
}

bool bsp_models(Bsp *bsp, const Lump *models,
                bool (*read)(void *reader, const uint8_t *record, uint32_t model), void *reader)
{
    if (models->count == 0)
        return bsp_fail(bsp, "the file has no world model");
    for (size_t i = 0; i < models->count; i++) {
        uint32_t model = BUILDER_WORLD;
        if (i > 0 && !bsp_check(bsp, builder_model(bsp->builder, &model)))
            return false;
        if (!read(reader, models->bytes + i * models->record_size, model))
            return false;
    }
    return !bsp->failed;
}
