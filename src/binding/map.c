/* Reads a file into a map builder, finishes it, and hands its contents to lua/carom/map.lua. */
#include "binding/map.h"

#include "formats/builder_finish.h"
#include "formats/builder_output.h"
#include "formats/io/encoding.h"
#include "formats/load.h"

static void destroy_builder(void *builder)
{
    builder_free(builder);
}

const HandleType builder_handle = {"map builder", destroy_builder};

Span binding_span(lua_State *L, int index)
{
    Span span;
    span.bytes = luaL_checklstring(L, index, &span.length);
    return span;
}

int binding_push_failure(lua_State *L, const char *message)
{
    lua_pushnil(L);
    lua_pushstring(L, message);
    return 2;
}

static void destroy_bytes(void *held)
{
    memory_free(((OwnedBytes *)held)->bytes);
    memory_free(held);
}

OwnedBytes *binding_hold_bytes(lua_State *L)
{
    static const HandleType bytes_handle = {"bytes", destroy_bytes};
    return handle_push_zeroed(L, &bytes_handle, sizeof(OwnedBytes));
}

int binding_push_held_bytes(lua_State *L, bool succeeded, const carom_error *error)
{
    Handle *handle = lua_touserdata(L, -1);
    const OwnedBytes *held = handle->object;
    if (succeeded)
        lua_pushlstring(L, (const char *)held->bytes, held->length);
    handle_close(handle);
    return succeeded ? 1 : binding_push_failure(L, error->message);
}

int binding_push_outcome(lua_State *L, MapBuilder *builder, bool succeeded)
{
    if (!succeeded)
        return binding_push_failure(L, builder_error(builder)->message);
    lua_pushboolean(L, true);
    return 1;
}

static MapBuilder *check_builder(lua_State *L)
{
    return handle_check(L, 1, &builder_handle);
}

static MapBuilder *check_finished(lua_State *L)
{
    MapBuilder *builder = check_builder(L);
    luaL_argcheck(L, builder->models.items[builder->models.count - 1].shape, 1, "the map is not finished");
    return builder;
}

static void push_span(lua_State *L, Span span)
{
    lua_pushlstring(L, span.bytes, span.length);
}

static void push_strings(lua_State *L, const Strings *strings, size_t first)
{
    lua_createtable(L, (int)(strings_count(strings) - first), 0);
    for (size_t i = first; i < strings_count(strings); i++) {
        push_span(L, strings_at(strings, i));
        lua_rawseti(L, -2, (int)(i - first + 1));
    }
}

static void set_count(lua_State *L, const char *name, size_t count)
{
    lua_pushinteger(L, (lua_Integer)count);
    lua_setfield(L, -2, name);
}

/* (bytes) -> UTF-8 text | nil, message */
static int l_text_decode(lua_State *L)
{
    static const HandleType text_handle = {"text", memory_free};
    Span bytes = binding_span(L, 1);
    Handle *handle = handle_push(L, &text_handle);
    Text text;
    if (!text_decode(bytes, &text))
        return binding_push_failure(L, "out of memory");
    handle->object = text.owned;
    if (text.span.bytes == bytes.bytes && text.span.length == bytes.length)
        lua_pushvalue(L, 1);
    else
        push_span(L, text.span);
    handle_close(handle);
    return 1;
}

/* (curves, draw) -> builder | nil, message */
static int l_builder_new(lua_State *L)
{
    bool curves = lua_toboolean(L, 1), draw = lua_toboolean(L, 2);
    Handle *handle = handle_push(L, &builder_handle);
    handle->object = builder_create(curves, draw);
    return handle->object ? 1 : binding_push_failure(L, "out of memory");
}

static int l_builder_close(lua_State *L)
{
    check_builder(L);
    handle_close(lua_touserdata(L, 1));
    return 0;
}

/* () -> a list of { name, variants }, for each format that is read in C */
static int l_map_formats(lua_State *L)
{
    lua_newtable(L);
    const Format *format;
    for (size_t i = 0; (format = load_format_at(i)); i++) {
        lua_createtable(L, 0, 2);
        lua_pushstring(L, format->name);
        lua_setfield(L, -2, "name");
        lua_pushstring(L, format->variants);
        lua_setfield(L, -2, "variants");
        lua_rawseti(L, -2, (int)i + 1);
    }
    return 1;
}

/* (builder, bytes, a format's name or nil) -> true | nil, message */
static int l_builder_read(lua_State *L)
{
    MapBuilder *builder = check_builder(L);
    Span bytes = binding_span(L, 2);
    const char *name = luaL_optstring(L, 3, NULL);
    const Format *format = name ? load_format_named(name) : NULL;
    luaL_argcheck(L, format || !name, 3, "no such format");
    return binding_push_outcome(L, builder, load_file(builder, bytes, format));
}

/* (builder) -> format, up, meter, skin, surface names, game or nil */
static int l_builder_header(lua_State *L)
{
    MapBuilder *builder = check_builder(L);
    lua_pushstring(L, builder->format);
    lua_pushlstring(L, &builder->source.up, 1);
    lua_pushinteger(L, (lua_Integer)builder->source.meter);
    lua_pushnumber(L, builder->skin);
    push_strings(L, &builder->surfaces.strings, 1);
    lua_pushstring(L, builder->game);
    return 6;
}

