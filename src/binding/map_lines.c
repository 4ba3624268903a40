/* Where a .map file's entities and keys stand. Only `carom check` asks, so no loaded map keeps this. */
#include "binding/map.h"

#include "formats/builder_state.h"
#include "formats/io/encoding.h"
#include "formats/map/syntax.h"

typedef struct {
    MapBuilder *builder; /* takes the parser's error and warnings */
    Text text;
    MapText map;
} Parsed;

static void destroy_parsed(void *object)
{
    Parsed *parsed = object;
    if (parsed->builder)
        builder_free(parsed->builder);
    map_text_free(&parsed->map);
    text_free(&parsed->text);
    memory_free(parsed);
}

/* A place in the text, which only moves forward. */
typedef struct {
    const char *at;
    lua_Integer line;
} Cursor;

static void push_key_lines(lua_State *L, const MapText *map, const MapEntity *entity, Cursor *cursor)
{
    lua_newtable(L);
    for (uint32_t i = 0; i < entity->pairs.count; i++) {
        Span key = map->pairs.items[entity->pairs.first + i].key;
        for (; cursor->at < key.bytes; cursor->at++)
            cursor->line += *cursor->at == '\n';
        lua_pushlstring(L, key.bytes, key.length);
        lua_pushinteger(L, cursor->line);
        lua_rawset(L, -3);
    }
}

/* (bytes) -> for each entity, { line = its own, keys = the line of each } | nil, message */
static int map_lines(lua_State *L)
{
    static const HandleType parsed_handle = {"parsed .map", destroy_parsed};
    Span bytes = binding_span(L, 1);
    Parsed *parsed = handle_push_zeroed(L, &parsed_handle, sizeof *parsed);
    parsed->builder = builder_create(false, false);
    binding_need(L, parsed->builder && text_decode(bytes, &parsed->text));
    if (!map_text_parse(parsed->builder, parsed->text.span, false, &parsed->map))
        return binding_push_outcome(L, parsed->builder, false);
    Cursor cursor = {parsed->text.span.bytes, 1};
    lua_newtable(L);
    for (size_t i = 0; i < parsed->map.entities.count; i++) {
        const MapEntity *entity = &parsed->map.entities.items[i];
        lua_createtable(L, 0, 2);
        lua_pushinteger(L, entity->line);
        lua_setfield(L, -2, "line");
        push_key_lines(L, &parsed->map, entity, &cursor);
        lua_setfield(L, -2, "keys");
        lua_rawseti(L, -2, (int)i + 1);
    }
    return 1;
}

const luaL_Reg map_line_functions[] = {{"map_lines", map_lines}, {NULL, NULL}};
