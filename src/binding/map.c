/* Reads a file into a draft, finishes it, and hands its contents to lua/carom/map.lua. */
#include "binding/map.h"

#include "formats/builder.h"
#include "formats/load.h"

static void destroy_draft(void *draft)
{
    draft_free(draft);
}

const HandleType draft_handle = {"draft", destroy_draft};

Span binding_span(lua_State *L, int index)
{
    Span span;
    span.bytes = luaL_checklstring(L, index, &span.length);
    return span;
}

static int push_failure(lua_State *L, const char *message)
{
    lua_pushnil(L);
    lua_pushstring(L, message);
    return 2;
}

int binding_push_outcome(lua_State *L, Draft *draft, bool succeeded)
{
    if (!succeeded)
        return push_failure(L, draft_error(draft)->message);
    lua_pushboolean(L, true);
    return 1;
}

static Draft *check_draft(lua_State *L)
{
    return handle_check(L, 1, &draft_handle);
}

static Draft *check_finished(lua_State *L)
{
    Draft *draft = check_draft(L);
    luaL_argcheck(L, draft->models.items[draft->models.count - 1].shape, 1, "the draft is not finished");
    return draft;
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
        return push_failure(L, "out of memory");
    handle->object = text.owned;
    if (text.span.bytes == bytes.bytes && text.span.length == bytes.length)
        lua_pushvalue(L, 1);
    else
        push_span(L, text.span);
    handle_close(handle);
    return 1;
}

/* (curves) -> draft | nil, message */
static int l_draft_new(lua_State *L)
{
    bool curves = lua_toboolean(L, 1);
    Handle *handle = handle_push(L, &draft_handle);
    handle->object = draft_create(curves);
    return handle->object ? 1 : push_failure(L, "out of memory");
}

static int l_draft_close(lua_State *L)
{
    check_draft(L);
    handle_close(lua_touserdata(L, 1));
    return 0;
}

/* (draft, bytes, family or nil) -> true | nil, message */
static int l_draft_read(lua_State *L)
{
    static const char *const families[] = {
        [FAMILY_ANY] = "any", [FAMILY_BSP] = "bsp", [FAMILY_MAP] = "map", [FAMILY_OBJ] = "obj", NULL};
    Draft *draft = check_draft(L);
    Span bytes = binding_span(L, 2);
    return binding_push_outcome(L, draft,
                                load_file(draft, bytes, (Family)luaL_checkoption(L, 3, "any", families)));
}

/* (draft) -> format, up, meter, skin, surface names */
static int l_draft_header(lua_State *L)
{
    Draft *draft = check_draft(L);
    lua_pushstring(L, draft->format);
    lua_pushlstring(L, &draft->source.up, 1);
    lua_pushinteger(L, (lua_Integer)draft->source.meter);
    lua_pushnumber(L, draft->skin);
    push_strings(L, &draft->surfaces.strings, 1);
    return 5;
}

/* (draft, surface, contents) -> true | nil, message */
static int l_draft_override(lua_State *L)
{
    Draft *draft = check_draft(L);
    uint32_t surface = binding_unsigned(L, 2);
    luaL_argcheck(L, surface < strings_count(&draft->surfaces.strings), 2, "no such surface");
    return binding_push_outcome(L, draft, draft_override(draft, surface, binding_unsigned(L, 3)));
}

/* (draft, up, meter) -> true | nil, message */
static int l_draft_finish(lua_State *L)
{
    Draft *draft = check_draft(L);
    Convention convention = {luaL_checkstring(L, 2)[0], luaL_checknumber(L, 3)};
    return binding_push_outcome(L, draft, draft_finish(draft, convention));
}

static void push_definition(lua_State *L, const Draft *draft, size_t index)
{
    const Definition *definition = &draft->definitions.items[index];
    size_t end = index + 1 < draft->definitions.count ? definition[1].first_key : strings_count(&draft->keys);
    lua_createtable(L, 0, (int)(end - definition->first_key));
    for (size_t key = definition->first_key; key < end; key++) {
        push_span(L, strings_at(&draft->keys, key));
        push_span(L, strings_at(&draft->values, key));
        lua_rawset(L, -3);
    }
}

