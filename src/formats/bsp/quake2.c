/* Quake 2. A model does not list its brushes: they are those that the leaves of its tree name. */
#include "formats/bsp/quake2.h"

#include "base/memory.h"
#include "formats/bsp/brush.h"
#include "formats/draw/bsp_faces.h"

enum { LUMP_COUNT = 19, WINDOW_BIT = 2, LADDER_BIT = 0x20000000 };

/* Byte offsets within records. */
enum { MODEL_ROOT = 36, NODE_CHILDREN = 4, BRUSH_CONTENTS = 8, TEXTURE_FLAGS = 32, TEXTURE_NAME = 40 };

typedef struct {
    Bsp *bsp;
    BrushLumps lumps;
    Lump nodes, leaves, leaf_brushes, brushes;
    uint32_t *owners; /* for each brush, one more than the last model that took it */
} Quake2;

static bool read_brush(Quake2 *map, uint32_t index, uint32_t model)
{
    const uint8_t *brush = bsp_record(map->bsp, &map->brushes, index);
    if (!brush || map->owners[index] == model + 1)
        return brush != NULL;
    map->owners[index] = model + 1;
    uint32_t bits = bsp_u32(brush + BRUSH_CONTENTS);
    uint32_t contents =
        bsp_contents(bits) | (bits & WINDOW_BIT ? CAROM_SOLID : 0) | (bits & LADDER_BIT ? CAROM_LADDER : 0);
    return bsp_claim(map->bsp, &map->brushes, index, 1) &&
           bsp_brush(map->bsp, &map->lumps, brush, contents, model);
}

static bool read_leaf(Quake2 *map, uint32_t index, uint32_t model)
{
    Bsp *bsp = map->bsp;
    const uint8_t *leaf = bsp_record(bsp, &map->leaves, index);
    if (!leaf)
        return false;
    const uint8_t *run = leaf + map->leaves.record_size - 2 * bsp_index_size(bsp);
    uint32_t count = bsp_index(bsp, run, 1);
    const uint8_t *indices = bsp_claim(bsp, &map->leaf_brushes, bsp_index(bsp, run, 0), count);
    for (uint32_t i = 0; indices && i < count; i++)
        if (!read_brush(map, bsp_index(bsp, indices, i), model))
            return false;
    return indices != NULL;
}

/* A negative child is the complement of a leaf's index. */
/* NOLINTNEXTLINE(misc-no-recursion): bsp_descend bounds the depth. */
static bool read_tree(Quake2 *map, uint32_t child, const NodePath *parent, uint32_t model)
{
    if (child > INT32_MAX)
        return read_leaf(map, ~child, model);
    NodePath path;
    return bsp_descend(map->bsp, &map->nodes, child, parent, &path) &&
           read_tree(map, bsp_u32(path.node + NODE_CHILDREN), &path, model) &&
           read_tree(map, bsp_u32(path.node + NODE_CHILDREN + 4), &path, model);
}

static bool read_model(void *reader, const uint8_t *record, uint32_t model)
{
    return read_tree(reader, bsp_u32(record + MODEL_ROOT), NULL, model);
}

/* Compilers leave origin brushes, and those buried in others, in the lump but in no leaf. */
static bool read_unused_brushes(Quake2 *map)
{
    for (size_t i = 0; i < map->brushes.count; i++) {
        const uint8_t *brush = map->brushes.bytes + i * map->brushes.record_size;
        if (map->owners[i] == 0 && !bsp_brush(map->bsp, &map->lumps, brush, 0, BUILDER_NO_MODEL))
            return false;
    }
    return true;
}

bool quake2_read(Bsp *bsp)
{
    if (!bsp_directory(bsp, 8, LUMP_COUNT))
        return false;
    bool wide = bsp->variant == BSP_WIDE;
    Quake2 map = {bsp,
                  .lumps = {.name_offset = TEXTURE_NAME, .name_size = 32, .flags_offset = TEXTURE_FLAGS}};
    map.lumps.planes = bsp_lump(bsp, 1, "plane", 20);
    map.nodes = bsp_lump(bsp, 4, "node", wide ? 44 : 28);
    map.lumps.textures = bsp_lump(bsp, 5, "texture", 76);
    map.leaves = bsp_lump(bsp, 8, "leaf", wide ? 52 : 28);
    map.leaf_brushes = bsp_lump(bsp, 10, "leaf brush", bsp_index_size(bsp));
    Lump models = bsp_lump(bsp, 13, "model", 48);
    map.brushes = bsp_lump(bsp, 14, "brush", 12);
    map.lumps.sides = bsp_lump(bsp, 15, "brush side", 2 * bsp_index_size(bsp));
    map.owners = memory_zeroed(map.brushes.count, sizeof *map.owners);
    bool read = bsp_need(bsp, map.owners != NULL) && bsp_entities(bsp) &&
                bsp_models(bsp, &models, read_model, &map) && read_unused_brushes(&map) &&
                draw_quake2(bsp, &map.lumps.planes, &map.lumps.textures, &models);
    memory_free(map.owners);
    return read;
}