/* (builder, surface, contents) -> true | nil, message */
static int l_builder_override(lua_State *L)
{
    MapBuilder *builder = check_builder(L);
    uint32_t surface = binding_unsigned(L, 2);
    luaL_argcheck(L, surface < strings_count(&builder->surfaces.strings), 2, "no such surface");
    return binding_push_outcome(L, builder, builder_override(builder, surface, binding_unsigned(L, 3)));
}

/* (builder, up, meter) -> true | nil, message */
static int l_builder_finish(lua_State *L)
{
    MapBuilder *builder = check_builder(L);
    Convention convention = {luaL_checkstring(L, 2)[0], luaL_checknumber(L, 3)};
    return binding_push_outcome(L, builder, builder_finish(builder, convention));
}

static void push_definition(lua_State *L, const MapBuilder *builder, size_t index)
{
    const Definition *definition = &builder->definitions.items[index];
    size_t end = builder_keys_end(builder, index);
    lua_createtable(L, 0, (int)(end - definition->first_key));
    for (size_t key = definition->first_key; key < end; key++) {
        push_span(L, strings_at(&builder->keys, key));
        push_span(L, strings_at(&builder->values, key));
        lua_rawset(L, -3);
    }
}

static void push_omitted(lua_State *L, const MapBuilder *builder)
{
    lua_newtable(L);
    for (size_t i = 0; i < builder->definitions.count; i++) {
        if (builder->definitions.items[i].omitted) {
            lua_pushboolean(L, true);
            lua_rawseti(L, -2, (int)i + 1);
        }
    }
}

static void push_warnings(lua_State *L, const MapBuilder *builder)
{
    push_strings(L, &builder->warnings, 0);
    if (builder->warning_count > BUILDER_WARNING_LIMIT) {
        lua_pushfstring(L, "and %d more warnings", (int)(builder->warning_count - BUILDER_WARNING_LIMIT));
        lua_rawseti(L, -2, BUILDER_WARNING_LIMIT + 1);
    }
}

/* The names of the parts that have triangles, each with its number. */
static void push_parts(lua_State *L, const MapBuilder *builder)
{
    lua_newtable(L);
    for (size_t i = 0; i < builder->runs.count; i++) {
        PartRun run = builder->runs.items[i];
        if (run.part != 0 && run.first_triangle < builder_run_end(builder, i)) {
            push_span(L, strings_at(&builder->parts.strings, run.part));
            lua_pushinteger(L, run.part);
            lua_rawset(L, -3);
        }
    }
}

/* (finished builder) -> entities, omitted, warnings, parts. The builder keeps no copy. */
static int l_builder_take(lua_State *L)
{
    MapBuilder *builder = check_finished(L);
    lua_createtable(L, (int)builder->definitions.count, 0);
    for (size_t i = 0; i < builder->definitions.count; i++) {
        push_definition(L, builder, i);
        lua_rawseti(L, -2, (int)i + 1);
    }
    push_omitted(L, builder);
    push_warnings(L, builder);
    push_parts(L, builder);
    builder_trim(builder);
    return 4;
}

/* (finished builder) -> stats */
static int l_builder_stats(lua_State *L)
{
    BuilderStats stats = builder_stats(check_finished(L));
    lua_createtable(L, 0, 4);
    set_count(L, "brushes", stats.brushes);
    set_count(L, "triangles", stats.triangles);
    set_count(L, "models", stats.models);
    set_count(L, "bytes", stats.bytes);
    return 1;
}

/* (finished builder, model number) -> shape, or nothing if there is no such model */
static int l_builder_model_shape(lua_State *L)
{
    const MapBuilder *builder = check_finished(L);
    lua_Number model = luaL_checknumber(L, 2);
    if (!(model >= 0 && model < (lua_Number)builder->models.count))
        return 0;
    Handle *handle = handle_push(L, &shape_handle);
    handle->object = shape_retain(builder->models.items[(size_t)model].shape);
    return 1;
}

/* (finished builder, part number) -> shape */
static int l_builder_part_shape(lua_State *L)
{
    const MapBuilder *builder = check_finished(L);
    uint32_t part = binding_unsigned(L, 2);
    Handle *handle = handle_push(L, &shape_handle);
    handle->object = builder_part_shape(builder, part);
    binding_need(L, handle->object != NULL);
    return 1;
}

const luaL_Reg map_functions[] = {
    {"text_decode", l_text_decode},
    {"map_formats", l_map_formats},
    {"builder_new", l_builder_new},
    {"builder_close", l_builder_close},
    {"builder_read", l_builder_read},
    {"builder_header", l_builder_header},
    {"builder_override", l_builder_override},
    {"builder_finish", l_builder_finish},
    {"builder_take", l_builder_take},
    {"builder_stats", l_builder_stats},
    {"builder_model_shape", l_builder_model_shape},
    {"builder_part_shape", l_builder_part_shape},
    {NULL, NULL},
};
