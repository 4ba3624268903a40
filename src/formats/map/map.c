/* Does to a parsed .map what a compiler would: folds groups and detail into the world, makes a model of every
 * other entity with brushes, and moves each model's brushes so that its pivot is zero. */
#include "formats/map/map.h"

#include "collide/polytope.h"
#include "formats/draw/draw.h"
#include "formats/draw/map_faces.h"
#include "formats/io/number.h"
#include "formats/map/contents.h"
#include "formats/map/header.h"
#include "formats/map/layers.h"
#include "formats/patch.h"

#include <stdio.h>

/* A pivot is written with three decimals, which drops the rounding noise of its brush's corners. */
enum { PIVOT_STEPS = 1000, NUMBER_ROOM = 32 };

/* Nine points far apart can ask for thousands of triangles, so patches are held against the file's size. */
enum { FREE_PATCH_TRIANGLES = 1 << 19, PATCH_TRIANGLES_A_BYTE = 4 };

/* An entity is the worldspawn, a group whose brushes join the world, a point without brushes, or a brush
 * model. */
typedef enum { ROLE_WORLD, ROLE_FOLDED, ROLE_POINT, ROLE_MODEL } Role;

typedef struct {
    MapBuilder *builder;
    MapText text;
    Game game;
    MapFaces drawn;
    size_t patch_triangles, patch_triangle_limit;
    bool *omitted;    /* by entity */
    uint32_t *models; /* by entity */
    Plane planes[POLYTOPE_PLANE_LIMIT];
    uint32_t surfaces[POLYTOPE_PLANE_LIMIT];
} Compiler;

/* Where an entity's brushes go. */
typedef struct {
    Span classname;
    Role role;
    uint32_t model;
    Vec pivot;
} Target;

static const char *format_name(const MapText *text, Game game)
{
    if (text->brush_def)
        return "map-quake3-brushdef";
    if (game == GAME_QUAKE3)
        return text->valve_axes ? "map-quake3-valve" : "map-quake3-legacy";
    if (game == GAME_QUAKE2)
        return text->valve_axes ? "map-quake2-valve" : "map-quake2";
    return text->valve_axes ? "map-valve220" : "map-standard";
}

static Span classname_of(const MapText *text, const MapEntity *entity)
{
    return map_text_value(text, entity, "classname");
}

static Role role_of(const MapText *text, const MapEntity *entity)
{
    Span name = classname_of(text, entity);
    if (span_is(name, "worldspawn") || (!name.bytes && entity == text->entities.items))
        return ROLE_WORLD;
    if (span_is(name, "func_group") || span_starts(name, "func_detail") ||
        span_is(name, "func_illusionary_visblocker"))
        return ROLE_FOLDED;
    return entity->brushes.count + entity->patches.count > 0 ? ROLE_MODEL : ROLE_POINT;
}

static const MapEntity *find_world(const MapText *text)
{
    for (size_t i = 0; i < text->entities.count; i++) {
        if (role_of(text, &text->entities.items[i]) == ROLE_WORLD)
            return &text->entities.items[i];
    }
    return NULL;
}

/* Models that a compiler would not make are numbered last, so that the others match the compiled map's. */
static bool number_models(Compiler *compiler, bool compiled_ones)
{
    const MapText *text = &compiler->text;
    for (size_t i = 0; i < text->entities.count; i++) {
        const MapEntity *entity = &text->entities.items[i];
        bool compiled = !compiler->omitted[i] && !span_is(classname_of(text, entity), "func_areaportal");
        if (compiled == compiled_ones && role_of(text, entity) == ROLE_MODEL &&
            !builder_model(compiler->builder, &compiler->models[i]))
            return false;
    }
    return true;
}

/* Puts the line in front of the builder's error, and gives false. */
static bool failed_at(Compiler *compiler, uint32_t line)
{
    carom_error cause = *builder_error(compiler->builder);
    return error_set(builder_error(compiler->builder), "line %lu: %s", (unsigned long)line, cause.message);
}

