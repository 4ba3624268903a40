#include "formats/draw/quake3_surfaces.h"

#include "formats/bsp/brush.h"
#include "formats/draw/curves.h"
#include "formats/draw/lightmap.h"
#include "formats/draw/tools.h"

enum { FLAT_SURFACE = 1, PATCH_SURFACE = 2, MESH_SURFACE = 3, NAME_SIZE = 64, NODRAW_FLAG = 0x80 };

/* Byte offsets within records. */
enum { SHADER_FLAGS = 64, SHADER_CONTENTS = 68, MODEL_SURFACES = 24 };
enum { SURFACE_KIND = 8, SURFACE_VERTICES = 12, SURFACE_INDICES = 20, SURFACE_PAGE = 28, SURFACE_WIDTH = 96 };
enum { VERTEX_UV = 12, VERTEX_LIGHT_UV = 20, VERTEX_NORMAL = 28, VERTEX_COLOR = 40 };

/* Light is kept in square pages. The game shows a texture as it is under a light of 64, so pages are doubled
 * to reach LIGHTMAP_NEUTRAL, and the light of vertices is taken four times to reach white. */
enum { PAGE_SIDE = 128, PAGE_LUXELS = PAGE_SIDE * PAGE_SIDE, PAGE_GAIN = 2, VERTEX_GAIN = 4 };

/* Steps of work for a triangle: about two are allowed for each byte of the file. */
enum { TRIANGLE_WORK = 256 };

typedef struct {
    Luxel corner;
    bool is_placed;
} Page;

typedef struct {
    Bsp *bsp;
    SurfaceLumps lumps;
    Lump indices, pixels;
    Page *pages;
    float neutral[2];
    ARRAY(DrawVertex) vertices;
} SurfaceReader;

/* Light that would pass white is scaled down as a whole, which keeps its hue. */
static void brighten(const uint8_t *rgb, unsigned gain, uint8_t *result)
{
    unsigned most = UINT8_MAX;
    for (size_t i = 0; i < 3; i++)
        most = rgb[i] * gain > most ? rgb[i] * gain : most;
    for (size_t i = 0; i < 3; i++)
        result[i] = (uint8_t)(rgb[i] * gain * UINT8_MAX / most);
}

/* A page is copied when it is first used: some files keep the directions of light in every other one. */
static bool place_page(SurfaceReader *reader, uint32_t number)
{
    Page *page = &reader->pages[number];
    if (page->is_placed)
        return true;
    if (!bsp_check(reader->bsp, lightmap_place(reader->bsp->builder, PAGE_SIDE, PAGE_SIDE, &page->corner)))
        return false;
    const uint8_t *pixel = reader->pixels.bytes + number * reader->pixels.record_size;
    for (uint32_t i = 0; i < PAGE_LUXELS; i++, pixel += 3) {
        uint8_t rgb[3];
        brighten(pixel, PAGE_GAIN, rgb);
        Luxel at = {page->corner.x + i % PAGE_SIDE, page->corner.y + i / PAGE_SIDE};
        lightmap_add(reader->bsp->builder, at, rgb);
    }
    page->is_placed = true;
    return true;
}

static float luxel_of(uint32_t corner, const uint8_t *coordinate)
{
    return (float)(corner + clamp(bsp_float(coordinate) * PAGE_SIDE, 0.5, PAGE_SIDE - 0.5));
}

/* `page` is NULL for a surface without one. */
static bool read_vertex(SurfaceReader *reader, const uint8_t *record, const Page *page, DrawVertex *vertex)
{
    const uint8_t *normal = record + VERTEX_NORMAL;
    *vertex = (DrawVertex){.normal = {bsp_float(normal), bsp_float(normal + 4), bsp_float(normal + 8)},
                           .uv = {bsp_float(record + VERTEX_UV), bsp_float(record + VERTEX_UV + 4)},
                           .luxel = {reader->neutral[0], reader->neutral[1]},
                           .color = {0, 0, 0, UINT8_MAX}};
    brighten(record + VERTEX_COLOR, VERTEX_GAIN, vertex->color);
    if (page) {
        vertex->luxel[0] = luxel_of(page->corner.x, record + VERTEX_LIGHT_UV);
        vertex->luxel[1] = luxel_of(page->corner.y, record + VERTEX_LIGHT_UV + 4);
    }
    return bsp_point(reader->bsp, record, &vertex->position);
}

static bool read_vertices(SurfaceReader *reader, const uint8_t *surface, const Page *page)
{
    uint32_t count = bsp_u32(surface + SURFACE_VERTICES + 4);
    Lump *lump = &reader->lumps.vertices;
    const uint8_t *records = bsp_claim(reader->bsp, lump, bsp_u32(surface + SURFACE_VERTICES), count);
    if (!records || !bsp_need(reader->bsp, ARRAY_RESERVE(reader->vertices, count)))
        return false;
    reader->vertices.count = count;
    for (size_t i = 0; i < count; i++)
        if (!read_vertex(reader, records + i * lump->record_size, page, &reader->vertices.items[i]))
            return false;
    return true;
}

