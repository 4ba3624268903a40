/* The two loops over every entity's keys that a snapshot and a restore need. One call runs the loop for all
 * entities, which is faster than Lua's interpreter, and safe from the LuaJIT releases that miscompile `next`.
 *
 * A table's "layout" describes its set of keys. Lua keeps the layouts in a trie of nested tables, with one
 * level for each key in the order in which `next` gives them. */
#include "binding/binding.h"

/* Snapshots leave out the keys that start with `_`. */
static bool is_hidden(lua_State *L, int key)
{
    return lua_type(L, key) == LUA_TSTRING && lua_tostring(L, key)[0] == '_';
}

/* Follows the keys of the table on top of the stack down the trie, which is the first argument. Pushes the
 * layout that the last node holds, or nil. A node holds its layout under the trie's root as the key. */
static void push_layout(lua_State *L)
{
    int table = lua_gettop(L), node = table + 1;
    lua_pushvalue(L, 1);
    for (lua_pushnil(L); lua_next(L, table); lua_settop(L, node + 1)) {
        lua_pushvalue(L, node + 1);
        lua_rawget(L, node);
        if (lua_istable(L, -1)) {
            lua_replace(L, node);
        } else if (!is_hidden(L, node + 1)) {
            lua_pushnil(L);
            return;
        }
    }
    lua_pushvalue(L, 1);
    lua_rawget(L, node);
}

/* (trie, tables, count) -> the layout of each, or nil where the trie lacks it or a key is not a string */
static int find_layouts(lua_State *L)
{
    int count = (int)luaL_checkinteger(L, 3);
    lua_settop(L, 3);
    lua_createtable(L, count, 0);
    for (int i = 1; i <= count; i++) {
        lua_rawgeti(L, 2, i);
        push_layout(L);
        lua_rawseti(L, 4, i);
        lua_settop(L, 4);
    }
    return 1;
}

static int count_keys(lua_State *L, int table)
{
    int count = 0;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1))
        count++;
    return count;
}

static void clear(lua_State *L, int table)
{
    for (lua_pushnil(L); lua_next(L, table); lua_settop(L, table + 1)) {
        if (!is_hidden(L, table + 1)) {
            lua_pushvalue(L, table + 1);
            lua_pushnil(L);
            lua_rawset(L, table);
        }
    }
}

/* (targets, their count, plan). `plan` is a flat list of keys and values. `targets` is a flat list of pairs:
 * a table, and the index in `plan` at which its own keys and values end. Lua has already set those; this
 * takes away any other keys that the table has, except hidden ones. */
static int prune(lua_State *L)
{
    enum { TARGETS = 1, PLAN = 3, TARGET };
    int count = (int)luaL_checkinteger(L, 2), first = 0;
    for (int i = 1; i < count; i += 2) {
        lua_settop(L, PLAN);
        lua_rawgeti(L, TARGETS, i);
        lua_rawgeti(L, TARGETS, i + 1);
        int last = (int)lua_tointeger(L, -1);
        if (2 * count_keys(L, TARGET) != last - first) {
            lua_settop(L, TARGET);
            clear(L, TARGET);
            for (int at = first + 1; at < last; at += 2) {
                lua_rawgeti(L, PLAN, at);
                lua_rawgeti(L, PLAN, at + 1);
                lua_rawset(L, TARGET);
            }
        }
        first = last;
    }
    return 0;
}

const luaL_Reg field_functions[] = {{"fields_layouts", find_layouts}, {"fields_prune", prune}, {NULL, NULL}};
