/* The calls through which Lua's glTF reader fills a map builder. Accessors and primitives come as tables
 * whose fields are named as in the C structs; the strings in them stay put, because the tables are on the
 * stack. */
#include "binding/map.h"
#include "formats/io/base64.h"
#include "formats/mesh/gltf.h"
#include "formats/mesh/primitive.h"

static double number_field(lua_State *L, int table, const char *name)
{
    lua_getfield(L, table, name);
    double value = lua_tonumber(L, -1);
    lua_pop(L, 1);
    return value;
}

static uint32_t unsigned_field(lua_State *L, int table, const char *name)
{
    return (uint32_t)lesser(greater(number_field(L, table, name), 0), UINT32_MAX);
}

static bool boolean_field(lua_State *L, int table, const char *name)
{
    lua_getfield(L, table, name);
    bool value = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return value;
}

static Span string_field(lua_State *L, int table, const char *name)
{
    Span span = {0};
    lua_getfield(L, table, name);
    if (lua_type(L, -1) == LUA_TSTRING)
        span.bytes = lua_tolstring(L, -1, &span.length);
    lua_pop(L, 1);
    return span;
}

/* Pushes the field, and gives its place on the stack if it is a table, or else 0. */
static int push_table_field(lua_State *L, int table, const char *name)
{
    lua_getfield(L, table, name);
    return lua_istable(L, -1) ? lua_gettop(L) : 0;
}

/* A slice is { bytes, offset, length }. */
static Span slice_field(lua_State *L, int table, const char *name)
{
    Span span = {0};
    int slice = push_table_field(L, table, name);
    if (slice) {
        Span whole = string_field(L, slice, "bytes");
        uint64_t offset = unsigned_field(L, slice, "offset"), length = unsigned_field(L, slice, "length");
        luaL_argcheck(L, whole.bytes && offset + length <= whole.length, 2, "a slice is out of range");
        span = (Span){whole.bytes + offset, (size_t)length};
    }
    lua_pop(L, 1);
    return span;
}

static Accessor read_accessor(lua_State *L, int table)
{
    return (Accessor){.number = unsigned_field(L, table, "number"),
                      .count = unsigned_field(L, table, "count"),
                      .type = unsigned_field(L, table, "type"),
                      .width = unsigned_field(L, table, "width"),
                      .stride = unsigned_field(L, table, "stride"),
                      .normalized = boolean_field(L, table, "normalized"),
                      .elements = slice_field(L, table, "elements"),
                      .sparse = {.count = unsigned_field(L, table, "sparse_count"),
                                 .type = unsigned_field(L, table, "sparse_type"),
                                 .indices = slice_field(L, table, "sparse_indices"),
                                 .elements = slice_field(L, table, "sparse_elements")}};
}

static bool accessor_field(lua_State *L, int table, const char *name, Accessor *accessor)
{
    int field = push_table_field(L, table, name);
    if (field)
        *accessor = read_accessor(L, field);
    lua_pop(L, 1);
    return field != 0;
}

/* Leaves on the stack the userdata that holds them. */
static void read_morphs(lua_State *L, int list, Primitive *primitive)
{
    size_t count = lua_rawlen(L, list);
    Morph *morphs = lua_newuserdata(L, count * sizeof *morphs);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, list, (int)i + 1);
        morphs[i] = (Morph){.weight = number_field(L, lua_gettop(L), "weight")};
        accessor_field(L, lua_gettop(L), "offsets", &morphs[i].offsets);
        accessor_field(L, lua_gettop(L), "normals", &morphs[i].normals);
        lua_pop(L, 1);
    }
    primitive->morphs = morphs;
    primitive->morph_count = count;
}

static Vec transform_column(lua_State *L, int transform, int column)
{
    for (int row = 1; row <= 3; row++)
        lua_rawgeti(L, transform, 3 * column + row);
    Vec value = binding_vec(L, lua_gettop(L) - 2);
    lua_pop(L, 3);
    return value;
}

static Matrix transform_matrix(lua_State *L, int transform)
{
    return (Matrix){transform_column(L, transform, 0), transform_column(L, transform, 1),
                    transform_column(L, transform, 2)};
}

static Look read_look(lua_State *L, int primitive, int target)
{
    int table = push_table_field(L, primitive, "look");
    int transform = table ? push_table_field(L, table, "uv_transform") : 0;
    luaL_argcheck(L, transform, primitive, "a primitive to draw needs a look");
    Look look = {.uv_matrix = transform_matrix(L, transform),
                 .uv_shift = transform_column(L, transform, 3),
                 .is_liquid = boolean_field(L, target, "is_liquid")};
    accessor_field(L, table, "normals", &look.normals);
    accessor_field(L, table, "uvs", &look.uvs);
    accessor_field(L, table, "colors", &look.colors);
    lua_pop(L, 2);
    return look;
}

static void destroy_cloud(void *cloud)
{
    cloud_free(cloud);
    memory_free(cloud);
}

static const HandleType cloud_handle = {"cloud", destroy_cloud};

/* (a flat array of points) -> cloud */
static int gltf_cloud(lua_State *L)
{
    luaL_checktype(L, 1, LUA_TTABLE);
    Cloud *cloud = handle_push_zeroed(L, &cloud_handle, sizeof(Cloud));
    for (size_t i = 0; i < lua_rawlen(L, 1) / 3; i++) {
        Vec point = transform_column(L, 1, (int)i);
        binding_need(L, ARRAY_PUSH(cloud->points, point));
    }
    return 1;
}

/* (builder, cloud, transform, { model, contents }, form) -> the outcome's name | nil, message.
 * It closes the cloud. */