/* Fills the compiler's planes and surfaces. */
static bool gather_sides(Compiler *compiler, const MapBrush *brush, Vec pivot)
{
    if (!builder_within(compiler->builder, brush->sides.count, POLYTOPE_PLANE_LIMIT, "sides on one brush"))
        return false;
    for (uint32_t i = 0; i < brush->sides.count; i++) {
        const MapSide *side = &compiler->text.sides.items[brush->sides.first + i];
        compiler->planes[i] =
            (Plane){side->plane.normal, side->plane.offset - vec_dot(side->plane.normal, pivot)};
        if (!builder_surface(compiler->builder, side->texture.name, &compiler->surfaces[i]))
            return false;
    }
    return true;
}

static bool add_gathered(Compiler *compiler, const MapBrush *brush, uint32_t model, uint32_t contents)
{
    BuilderBrush gathered = {compiler->planes, compiler->surfaces, brush->sides.count,
                             contents,         brush->line,        false};
    return builder_brush(compiler->builder, model, &gathered);
}

static bool is_pivot(const Compiler *compiler, const MapBrush *brush)
{
    return map_brush_contents(&compiler->text, brush, compiler->game) == MAP_PIVOT;
}

static bool measure_origin_brush(Compiler *compiler, const MapBrush *brush, Bounds *bounds)
{
    if (!gather_sides(compiler, brush, vec_all(0)) || !add_gathered(compiler, brush, BUILDER_NO_MODEL, 0))
        return false;
    Polytope *solid;
    PolytopeStatus status = polytope_from_planes(compiler->planes, brush->sides.count, &solid);
    if (status == POLYTOPE_NO_MEMORY)
        return error_no_memory(builder_error(compiler->builder));
    if (status != POLYTOPE_MADE)
        return builder_warn(compiler->builder, "line %lu: ignored an origin brush that is flat or not closed",
                            (unsigned long)brush->line);
    *bounds = bounds_join(*bounds, polytope_bounds(solid));
    memory_free(solid);
    return true;
}

/* Writes a space and the number, without the locale's decimal mark. Gives the length. */
static size_t write_coordinate(char *out, double coordinate)
{
    long long steps = (long long)floor(fabs(coordinate) * PIVOT_STEPS + 0.5);
    size_t length = (size_t)snprintf(out, NUMBER_ROOM, " %s%lld.%03d", coordinate < 0 && steps > 0 ? "-" : "",
                                     steps / PIVOT_STEPS, (int)(steps % PIVOT_STEPS));
    while (out[length - 1] == '0')
        length--;
    return length - (out[length - 1] == '.');
}

static bool parse_point(Span text, Vec *point)
{
    const char *at = text.bytes, *end = at + text.length;
    double numbers[3];
    for (int i = 0; i < 3; i++) {
        at = text_number(text_skip_blanks(at, end), end, &numbers[i]);
        if (!at || (at < end && !text_is_blank(*at)))
            return false;
    }
    *point = vec(numbers[0], numbers[1], numbers[2]);
    return text_skip_blanks(at, end) == end && vec_in_range(*point);
}

/* The pivot is read back from the key, so that the two agree to the bit. */
static bool set_origin(Compiler *compiler, Vec origin, Vec *pivot)
{
    char text[3 * NUMBER_ROOM];
    size_t length = 0;
    for (int axis = 0; axis < 3; axis++)
        length +=
            write_coordinate(text + length, clamp(vec_at(origin, axis), -COORDINATE_LIMIT, COORDINATE_LIMIT));
    Span value = {text + 1, length - 1};
    if (!parse_point(value, pivot))
        return error_set(builder_error(compiler->builder),
                         "an origin brush lies more than 1e15 units from zero");
    return builder_key(compiler->builder, SPAN("origin"), value);
}