/* Surfaces share runs of indices freely, so those are not claimed. The file's triangles run clockwise. */
static bool draw_triangles(SurfaceReader *reader, const uint8_t *surface, const DrawTarget *target)
{
    Bsp *bsp = reader->bsp;
    uint32_t first = bsp_u32(surface + SURFACE_INDICES), count = bsp_u32(surface + SURFACE_INDICES + 4);
    if (count % 3 != 0)
        return bsp_fail(bsp, "a surface has %lu indices, which is not a multiple of 3", (unsigned long)count);
    DrawVertex corners[3];
    for (uint32_t i = 0; i < count; i++) {
        const uint8_t *index = bsp_record(bsp, &reader->indices, first + i);
        if (!index)
            return false;
        if (bsp_u32(index) >= reader->vertices.count)
            return bsp_fail(bsp, "vertex %lu of a surface is out of range: it has %lu",
                            (unsigned long)bsp_u32(index), (unsigned long)reader->vertices.count);
        corners[2 - i % 3] = reader->vertices.items[bsp_u32(index)];
        if (i % 3 == 2 &&
            !(bsp_spend(bsp, TRIANGLE_WORK) && bsp_check(bsp, draw_triangle(bsp->builder, target, corners))))
            return false;
    }
    return true;
}

/* Reading the patch for collision has checked its size. */
static bool draw_patch(SurfaceReader *reader, const uint8_t *surface, const DrawTarget *target)
{
    Bsp *bsp = reader->bsp;
    Curve curve = {reader->vertices.items, bsp_u32(surface + SURFACE_WIDTH),
                   bsp_u32(surface + SURFACE_WIDTH + 4)};
    return bsp_spend(bsp, TRIANGLE_WORK * curve_triangles(&curve)) &&
           bsp_check(bsp, draw_curve(bsp->builder, target, &curve));
}

static DrawKind kind_of(const uint8_t *shader)
{
    if (bsp_u32(shader + SHADER_FLAGS) & SKY_FLAG)
        return DRAW_SKY;
    uint32_t contents = bsp_contents(bsp_u32(shader + SHADER_CONTENTS));
    return contents & (CAROM_WATER | CAROM_SLIME | CAROM_LAVA) ? DRAW_LIQUID : DRAW_PLAIN;
}

/* A surface whose page is not in the file is lit by its vertices. Flares have no triangles. */
static bool draw_surface(SurfaceReader *reader, const uint8_t *surface, uint32_t model)
{
    uint32_t form = bsp_u32(surface + SURFACE_KIND), page = bsp_u32(surface + SURFACE_PAGE);
    bool is_curve = form == PATCH_SURFACE && builder_wants_curves(reader->bsp->builder);
    if (form != FLAT_SURFACE && form != MESH_SURFACE && !is_curve)
        return true;
    const uint8_t *shader = bsp_record(reader->bsp, &reader->lumps.shaders, bsp_u32(surface));
    if (!shader)
        return false;
    DrawTarget target = {.model = model, .surface = bsp_name(shader, NAME_SIZE), .kind = kind_of(shader)};
    if (bsp_u32(shader + SHADER_FLAGS) & NODRAW_FLAG || is_tool_texture(target.surface))
        return true;
    bool has_page = page < reader->pixels.count;
    target.has_colors = !has_page && target.kind == DRAW_PLAIN;
    return (!has_page || place_page(reader, page)) &&
           read_vertices(reader, surface, has_page ? &reader->pages[page] : NULL) &&
           (is_curve ? draw_patch(reader, surface, &target) : draw_triangles(reader, surface, &target));
}

static void draw_model(SurfaceReader *reader, uint32_t model)
{
    const uint8_t *run =
        reader->lumps.models.bytes + model * reader->lumps.models.record_size + MODEL_SURFACES;
    Lump *surfaces = &reader->lumps.surfaces;
    const uint8_t *records = bsp_claim(reader->bsp, surfaces, bsp_u32(run), bsp_u32(run + 4));
    for (size_t i = 0; records && i < bsp_u32(run + 4); i++)
        if (!draw_surface(reader, records + i * surfaces->record_size, model))
            return;
}

bool draw_quake3(Bsp *bsp, SurfaceLumps lumps)
{
    if (!builder_draws(bsp->builder))
        return true;
    SurfaceReader reader = {bsp, .lumps = lumps};
    reader.lumps.vertices.claimed = reader.lumps.surfaces.claimed = 0;
    reader.indices = bsp_lump(bsp, 11, "index", 4);
    reader.pixels = bsp_lump(bsp, 14, "lightmap", 3 * (size_t)PAGE_LUXELS);
    reader.pages = memory_zeroed(reader.pixels.count, sizeof *reader.pages);
    if (bsp_need(bsp, reader.pages != NULL) && reader.pixels.count > 0) {
        lightmap_start(bsp->builder, reader.pixels.count * PAGE_LUXELS, PAGE_SIDE);
        bsp_check(bsp, lightmap_spot(bsp->builder, LIGHTMAP_NEUTRAL, reader.neutral));
    }
    for (uint32_t model = 0; model < lumps.models.count && !bsp->failed; model++)
        draw_model(&reader, model);
    memory_free(reader.pages);
    ARRAY_FREE(reader.vertices);
    return !bsp->failed;
}