static int gltf_solid(lua_State *L)
{
    static const char *const forms[] = {"hull", "box", "volume", "exact", NULL};
    static const char *const outcomes[] = {"made", "carved", "filled", "flat", "intricate", "inexact"};
    MapBuilder *builder = handle_check(L, 1, &builder_handle);
    Cloud *cloud = handle_check(L, 2, &cloud_handle);
    luaL_checktype(L, 3, LUA_TTABLE);
    luaL_checktype(L, 4, LUA_TTABLE);
    Solid solid = {.form = (SolidForm)luaL_checkoption(L, 5, NULL, forms),
                   .matrix = transform_matrix(L, 3),
                   .shift = transform_column(L, 3, 3),
                   .model = unsigned_field(L, 4, "model"),
                   .contents = unsigned_field(L, 4, "contents")};
    SolidOutcome outcome = solid_add(builder, cloud, &solid);
    handle_close(lua_touserdata(L, 2));
    if (outcome == SOLID_FAILED)
        return binding_push_outcome(L, builder, false);
    lua_pushstring(L, outcomes[outcome]);
    return 1;
}

/* (builder) -> the number of a new model | nil, message */
static int gltf_model(lua_State *L)
{
    MapBuilder *builder = handle_check(L, 1, &builder_handle);
    uint32_t model;
    if (!builder_model(builder, &model))
        return binding_push_outcome(L, builder, false);
    lua_pushinteger(L, (lua_Integer)model);
    return 1;
}

/* (builder, primitive, transform, morphs, a cloud or { model, contents } or { model, draws, is_liquid })
 * -> the number of triangles without area | nil, message */
static int gltf_primitive(lua_State *L)
{
    MapBuilder *builder = handle_check(L, 1, &builder_handle);
    for (int i = 2; i <= 4; i++)
        luaL_checktype(L, i, LUA_TTABLE);
    Accessor indices;
    Primitive primitive = {.mode = unsigned_field(L, 2, "mode"),
                           .indices = accessor_field(L, 2, "indices", &indices) ? &indices : NULL,
                           .material = string_field(L, 2, "material"),
                           .matrix = transform_matrix(L, 3),
                           .shift = transform_column(L, 3, 3)};
    if (lua_istable(L, 5)) {
        primitive.model = unsigned_field(L, 5, "model");
        primitive.contents = unsigned_field(L, 5, "contents");
    } else {
        primitive.cloud = handle_check(L, 5, &cloud_handle);
    }
    Look look;
    if (lua_istable(L, 5) && boolean_field(L, 5, "draws")) {
        look = read_look(L, 2, 5);
        primitive.look = &look;
    }
    accessor_field(L, 2, "positions", &primitive.positions);
    read_morphs(L, 4, &primitive);
    uint32_t flat;
    if (!primitive_read(builder, &primitive, &flat))
        return binding_push_outcome(L, builder, false);
    lua_pushinteger(L, (lua_Integer)flat);
    return 1;
}

/* (builder, accessor) -> its components, in one array | nil, message */
static int gltf_components(lua_State *L)
{
    MapBuilder *builder = handle_check(L, 1, &builder_handle);
    luaL_checktype(L, 2, LUA_TTABLE);
    Accessor accessor = read_accessor(L, 2);
    if (!accessor_check(&accessor, builder_error(builder)))
        return binding_push_outcome(L, builder, false);
    lua_newtable(L);
    for (uint32_t element = 0; element < accessor.count; element++) {
        double components[ACCESSOR_WIDTH_LIMIT];
        accessor_vector(&accessor, element, components);
        for (uint32_t i = 0; i < accessor.width; i++) {
            lua_pushnumber(L, components[i]);
            lua_rawseti(L, -2, (int)(element * accessor.width + i + 1));
        }
    }
    return 1;
}

/* (builder, is_binary, json) -> true | nil, message */
static int gltf_begin(lua_State *L)
{
    MapBuilder *builder = handle_check(L, 1, &builder_handle);
    return binding_push_outcome(L, builder, gltf_start(builder, lua_toboolean(L, 2), binding_span(L, 3)));
}

/* (text) -> bytes | nil, message */
static int gltf_base64(lua_State *L)
{
    Span text = binding_span(L, 1);
    carom_error error;
    bool decoded = base64_decode(text, binding_hold_bytes(L), &error);
    return binding_push_held_bytes(L, decoded, &error);
}

/* (builder, name), and so on for the rest: each gives true | nil, message */
static int gltf_part(lua_State *L)
{
    MapBuilder *builder = handle_check(L, 1, &builder_handle);
    return binding_push_outcome(L, builder, builder_part(builder, binding_span(L, 2)));
}

static int gltf_warn(lua_State *L)
{
    MapBuilder *builder = handle_check(L, 1, &builder_handle);
    return binding_push_outcome(L, builder, builder_warn(builder, "%s", luaL_checkstring(L, 2)));
}

static int gltf_entity(lua_State *L)
{
    MapBuilder *builder = handle_check(L, 1, &builder_handle);
    return binding_push_outcome(L, builder, builder_entity(builder));
}

static int gltf_key(lua_State *L)
{
    MapBuilder *builder = handle_check(L, 1, &builder_handle);
    return binding_push_outcome(L, builder, builder_key(builder, binding_span(L, 2), binding_span(L, 3)));
}

const luaL_Reg gltf_functions[] = {
    {"gltf_begin", gltf_begin},         {"gltf_base64", gltf_base64}, {"gltf_components", gltf_components},
    {"gltf_primitive", gltf_primitive}, {"gltf_part", gltf_part},     {"gltf_warn", gltf_warn},
    {"gltf_entity", gltf_entity},       {"gltf_key", gltf_key},       {"gltf_cloud", gltf_cloud},
    {"gltf_solid", gltf_solid},         {"gltf_model", gltf_model},   {NULL, NULL}};