static void push_omitted(lua_State *L, const Draft *draft)
{
    lua_newtable(L);
    for (size_t i = 0; i < draft->definitions.count; i++) {
        if (draft->definitions.items[i].omitted) {
            lua_pushboolean(L, true);
            lua_rawseti(L, -2, (int)i + 1);
        }
    }
}

static void push_warnings(lua_State *L, const Draft *draft)
{
    push_strings(L, &draft->warnings, 0);
    if (draft->warning_count > DRAFT_WARNING_LIMIT) {
        lua_pushfstring(L, "and %d more warnings", (int)(draft->warning_count - DRAFT_WARNING_LIMIT));
        lua_rawseti(L, -2, DRAFT_WARNING_LIMIT + 1);
    }
}

/* The names of the parts that have triangles, each with its number. */
static void push_parts(lua_State *L, const Draft *draft)
{
    lua_newtable(L);
    for (size_t i = 0; i < draft->runs.count; i++) {
        PartRun run = draft->runs.items[i];
        if (run.part != 0 && run.first_triangle < draft_run_end(draft, i)) {
            push_span(L, strings_at(&draft->parts.strings, run.part));
            lua_pushinteger(L, run.part);
            lua_rawset(L, -3);
        }
    }
}

/* (finished draft) -> entities, omitted, warnings, parts. The draft keeps no copy. */
static int l_draft_take(lua_State *L)
{
    Draft *draft = check_finished(L);
    lua_createtable(L, (int)draft->definitions.count, 0);
    for (size_t i = 0; i < draft->definitions.count; i++) {
        push_definition(L, draft, i);
        lua_rawseti(L, -2, (int)i + 1);
    }
    push_omitted(L, draft);
    push_warnings(L, draft);
    push_parts(L, draft);
    draft_trim(draft);
    return 4;
}

/* (finished draft) -> stats */
static int l_draft_stats(lua_State *L)
{
    const Draft *draft = check_finished(L);
    size_t bytes = 0;
    for (size_t i = 0; i < draft->models.count; i++)
        bytes += model_bytes(draft->models.items[i].shape->model);
    lua_createtable(L, 0, 4);
    set_count(L, "brushes", draft->stored_brushes > 0 ? draft->stored_brushes : draft->derived_brushes);
    set_count(L, "triangles", draft->triangle_count);
    set_count(L, "models", draft->models.count - 1);
    set_count(L, "bytes", bytes);
    return 1;
}

/* (finished draft, model number) -> shape, or nothing if there is no such model */
static int l_draft_model_shape(lua_State *L)
{
    const Draft *draft = check_finished(L);
    lua_Number model = luaL_checknumber(L, 2);
    if (!(model >= 0 && model < (lua_Number)draft->models.count))
        return 0;
    Handle *handle = handle_push(L, &shape_handle);
    handle->object = shape_retain(draft->models.items[(size_t)model].shape);
    return 1;
}

/* (finished draft, part number) -> shape */
static int l_draft_part_shape(lua_State *L)
{
    const Draft *draft = check_finished(L);
    uint32_t part = binding_unsigned(L, 2);
    Handle *handle = handle_push(L, &shape_handle);
    handle->object = draft_part_shape(draft, part);
    binding_need(L, handle->object != NULL);
    return 1;
}

const luaL_Reg map_functions[] = {
    {"text_decode", l_text_decode},           {"draft_new", l_draft_new},
    {"draft_close", l_draft_close},           {"draft_read", l_draft_read},
    {"draft_header", l_draft_header},         {"draft_override", l_draft_override},
    {"draft_finish", l_draft_finish},         {"draft_take", l_draft_take},
    {"draft_stats", l_draft_stats},           {"draft_model_shape", l_draft_model_shape},
    {"draft_part_shape", l_draft_part_shape}, {NULL, NULL},
};
