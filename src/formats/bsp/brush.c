#include "formats/bsp/brush.h"

#include "collide/polytope.h"

uint32_t bsp_contents(uint32_t bits)
{
    return (bits & BSP_SOLID_BIT ? CAROM_SOLID : 0) | (bits & 0x8 ? CAROM_LAVA : 0) |
           (bits & 0x10 ? CAROM_SLIME : 0) | (bits & 0x20 ? CAROM_WATER : 0) |
           (bits & 0x10000 ? CAROM_PLAYER_CLIP : 0) | (bits & 0x20000 ? CAROM_MONSTER_CLIP : 0);
}

uint32_t bsp_flagged_contents(const BrushLumps *lumps, uint32_t contents, uint32_t flags)
{
    /* Sky stops shots, so a brush that the game lets everything through must not become sky. */
    if ((flags & BSP_SKY_FLAG) && (contents & CAROM_SOLID))
        contents |= CAROM_SKY;
    return flags & lumps->ladder_flag ? contents | CAROM_LADDER : contents;
}

/* Adds the texture's flags to `flags`. */
static bool read_texture(Bsp *bsp, BrushLumps *lumps, uint32_t index, uint32_t *surface, uint32_t *flags)
{
    uint32_t none = bsp_index_size(bsp) == 4 ? UINT32_MAX : UINT16_MAX;
    *surface = BUILDER_NO_SURFACE;
    if (index == none)
        return true;
    const uint8_t *texture = bsp_record(bsp, &lumps->textures, index);
    if (!texture)
        return false;
    *flags |= bsp_u32(texture + lumps->flags_offset);
    size_t slot = index % COUNT_OF(lumps->recent);
    if (lumps->recent[slot].texture != texture &&
        !bsp_surface(bsp, texture + lumps->name_offset, lumps->name_size, &lumps->recent[slot].surface))
        return false;
    lumps->recent[slot].texture = texture;
    *surface = lumps->recent[slot].surface;
    return true;
}

bool bsp_brush(Bsp *bsp, BrushLumps *lumps, const uint8_t *record, uint32_t contents, uint32_t model)
{
    uint32_t count = bsp_u32(record + 4), flags = 0;
    const uint8_t *side = bsp_claim(bsp, &lumps->sides, bsp_u32(record), count);
    if (count > POLYTOPE_PLANE_LIMIT)
        return bsp_fail(bsp, "a brush has %lu sides, over the limit of %d", (unsigned long)count,
                        POLYTOPE_PLANE_LIMIT);
    if (!side || !bsp_spend(bsp, (uint64_t)count * count))
        return false;
    Plane planes[POLYTOPE_PLANE_LIMIT];
    uint32_t surfaces[POLYTOPE_PLANE_LIMIT];
    for (uint32_t i = 0; i < count; i++, side += lumps->sides.record_size)
        if (!bsp_plane_at(bsp, &lumps->planes, bsp_index(bsp, side, 0), &planes[i]) ||
            !read_texture(bsp, lumps, bsp_index(bsp, side, 1), &surfaces[i], &flags))
            return false;
    BuilderBrush brush = {.planes = planes,
                          .surfaces = surfaces,
                          .count = count,
                          .contents = bsp_flagged_contents(lumps, contents, flags)};
    return bsp_check(bsp, builder_brush(bsp->builder, model, &brush));
}
