#include "formats/draw/map_faces.h"

#include "formats/draw/curves.h"
#include "formats/draw/projection.h"
#include "formats/draw/tools.h"

enum { LIQUID = CAROM_WATER | CAROM_SLIME | CAROM_LAVA, OPAQUE = CAROM_SOLID | CAROM_SKY };

/* Quake 2's flags for what can be seen through. */
enum {
    CLEAR_CONTENTS = 0x2 | 0x10000000,       /* window, translucent */
    CLEAR_SURFACES = 0x10 | 0x20 | 0x2000000 /* two degrees of blending, and the alpha test */
};

static bool allocated(MapFaces *faces, bool succeeded)
{
    return succeeded || error_no_memory(builder_error(faces->builder));
}

static bool is_shown(const MapTexture *texture)
{
    return !is_tool_texture(texture->name) && !has_tool_flags(texture->surface_flags);
}

/* Clip brushes, triggers and ladders are unseen whatever they are painted with. */
static bool is_unseen(MapPlacement placement)
{
    return placement.model == BUILDER_NO_MODEL || span_is(placement.classname, "func_areaportal") ||
           (placement.contents != 0 && !(placement.contents & (OPAQUE | LIQUID)));
}

/* The texture and shader files that would tell are not at hand, so conventional names stand in for them. */
static bool is_see_through(const MapTexture *texture)
{
    static const char *const words[] = {"{", "glass", "window", "grate", "fence", "trans", "alpha", "nodraw"};
    for (size_t at = 0; at < texture->name.length; at++)
        for (size_t i = 0; i < COUNT_OF(words); i++)
            if (span_starts((Span){texture->name.bytes + at, texture->name.length - at}, words[i]))
                return true;
    return texture->content_flags & CLEAR_CONTENTS || texture->surface_flags & CLEAR_SURFACES;
}

/* A sky brush may have sides of plain stone, and those are not sky. */
static DrawTarget target_of(const MapTexture *texture, uint32_t model, uint32_t contents)
{
    bool is_sky =
        contents & CAROM_SKY && (is_sky_texture(texture->name) || texture->surface_flags & SKY_FLAG);
    DrawKind kind = contents & LIQUID ? DRAW_LIQUID : is_sky ? DRAW_SKY : DRAW_PLAIN;
    return (DrawTarget){.model = model, .surface = texture->name, .kind = kind};
}

/* Takes the solid over. */
static bool keep_brush(MapFaces *faces, CarvedBrush carved, PlacedBrush placed)
{
    if (ARRAY_PUSH(faces->placed, placed) && ARRAY_PUSH(faces->carver.brushes, carved))
        return true;
    memory_free(carved.solid);
    return allocated(faces, false);
}

/* A brush without a volume is passed over here: finishing the map warns of it. */
bool map_faces_brush(MapFaces *faces, const MapBrush *brush, MapPlacement placement)
{
    if (is_unseen(placement))
        return true;
    CarvedBrush carved = {.model = placement.model,
                          .medium = placement.contents & LIQUID,
                          .is_opaque = placement.contents & OPAQUE &&
                                       !span_is(placement.classname, "func_detail_fence"),
                          .first_side = faces->carver.shown.count};
    bool shows_any = false;
    faces->planes.count = 0;
    for (uint32_t i = 0; i < brush->sides.count; i++) {
        const MapSide *side = &faces->text->sides.items[brush->sides.first + i];
        bool shown = is_shown(&side->texture);
        shows_any |= shown;
        carved.is_opaque = carved.is_opaque && !is_see_through(&side->texture);
        if (!allocated(faces,
                       ARRAY_PUSH(faces->planes, side->plane) && ARRAY_PUSH(faces->carver.shown, shown)))
            return false;
    }
    if (!shows_any)
        return true;
    PolytopeStatus status = polytope_from_planes(faces->planes.items, faces->planes.count, &carved.solid);
    if (status != POLYTOPE_MADE)
        return allocated(faces, status != POLYTOPE_NO_MEMORY);
    return keep_brush(faces, carved, (PlacedBrush){brush, placement.contents, placement.pivot});
}

bool map_faces_patch(MapFaces *faces, const MapPatch *patch, MapPlacement placement)
{
    if (is_unseen(placement) || !is_shown(&patch->texture))
        return true;
    size_t width = patch->width, height = patch->height;
    DrawVertex *rows = memory_allocate(width * height, sizeof *rows);
    if (!rows)
        return allocated(faces, false);
    for (size_t i = 0; i < width * height; i++) {
        size_t at = patch->first_control + i % width * height + i / width;
        MapUv uv = faces->text->control_uvs.items[at];
        rows[i] = (DrawVertex){vec_sub(faces->text->controls.items[at], placement.pivot), .uv = {uv.u, uv.v}};
    }
    Curve curve = {rows, width, height};
    DrawTarget target = target_of(&patch->texture, placement.model, placement.contents);
    faces->curve_triangles += curve_triangles(&curve);
    bool drawn = builder_within(faces->builder, faces->curve_triangles, faces->curve_triangle_limit,
                                "patch triangles to draw for a file of this size") &&
                 draw_curve(faces->builder, &target, &curve);
    memory_free(rows);
    return drawn;
}

/* Textures are projected where the editor shows the brush, before it is moved to its pivot. */
static bool draw_face(MapFaces *faces, uint32_t brush, uint32_t face)
{
    const CarvedBrush *carved = &faces->carver.brushes.items[brush];
    const PlacedBrush *placed = &faces->placed.items[brush];
    size_t source = carved->solid->sources[face], number = placed->brush->sides.first + source;
    if (!faces->carver.shown.items[carved->first_side + source])
        return true;
    const MapSide *side = &faces->text->sides.items[number];
    const MapAlignment *alignment = &faces->text->alignments.items[number];
    Projection projection = projection_of_side(alignment, side->plane.normal);
    DrawTarget target = target_of(&side->texture, carved->model, placed->contents);
    Winding fragment;
    DrawVertex corners[WINDING_LIMIT];
    bool going = allocated(faces, carver_start_face(&faces->carver, brush, face));
    while (going && allocated(faces, carver_next(&faces->carver, brush, face, &fragment))) {
        if (fragment.count == 0)
            return true;
        for (size_t i = 0; i < fragment.count; i++) {
            Vec point = fragment.points[i];
            corners[i] = (DrawVertex){.position = vec_sub(point, placed->pivot),
                                      .normal = side->plane.normal,
                                      .uv = {project(&projection, 0, point), project(&projection, 1, point)},
                                      .in_texels = alignment->form != ALIGN_MATRIX};
        }
        going = draw_polygon(faces->builder, &target, corners, fragment.count);
    }
    return false;
}

bool map_faces_finish(MapFaces *faces)
{
    Carver *carver = &faces->carver;
    if (!allocated(faces, carver_prepare(carver)))
        return false;
    for (uint32_t brush = 0; brush < carver->brushes.count; brush++)
        for (uint32_t face = 0; face < carver->brushes.items[brush].solid->face_count; face++)
            if (!draw_face(faces, brush, face))
                return false;
    return carver->work_left > 0 ||
           builder_warn(faces->builder, "too many brushes overlap, so some hidden faces are still drawn");
}

void map_faces_free(MapFaces *faces)
{
    carver_free(&faces->carver);
    ARRAY_FREE(faces->placed);
    ARRAY_FREE(faces->planes);
}
