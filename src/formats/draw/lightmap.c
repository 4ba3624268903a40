#include "formats/draw/lightmap.h"

#include "formats/builder_state.h"

enum { NARROWEST = 16, SPOT_SIDE = 2 };

void lightmap_start(MapBuilder *builder, size_t luxels, uint32_t widest)
{
    uint32_t width = NARROWEST;
    while (width < LIGHTMAP_SIDE_LIMIT && (width < widest || (size_t)width * width < luxels))
        width *= 2;
    builder->drawing->lightmap.width = width;
}

/* Rounds up to three significant bits, which wastes under a quarter and keeps the shelves few. */
static uint32_t shelf_height(uint32_t height)
{
    uint32_t step = 1;
    while (height > 8 * step)
        step *= 2;
    return (height + step - 1) / step * step;
}

static bool add_rows(MapBuilder *builder, uint32_t rows)
{
    Lightmap *lightmap = &builder->drawing->lightmap;
    size_t total = (size_t)LIGHTMAP_CHANNELS * lightmap->width * (lightmap->height + rows);
    if (!builder_within(builder, lightmap->height + rows, LIGHTMAP_SIDE_LIMIT, "rows in the lightmap"))
        return false;
    if (!ARRAY_RESERVE(lightmap->pixels, total))
        return error_no_memory(&builder->error);
    const uint8_t black[LIGHTMAP_CHANNELS] = {0, 0, 0, UINT8_MAX};
    for (; lightmap->pixels.count < total; lightmap->pixels.count += sizeof black)
        memcpy(lightmap->pixels.items + lightmap->pixels.count, black, sizeof black);
    lightmap->height += rows;
    return true;
}

bool lightmap_place(MapBuilder *builder, uint32_t width, uint32_t height, Luxel *corner)
{
    Lightmap *lightmap = &builder->drawing->lightmap;
    assert(width > 0 && width <= lightmap->width && height > 0 && height <= LIGHTMAP_PIECE_LIMIT);
    uint32_t rows = shelf_height(height);
    Luxel *shelf = &lightmap->shelves[rows];
    if (shelf->x == 0 || shelf->x + width > lightmap->width) {
        *shelf = (Luxel){0, lightmap->height};
        if (!add_rows(builder, rows))
            return false;
    }
    *corner = *shelf;
    shelf->x += width;
    return true;
}

void lightmap_add(MapBuilder *builder, Luxel at, const uint8_t rgb[3])
{
    Lightmap *lightmap = &builder->drawing->lightmap;
    uint8_t *pixel = lightmap->pixels.items + LIGHTMAP_CHANNELS * ((size_t)at.y * lightmap->width + at.x);
    for (size_t i = 0; i < 3; i++)
        pixel[i] = (uint8_t)(pixel[i] + rgb[i] < UINT8_MAX ? pixel[i] + rgb[i] : UINT8_MAX);
}

bool lightmap_spot(MapBuilder *builder, uint8_t grey, float middle[2])
{
    Luxel corner;
    if (!lightmap_place(builder, SPOT_SIDE, SPOT_SIDE, &corner))
        return false;
    for (uint32_t i = 0; i < SPOT_SIDE * SPOT_SIDE; i++)
        lightmap_add(builder, (Luxel){corner.x + i % SPOT_SIDE, corner.y + i / SPOT_SIDE},
                     (const uint8_t[]){grey, grey, grey});
    middle[0] = (float)corner.x + SPOT_SIDE / 2.0F;
    middle[1] = (float)corner.y + SPOT_SIDE / 2.0F;
    return true;
}