static bool find_pivot(Compiler *compiler, const MapEntity *entity, Vec *pivot)
{
    Bounds bounds = BOUNDS_EMPTY;
    for (uint32_t i = 0; i < entity->brushes.count; i++) {
        const MapBrush *brush = &compiler->text.brushes.items[entity->brushes.first + i];
        if (is_pivot(compiler, brush) && !measure_origin_brush(compiler, brush, &bounds))
            return false;
    }
    if (!bounds_is_empty(bounds))
        return set_origin(compiler, bounds_center(bounds), pivot);
    Span origin = map_text_value(&compiler->text, entity, "origin");
    if (!origin.bytes || parse_point(origin, pivot))
        return true;
    return builder_warn(compiler->builder,
                        "line %lu: dropped the origin \"%.*s\", which is not three numbers",
                        (unsigned long)entity->line, span_shown(origin), origin.bytes) &&
           set_origin(compiler, vec_all(0), pivot);
}

static bool name_model(Compiler *compiler, uint32_t model)
{
    char name[NUMBER_ROOM];
    (void)snprintf(name, sizeof name, "*%lu", (unsigned long)model);
    return builder_key(compiler->builder, SPAN("model"), span_of(name));
}

/* Some classes decide what their brushes are, whatever the texture. */
static uint32_t contents_in(const Compiler *compiler, const Target *target, uint32_t contents)
{
    Span name = target->classname;
    if (span_is(name, "func_areaportal"))
        return 0;
    if (span_is(name, "func_ladder"))
        return CAROM_LADDER;
    if (span_is(name, "func_detail_illusionary") || span_is(name, "func_illusionary_visblocker"))
        return contents & CAROM_SKY ? contents : contents & (CAROM_ALL & ~CAROM_SOLID);
    /* In Quake 1 "trigger" is only a picture, and mappers also put it on buttons and walls. */
    if (contents == CAROM_TRIGGER && compiler->game == GAME_QUAKE1 && target->role == ROLE_MODEL &&
        span_starts(name, "func_"))
        return CAROM_SOLID;
    return contents & CAROM_ALL;
}

static MapPlacement placement_in(const Target *target, uint32_t contents)
{
    return (MapPlacement){target->model, contents, target->pivot, target->classname};
}

static bool add_brush(Compiler *compiler, const MapBrush *brush, const Target *target)
{
    uint32_t contents = map_brush_contents(&compiler->text, brush, compiler->game);
    if (contents == MAP_PIVOT && target->role == ROLE_MODEL)
        return true;
    bool is_drawn = builder_draws(compiler->builder) && contents != MAP_PIVOT;
    contents = contents_in(compiler, target, contents);
    return gather_sides(compiler, brush, target->pivot) &&
           add_gathered(compiler, brush, target->model, contents) &&
           (!is_drawn || map_faces_brush(&compiler->drawn, brush, placement_in(target, contents)));
}

static bool add_patch(Compiler *compiler, const MapPatch *patch, const Target *target)
{
    size_t width = patch->width, height = patch->height;
    if (width < 3 || height < 3 || width % 2 == 0 || height % 2 == 0)
        return builder_warn(compiler->builder,
                            "line %lu: skipped a patch of %lu by %lu points; both must be odd, from 3",
                            (unsigned long)patch->line, (unsigned long)width, (unsigned long)height);
    Vec *rows = memory_allocate(width * height, sizeof *rows);
    if (!rows)
        return error_no_memory(builder_error(compiler->builder));
    const Vec *columns = compiler->text.controls.items + patch->first_control;
    for (size_t i = 0; i < width * height; i++)
        rows[i] = vec_sub(columns[i % width * height + i / width], target->pivot);
    uint32_t surface, contents = contents_in(compiler, target, map_patch_contents(patch));
    compiler->patch_triangles += patch_most_triangles(rows, width, height);
    bool added = builder_within(compiler->builder, compiler->patch_triangles, compiler->patch_triangle_limit,
                                "patch triangles for a file of this size") &&
                 builder_surface(compiler->builder, patch->texture.name, &surface) &&
                 patch_tessellate(compiler->builder, target->model, rows, width, height, surface, contents);
    memory_free(rows);
    return added && (!builder_draws(compiler->builder) ||
                     map_faces_patch(&compiler->drawn, patch, placement_in(target, contents)));
}

