#include "formats/draw/bsp_faces.h"

#include "formats/draw/bsp_light.h"
#include "formats/draw/draw.h"
#include "formats/draw/tools.h"

/* Byte offsets within a texture mapping of each game, and within a texture of Quake 1. */
enum { QUAKE1_FLAGS = 36, QUAKE2_FLAGS = 32, QUAKE2_NAME = 40, TEXTURE_SIZE = 16, TEXTURE_SIZE_END = 24 };
enum { QUAKE1_NAME_SIZE = 16, QUAKE2_NAME_SIZE = 32, QUAKE1_UNLIT_FLAG = 1, QUAKE2_WARP_FLAG = 8 };

typedef struct {
    Bsp *bsp;
    bool is_quake2;
    FaceLumps lumps;
    BspLight light;
    ARRAY(DrawVertex) corners;
} FaceReader;

/* What a face's texture mapping says of it. */
typedef struct {
    DrawTarget target;
    bool is_tool, glows;
} Look;

static bool read_quake1_look(FaceReader *reader, const uint8_t *mapping, Look *look)
{
    const Lump *textures = &reader->lumps.textures;
    const uint8_t *texture;
    look->glows = bsp_u32(mapping + QUAKE1_FLAGS) & QUAKE1_UNLIT_FLAG;
    if (!faces_texture(reader->bsp, textures, mapping, &texture) || !texture)
        return !reader->bsp->failed;
    Span name = look->target.surface = bsp_name(texture, QUAKE1_NAME_SIZE);
    if (span_starts(name, "*") || span_starts(name, "!"))
        look->target.kind = DRAW_LIQUID;
    else if (span_starts(name, "sky"))
        look->target.kind = DRAW_SKY;
    if ((size_t)(texture - textures->bytes) + TEXTURE_SIZE_END > textures->count)
        return bsp_fail(reader->bsp, "the texture lump ends inside the header of a texture");
    look->target.texture_size[0] = bsp_u32(texture + TEXTURE_SIZE);
    look->target.texture_size[1] = bsp_u32(texture + TEXTURE_SIZE + 4);
    return true;
}

static void read_quake2_look(const uint8_t *mapping, Look *look)
{
    uint32_t flags = bsp_u32(mapping + QUAKE2_FLAGS);
    look->target.surface = bsp_name(mapping + QUAKE2_NAME, QUAKE2_NAME_SIZE);
    look->target.kind = flags & SKY_FLAG ? DRAW_SKY : flags & QUAKE2_WARP_FLAG ? DRAW_LIQUID : DRAW_PLAIN;
    look->is_tool = has_tool_flags(flags);
    look->glows = true;
}

/* The file's corners run clockwise, so they are taken from the last. */
static bool read_corners(FaceReader *reader, uint32_t first, uint32_t count, Vec normal,
                         const Projection *texture)
{
    Bsp *bsp = reader->bsp;
    const uint8_t *numbers = bsp_claim(bsp, &reader->lumps.face_edges, first, count);
    if (!numbers || !bsp_need(bsp, ARRAY_RESERVE(reader->corners, count)))
        return false;
    for (size_t i = 0; i < count; i++) {
        Vec point;
        if (!faces_corner(bsp, &reader->lumps, bsp_u32(numbers + 4 * (count - 1 - i)), &point))
            return false;
        reader->corners.items[i] = (DrawVertex){
            point, normal, .uv = {project(texture, 0, point), project(texture, 1, point)}, .in_texels = 1};
    }
    return true;
}

/* The record holds the plane and the side, a 32-bit first edge, the edge count and the mapping, and then the
 * light. */
static bool draw_face(FaceReader *reader, const uint8_t *record, uint32_t number, uint32_t model)
{
    Bsp *bsp = reader->bsp;
    const uint8_t *first_edge = record + 2 * bsp_index_size(bsp), *rest = first_edge + 4;
    const uint8_t *mapping = bsp_record(bsp, &reader->lumps.mappings, bsp_index(bsp, rest, 1));
    uint32_t count = bsp_index(bsp, rest, 0);
    Look look = {.target = {.model = model, .surface = SPAN("")}};
    if (!mapping || (!reader->is_quake2 && !read_quake1_look(reader, mapping, &look)))
        return false;
    if (reader->is_quake2)
        read_quake2_look(mapping, &look);
    if (count < 3 || look.is_tool || is_tool_texture(look.target.surface))
        return true;

    LitFace face = {number, rest + 2 * bsp_index_size(bsp), .glows = look.glows};
    Plane plane;
    if (!bsp_plane_at(bsp, &reader->lumps.planes, bsp_index(bsp, record, 0), &plane) ||
        !bsp_projection(bsp, mapping, &face.texture))
        return false;
    Vec normal = bsp_index(bsp, record, 1) != 0 ? vec_negate(plane.normal) : plane.normal;
    return read_corners(reader, bsp_u32(first_edge), count, normal, &face.texture) &&
           bsp_light_face(bsp, &reader->light, &face, reader->corners.items, count) &&
           bsp_check(bsp, draw_polygon(bsp->builder, &look.target, reader->corners.items, count));
}

/* A model's record ends with its first face and their count. */
static bool draw_models(FaceReader *reader, const Lump *models)
{
    Lump *faces = &reader->lumps.faces;
    for (uint32_t model = 0; model < models->count && !reader->bsp->failed; model++) {
        const uint8_t *run = models->bytes + (model + 1) * models->record_size - 8;
        uint32_t first = bsp_u32(run), count = bsp_u32(run + 4);
        const uint8_t *records = bsp_claim(reader->bsp, faces, first, count);
        for (uint32_t i = 0; records && i < count; i++)
            if (!draw_face(reader, records + i * faces->record_size, first + i, model))
                break;
    }
    ARRAY_FREE(reader->corners);
    return !reader->bsp->failed;
}

bool draw_quake1(Bsp *bsp, const FaceLumps *lumps, const Lump *models)
{
    if (!builder_draws(bsp->builder))
        return true;
    FaceReader reader = {bsp, .lumps = *lumps};
    reader.lumps.faces.claimed = reader.lumps.face_edges.claimed = 0;
    size_t channels = bsp->variant == BSP_HALF_LIFE ? 3 : 1;
    return bsp_light_start(bsp, &reader.light, bsp_lump(bsp, 8, "light", 1), channels) &&
           draw_models(&reader, models);
}

bool draw_quake2(Bsp *bsp, const Lump *planes, const Lump *mappings, const Lump *models)
{
    if (!builder_draws(bsp->builder))
        return true;
    FaceReader reader = {bsp, .is_quake2 = true, .lumps = {.planes = *planes, .mappings = *mappings}};
    reader.lumps.vertices = bsp_lump(bsp, 2, "vertex", 12);
    reader.lumps.faces = bsp_lump(bsp, 6, "face", bsp->variant == BSP_WIDE ? 28 : 20);
    reader.lumps.edges = bsp_lump(bsp, 11, "edge", 2 * bsp_index_size(bsp));
    reader.lumps.face_edges = bsp_lump(bsp, 12, "face edge", 4);
    return bsp_light_start(bsp, &reader.light, bsp_lump(bsp, 7, "light", 1), 3) &&
           draw_models(&reader, models);
}
