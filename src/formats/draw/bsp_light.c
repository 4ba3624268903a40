#include "formats/draw/bsp_light.h"

#include "formats/bsp/bspx.h"
#include "formats/draw/lightmap.h"

enum { STYLE_COUNT = 4, NO_STYLE = 255, USUAL_SHIFT = 4 };

/* A record of DECOUPLED_LM is a 16-bit width and height, an offset and a projection. */
enum { GRID_SIZE = 40, GRID_OFFSET = 4, GRID_PROJECTION = 8 };

/* Steps of work for a sample: about eight are allowed for each byte of the file. */
enum { SAMPLE_WORK = 64 };

typedef struct {
    Projection projection; /* to samples, with the first at 0, 0 */
    double size[2];
    uint32_t offset;
} Grid;

bool bsp_projection(Bsp *bsp, const uint8_t *at, Projection *projection)
{
    for (size_t axis = 0; axis < 2; axis++, at += 16) {
        Vec last_three;
        if (!bsp_point(bsp, at, &projection->axes[axis]) || !bsp_point(bsp, at + 4, &last_three))
            return false;
        projection->shifts[axis] = last_three.z;
    }
    return true;
}

bool bsp_light_start(Bsp *bsp, BspLight *light, Lump samples, size_t channels)
{
    *light = (BspLight){.samples = samples, .channels = channels, .offset_unit = 1};
    light->grids = bspx_lump(bsp, "DECOUPLED_LM", GRID_SIZE);
    /* With LMOFFSET the finer light is a second copy, and the faces' own offsets lead to the usual one. */
    if (bspx_lump(bsp, "LMOFFSET", 1).count == 0)
        light->shifts = bspx_lump(bsp, "LMSHIFT", 1);
    Lump colored = bspx_lump(bsp, "RGBLIGHTING", 1);
    if (channels == 1 && colored.count > 0) {
        light->samples = colored;
        light->channels = light->offset_unit = 3;
    }
    size_t count = light->samples.count / light->channels;
    if (bsp->failed || light->samples.count == 0)
        return !bsp->failed;
    lightmap_start(bsp->builder, count,
                   (uint32_t)(count < LIGHTMAP_PIECE_LIMIT ? count : LIGHTMAP_PIECE_LIMIT));
    return bsp_check(bsp, lightmap_spot(bsp->builder, 0, light->black) &&
                              lightmap_spot(bsp->builder, LIGHTMAP_NEUTRAL, light->neutral));
}

/* Compilers round each corner's coordinate to a float, which decides the size where it is nearly whole. */
static Grid grid_of_texture(const BspLight *light, const LitFace *face, const DrawVertex *corners,
                            size_t count)
{
    double texels =
        ldexp(1, face->number < light->shifts.count ? light->shifts.bytes[face->number] : USUAL_SHIFT);
    Grid grid = {.offset = bsp_u32(face->styles + STYLE_COUNT)};
    for (size_t axis = 0; axis < 2; axis++) {
        double low = INFINITY, high = -INFINITY;
        for (size_t i = 0; i < count; i++) {
            double at = (float)project(&face->texture, axis, corners[i].position);
            low = lesser(low, floor(at / texels));
            high = greater(high, ceil(at / texels));
        }
        grid.size[axis] = high - low + 1;
        grid.projection.axes[axis] = vec_scale(face->texture.axes[axis], 1.0 / texels);
        grid.projection.shifts[axis] = face->texture.shifts[axis] / texels - low;
    }
    return grid;
}

static bool read_grid(Bsp *bsp, const BspLight *light, uint32_t face, Grid *grid)
{
    const uint8_t *record = bsp_record(bsp, &light->grids, face);
    if (!record)
        return false;
    *grid = (Grid){.size = {bsp_u16(record), bsp_u16(record + 2)}, .offset = bsp_u32(record + GRID_OFFSET)};
    return bsp_projection(bsp, record + GRID_PROJECTION, &grid->projection);
}

static bool fits(const BspLight *light, const Grid *grid, size_t styles)
{
    double bytes = grid->size[0] * grid->size[1] * (double)(styles * light->channels);
    return greater(grid->size[0], grid->size[1]) <= LIGHTMAP_PIECE_LIMIT &&
           (double)grid->offset * (double)light->offset_unit + bytes <= (double)light->samples.count;
}

/* The styles are added up, as if every light were on. */
static bool copy_samples(Bsp *bsp, const BspLight *light, const Grid *grid, size_t styles, Luxel *corner)
{
    uint32_t width = (uint32_t)grid->size[0], height = (uint32_t)grid->size[1];
    if (!bsp_spend(bsp, (uint64_t)SAMPLE_WORK * width * height) ||
        !bsp_check(bsp, lightmap_place(bsp->builder, width, height, corner)))
        return false;
    const uint8_t *sample = light->samples.bytes + grid->offset * light->offset_unit;
    for (uint32_t i = 0; i < styles * width * height; i++, sample += light->channels) {
        const uint8_t grey[] = {*sample, *sample, *sample};
        lightmap_add(bsp->builder, (Luxel){corner->x + i % width, corner->y + i / width % height},
                     light->channels == 3 ? sample : grey);
    }
    return true;
}

static void light_evenly(DrawVertex *corners, size_t count, const float spot[2])
{
    for (size_t i = 0; i < count; i++)
        memcpy(corners[i].luxel, spot, sizeof corners[i].luxel);
}

static bool warn_of_misfit(Bsp *bsp, BspLight *light, uint32_t face)
{
    bool already = light->warned;
    light->warned = true;
    return already ||
           bsp_check(bsp,
                     builder_warn(bsp->builder,
                                  "skipped the light of face %lu, which is too large or lies outside its "
                                  "lump, and of any more like it",
                                  (unsigned long)face));
}

bool bsp_light_face(Bsp *bsp, BspLight *light, const LitFace *face, DrawVertex *corners, size_t count)
{
    if (light->samples.count == 0)
        return true;
    Grid grid = grid_of_texture(light, face, corners, count);
    if (light->grids.count > 0 && !read_grid(bsp, light, face->number, &grid))
        return false;
    size_t styles = 0;
    while (styles < STYLE_COUNT && face->styles[styles] != NO_STYLE)
        styles++;
    if (styles == 0 || grid.offset == UINT32_MAX || grid.size[0] * grid.size[1] == 0) {
        light_evenly(corners, count, face->glows ? light->neutral : light->black);
        return true;
    }
    if (!fits(light, &grid, styles)) {
        light_evenly(corners, count, light->neutral);
        return warn_of_misfit(bsp, light, face->number);
    }
    Luxel corner;
    if (!copy_samples(bsp, light, &grid, styles, &corner))
        return false;
    for (size_t i = 0; i < count; i++) {
        for (size_t axis = 0; axis < 2; axis++) {
            double at = clamp(project(&grid.projection, axis, corners[i].position), 0, grid.size[axis] - 1);
            corners[i].luxel[axis] = (float)((axis == 0 ? corner.x : corner.y) + at + 0.5);
        }
    }
    return true;
}