static bool add_geometry(Compiler *compiler, const MapEntity *entity, const Target *target)
{
    for (uint32_t i = 0; i < entity->brushes.count; i++) {
        const MapBrush *brush = &compiler->text.brushes.items[entity->brushes.first + i];
        if (!add_brush(compiler, brush, target))
            return failed_at(compiler, brush->line);
    }
    bool curves = builder_wants_curves(compiler->builder) && target->model != BUILDER_NO_MODEL;
    for (uint32_t i = 0; curves && i < entity->patches.count; i++) {
        const MapPatch *patch = &compiler->text.patches.items[entity->patches.first + i];
        if (!add_patch(compiler, patch, target))
            return failed_at(compiler, patch->line);
    }
    return true;
}

/* With this key, ericw-tools compile an entity without its brushes, which are guides for the designer. */
static bool omits_brushes(const MapText *text, const MapEntity *entity)
{
    Span value = map_text_value(text, entity, "_omitbrushes");
    if (!value.bytes || entity->brushes.count + entity->patches.count == 0)
        return false;
    const char *end = value.bytes + value.length;
    double number;
    return text_number(text_skip_blanks(value.bytes, end), end, &number) && fabs(number) >= 1;
}

static bool add_entity(Compiler *compiler, size_t index)
{
    const MapText *text = &compiler->text;
    const MapEntity *entity = &text->entities.items[index];
    Target target = {classname_of(text, entity), role_of(text, entity), compiler->models[index], {0, 0, 0}};
    if (!map_text_define(compiler->builder, text, entity))
        return failed_at(compiler, entity->line);
    if (target.role == ROLE_FOLDED || (compiler->omitted[index] && target.role != ROLE_WORLD))
        builder_omit_entity(compiler->builder);
    if (target.role != ROLE_MODEL)
        target.model = compiler->omitted[index] ? BUILDER_NO_MODEL : BUILDER_WORLD;
    else if (!find_pivot(compiler, entity, &target.pivot) || !name_model(compiler, target.model))
        return failed_at(compiler, entity->line);
    if (target.model != BUILDER_NO_MODEL && omits_brushes(text, entity)) {
        target.model = BUILDER_NO_MODEL;
        if (!builder_warn(compiler->builder, "line %lu: skipped the brushes of an entity with _omitbrushes",
                          (unsigned long)entity->line))
            return false;
    }
    return add_geometry(compiler, entity, &target);
}

static bool compile(Compiler *compiler, Span file)
{
    const MapText *text = &compiler->text;
    MapDialect dialect = map_dialect(file, text);
    compiler->game = dialect.rules;
    builder_game(compiler->builder, dialect.game);
    builder_describe(compiler->builder, format_name(text, compiler->game), 'z', 32, BUILDER_DEFAULT_SKIN);
    compiler->omitted = memory_zeroed(text->entities.count, sizeof *compiler->omitted);
    compiler->models = memory_zeroed(text->entities.count, sizeof *compiler->models);
    if (!compiler->omitted || !compiler->models)
        return error_no_memory(builder_error(compiler->builder));
    bool added = map_find_omitted(compiler->builder, text, find_world(text), compiler->omitted) &&
                 number_models(compiler, true) && number_models(compiler, false);
    for (size_t i = 0; added && i < text->entities.count; i++)
        added = add_entity(compiler, i);
    return added && (!builder_draws(compiler->builder) || map_faces_finish(&compiler->drawn));
}

bool map_detect(Span text)
{
    return map_text_first(text) == '{';
}

bool map_read(MapBuilder *builder, Span text)
{
    Compiler *compiler = memory_zeroed(1, sizeof *compiler);
    if (!compiler)
        return error_no_memory(builder_error(builder));
    compiler->builder = builder;
    compiler->patch_triangle_limit = FREE_PATCH_TRIANGLES + PATCH_TRIANGLES_A_BYTE * text.length;
    compiler->drawn =
        (MapFaces){builder, &compiler->text, .curve_triangle_limit = compiler->patch_triangle_limit};
    bool read = map_text_parse(builder, text, false, &compiler->text) && compile(compiler, text);
    map_faces_free(&compiler->drawn);
    map_text_free(&compiler->text);
    memory_free(compiler->omitted);
    memory_free(compiler->models);
    memory_free(compiler);
    return read;
}
