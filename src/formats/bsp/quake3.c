/* Quake 3. Each model names a run of brushes and a run of drawn surfaces, of which only patches collide. */
#include "formats/bsp/quake3.h"

#include "base/memory.h"
#include "formats/bsp/brush.h"
#include "formats/draw/quake3_surfaces.h"
#include "formats/patch.h"

enum { LUMP_COUNT = 17, PATCH_SURFACE = 2, LADDER_FLAG = 8, TRIGGER_BIT = 0x40000000, BODY_BIT = 0x2000000 };

/* Steps of work for a patch's triangle: about one is allowed for each byte of the file. */
enum { TRIANGLE_WORK = 512 };

/* Byte offsets within records. */
enum { SHADER_FLAGS = 64, SHADER_CONTENTS = 68, MODEL_SURFACES = 24, MODEL_BRUSHES = 32, BRUSH_SHADER = 8 };
enum { SURFACE_KIND = 8, SURFACE_VERTICES = 12, SURFACE_WIDTH = 96, SURFACE_HEIGHT = 100 };

typedef struct {
    Bsp *bsp;
    BrushLumps lumps;
    Lump brushes, vertices, surfaces;
    ARRAY(Vec) controls;
} Quake3;

static uint32_t shader_contents(const uint8_t *shader)
{
    uint32_t bits = bsp_u32(shader + SHADER_CONTENTS);
    return bsp_contents(bits) | (bits & TRIGGER_BIT ? CAROM_TRIGGER : 0) | (bits & BODY_BIT ? CAROM_BODY : 0);
}

static bool read_brush(Quake3 *map, const uint8_t *brush, uint32_t model)
{
    const uint8_t *shader = bsp_record(map->bsp, &map->lumps.textures, bsp_u32(brush + BRUSH_SHADER));
    return shader && bsp_brush(map->bsp, &map->lumps, brush, shader_contents(shader), model);
}

static bool read_controls(Quake3 *map, uint32_t first, uint32_t count)
{
    const uint8_t *vertex = bsp_claim(map->bsp, &map->vertices, first, count);
    if (!vertex || !bsp_need(map->bsp, ARRAY_RESERVE(map->controls, count)))
        return false;
    for (uint32_t i = 0; i < count; i++, vertex += map->vertices.record_size)
        if (!bsp_point(map->bsp, vertex, &map->controls.items[i]))
            return false;
    return true;
}

static bool read_patch(Quake3 *map, const uint8_t *patch, uint32_t model)
{
    Bsp *bsp = map->bsp;
    const uint8_t *shader = bsp_record(bsp, &map->lumps.textures, bsp_u32(patch));
    if (!shader)
        return false;
    uint32_t contents =
        bsp_flagged_contents(&map->lumps, shader_contents(shader), bsp_u32(shader + SHADER_FLAGS));
    uint32_t width = bsp_u32(patch + SURFACE_WIDTH), height = bsp_u32(patch + SURFACE_HEIGHT);
    uint32_t count = bsp_u32(patch + SURFACE_VERTICES + 4), surface;
    if (count == 0 || (uint64_t)width * height != count)
        return bsp_fail(bsp, "a patch of %lu by %lu points has %lu vertices", (unsigned long)width,
                        (unsigned long)height, (unsigned long)count);
    return read_controls(map, bsp_u32(patch + SURFACE_VERTICES), count) &&
           bsp_spend(bsp, TRIANGLE_WORK * patch_most_triangles(map->controls.items, width, height)) &&
           bsp_surface(bsp, shader, map->lumps.name_size, &surface) &&
           bsp_check(bsp, patch_tessellate(bsp->builder, model, map->controls.items, width, height, surface,
                                           contents));
}

static bool read_surface(Quake3 *map, const uint8_t *surface, uint32_t model)
{
    return bsp_u32(surface + SURFACE_KIND) != PATCH_SURFACE || read_patch(map, surface, model);
}

/* `run` points at the first index and the count. */
static bool read_run(Quake3 *map, Lump *lump, const uint8_t *run, uint32_t model,
                     bool (*read)(Quake3 *, const uint8_t *, uint32_t))
{
    uint32_t count = bsp_u32(run + 4);
    const uint8_t *records = bsp_claim(map->bsp, lump, bsp_u32(run), count);
    for (size_t i = 0; records && i < count; i++)
        if (!read(map, records + i * lump->record_size, model))
            return false;
    return records != NULL;
}

static bool read_model(void *reader, const uint8_t *record, uint32_t model)
{
    Quake3 *map = reader;
    return read_run(map, &map->brushes, record + MODEL_BRUSHES, model, read_brush) &&
           (!builder_wants_curves(map->bsp->builder) ||
            read_run(map, &map->surfaces, record + MODEL_SURFACES, model, read_surface));
}

bool quake3_read(Bsp *bsp)
{
    if (!bsp_directory(bsp, 8, LUMP_COUNT))
        return false;
    Quake3 map = {bsp, .lumps = {.name_size = 64, .flags_offset = SHADER_FLAGS, .ladder_flag = LADDER_FLAG}};
    map.lumps.textures = bsp_lump(bsp, 1, "shader", 72);
    map.lumps.planes = bsp_lump(bsp, 2, "plane", 16);
    Lump models = bsp_lump(bsp, 7, "model", 40);
    map.brushes = bsp_lump(bsp, 8, "brush", 12);
    map.lumps.sides = bsp_lump(bsp, 9, "brush side", 8);
    map.vertices = bsp_lump(bsp, 10, "vertex", 44);
    map.surfaces = bsp_lump(bsp, 13, "surface", 104);
    bool read = bsp_entities(bsp) && bsp_models(bsp, &models, read_model, &map) &&
                draw_quake3(bsp, (SurfaceLumps){map.lumps.textures, map.vertices, map.surfaces, models});
    ARRAY_FREE(map.controls);
    return read;
}
