/* Moving Lua lists of atoms (booleans, numbers and strings) to and from packed lists, and hashing them. On
 * LuaJIT a list may cross as one string, in the form of base/luajit_buffer.h. */
#include "base/packed_list.h"

#include "base/hash.h"
#include "base/luajit_buffer.h"
#include "binding/binding.h"

/* Items are popped this many at a time, which is cheaper than one by one. */
enum { STACK_BATCH = 16 };

/* Where a Lua has no integers, whole numbers count as them. */
static void put_number(lua_State *L, Wire *wire)
{
#if LUA_VERSION_NUM < 503
    atom_put_double(wire, ATOM_INTEGER, lua_tonumber(L, -1));
#else
    if (lua_isinteger(L, -1))
        atom_put_whole(wire, ATOM_INTEGER, lua_tointeger(L, -1));
    else
        atom_put_double(wire, ATOM_WHOLE_FLOAT, lua_tonumber(L, -1));
#endif
}

/* Writes the value on top of the stack. */
static void put_atom(lua_State *L, Wire *wire)
{
    binding_need(L, atom_reserve(wire));
    int type = lua_type(L, -1);
    if (type == LUA_TNUMBER) {
        put_number(L, wire);
    } else if (type == LUA_TSTRING) {
        size_t size;
        const char *text = lua_tolstring(L, -1, &size);
        binding_need(L, atom_put_string(wire, text, size));
    } else {
        atom_put_boolean(wire, lua_toboolean(L, -1));
    }
}

static void put_list(lua_State *L, Wire *wire, int count)
{
    int top = lua_gettop(L);
    luaL_checktype(L, 1, LUA_TTABLE);
    for (int i = 1; i <= count; i++) {
        lua_rawgeti(L, 1, i);
        put_atom(L, wire);
        if (i % STACK_BATCH == 0 || i == count)
            lua_settop(L, top);
    }
}

/* (a list or LuaJIT's string of it, count, prefix) -> the packed list */
static int pack(lua_State *L)
{
    int count = (int)luaL_checkinteger(L, 2);
    size_t size;
    const char *prefix = luaL_checklstring(L, 3, &size);
    Wire *wire = binding_push_array(L);
    binding_need(L, packed_list_begin(wire, prefix, size, (size_t)count));
    if (lua_type(L, 1) == LUA_TSTRING) {
        WireReader reader = binding_reader(L, 1);
        binding_need(L, packed_list_from_luajit(&reader, count, wire));
        luaL_argcheck(L, !reader.broken, 1, "not a list of atoms");
    } else {
        put_list(L, wire, count);
    }
    binding_need(L, packed_list_end(wire));
    return binding_push_wire(L, wire);
}

INLINE void push_atom(lua_State *L, Atom atom)
{
    if (atom.type == IS_INTEGER)
        lua_pushinteger(L, (lua_Integer)atom.integer);
    else if (atom.type == IS_FLOAT)
        lua_pushnumber(L, atom.number);
    else if (atom.type == IS_STRING)
        lua_pushlstring(L, atom.text, atom.size);
    else
        lua_pushboolean(L, (int)atom.integer);
}

/* Works on a copy of the reader, which the compiler can keep in registers. */
static void push_list(lua_State *L, WireReader *from, int count)
{
    WireReader reader = *from;
    lua_createtable(L, count, 0);
    for (int i = 1; i <= count && !reader.broken; i++) {
        push_atom(L, atom_read(&reader));
        lua_rawseti(L, -2, i);
    }
    *from = reader;
}

/* (packed list, the size of its prefix, whether to give LuaJIT's string in place of a list) -> list, count;
 * or nothing if the bytes are not what `pack` gives */
static int unpack(lua_State *L)
{
    size_t size;
    const char *bytes = luaL_checklstring(L, 1, &size);
    WireReader reader;
    int count;
    if (!packed_list_open(bytes, size, binding_unsigned(L, 2), &reader, &count))
        return 0;
    if (lua_toboolean(L, 3)) {
        Wire *wire = binding_push_array(L);
        binding_need(L, packed_list_to_luajit(&reader, count, wire));
        binding_push_wire(L, wire);
    } else {
        push_list(L, &reader, count);
    }
    lua_pushinteger(L, count);
    return packed_list_was_sound(&reader) ? 2 : 0;
}

/* (list, count) -> its atoms alone, without a count or a CRC. Such strings can be joined. */
static int join(lua_State *L)
{
    int count = (int)luaL_checkinteger(L, 2);
    Wire *wire = binding_push_array(L);
    put_list(L, wire, count);
    return binding_push_wire(L, wire);
}

/* (what `join` gave) -> list, count; or nothing if the bytes are damaged */
static int split(lua_State *L)
{
    WireReader reader = binding_reader(L, 1);
    int count = 0;
    lua_newtable(L);
    while (wire_left(&reader) && !reader.broken) {
        push_atom(L, atom_read(&reader));
        lua_rawseti(L, -2, ++count);
    }
    lua_pushinteger(L, count);
    return reader.broken ? 0 : 2;
}

/* (LuaJIT's string of a list, count) -> whether C can read that many items from it */
static int serial_holds(lua_State *L)
{
    WireReader reader = binding_reader(L, 1);
    lua_pushboolean(L, luajit_open_list(&reader, binding_unsigned(L, 2)));
    return 1;
}

/* Adds the value on top of the stack. */
static uint64_t hash_atom(lua_State *L, uint64_t hash)
{
    int type = lua_type(L, -1);
    if (type == LUA_TNUMBER)
        return hash_number(hash, lua_tonumber(L, -1));
    if (type != LUA_TSTRING)
        return hash_boolean(hash, lua_toboolean(L, -1));
    size_t size;
    const char *text = lua_tolstring(L, -1, &size);
    return hash_string(hash, text, size);
}

/* (list [, count]) -> sixteen hexadecimal digits. An integer hashes as the float of the same value. */
static int digest(lua_State *L)
{
    luaL_checktype(L, 1, LUA_TTABLE);
    int count = (int)luaL_optinteger(L, 2, (lua_Integer)lua_rawlen(L, 1));
    uint64_t hash = hash_begin((uint64_t)count);
    for (int i = 1; i <= count; i++) {
        lua_rawgeti(L, 1, i);
        hash = hash_atom(L, hash);
        lua_pop(L, 1);
    }
    char digits[HASH_DIGITS];
    hash_digits(hash, digits);
    lua_pushlstring(L, digits, sizeof digits);
    return 1;
}

const luaL_Reg packed_list_functions[] = {
    {"atoms_pack", pack},           {"atoms_unpack", unpack}, {"atoms_join", join}, {"atoms_split", split},
    {"serial_holds", serial_holds}, {"digest", digest},       {NULL, NULL}};
