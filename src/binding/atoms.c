/* Lists of atoms (booleans, numbers and strings) as bytes, and their digests. docs/networking.md has the
 * format. Stored files hold both, so neither may ever change. */
#include "binding/world.h"
#include "formats/wire.h"

#include <zlib.h>

enum { ATOM_FALSE, ATOM_TRUE, ATOM_INTEGER, ATOM_WHOLE_FLOAT, ATOM_FLOAT, ATOM_STRING, ATOM_SMALL = 128 };
enum { CRC_SIZE = 4, STACK_BATCH = 16 };

/* Up to here a double holds every whole number. */
static const double EXACT_LIMIT = 0x1p53;

/* Of the bits of all NaNs, those that stand for them. */
static const uint64_t NAN_BITS = 0x7ff8000000000000U;

static uint64_t crc_of(const void *bytes, size_t size)
{
    return crc32_z(0, bytes, size);
}

static void put_whole(Wire *wire, int tag, int64_t whole)
{
    if (tag == ATOM_INTEGER && whole >= 0 && whole < 128) {
        wire_put_word(wire, ATOM_SMALL + (uint64_t)whole, 1);
        return;
    }
    wire_put_word(wire, (uint64_t)tag, 1);
    wire_put_count(wire, whole < 0 ? ~((uint64_t)whole << 1) : (uint64_t)whole << 1);
}

/* Where a Lua has no integers, whole numbers count as them. */
static void put_number(lua_State *L, Wire *wire)
{
#if LUA_VERSION_NUM < 503
    const int whole_tag = ATOM_INTEGER;
#else
    const int whole_tag = ATOM_WHOLE_FLOAT;
    if (lua_isinteger(L, -1)) {
        put_whole(wire, ATOM_INTEGER, lua_tointeger(L, -1));
        return;
    }
#endif
    double number = lua_tonumber(L, -1);
    if (fabs(number) <= EXACT_LIMIT && wire_bits((double)(int64_t)number) == wire_bits(number)) {
        put_whole(wire, whole_tag, (int64_t)number);
    } else {
        wire_put_word(wire, ATOM_FLOAT, 1);
        wire_put_word(wire, isnan(number) ? NAN_BITS : wire_bits(number), 8);
    }
}

static void put_bytes(lua_State *L, Wire *wire, const char *bytes, size_t size)
{
    binding_need(L, wire_reserve(wire, size + WIRE_NUMBER));
    memcpy(wire->items + wire->count, bytes, size);
    wire->count += size;
}

static void put_atom(lua_State *L, Wire *wire)
{
    if (UNLIKELY(!wire_reserve(wire, 1 + WIRE_NUMBER)))
        binding_need(L, false);
    int type = lua_type(L, -1);
    if (type == LUA_TNUMBER) {
        put_number(L, wire);
    } else if (type == LUA_TSTRING) {
        size_t size;
        const char *text = lua_tolstring(L, -1, &size);
        wire_put_word(wire, ATOM_STRING, 1);
        wire_put_count(wire, size);
        put_bytes(L, wire, text, size);
    } else {
        wire_put_word(wire, lua_toboolean(L, -1) ? ATOM_TRUE : ATOM_FALSE, 1);
    }
}

/* (list, count, prefix) -> the prefix, the count, the atoms, and a CRC-32 of all that */
static int pack(lua_State *L)
{
    luaL_checktype(L, 1, LUA_TTABLE);
    int count = (int)luaL_checkinteger(L, 2);
    size_t size;
    const char *prefix = luaL_checklstring(L, 3, &size);
    Wire *wire = binding_push_array(L);
    int top = lua_gettop(L);
    put_bytes(L, wire, prefix, size);
    wire_put_count(wire, (uint64_t)count);
    for (int i = 1; i <= count; i++) {
        lua_rawgeti(L, 1, i);
        put_atom(L, wire);
        if (i % STACK_BATCH == 0)
            lua_settop(L, top);
    }
    binding_need(L, wire_reserve(wire, CRC_SIZE));
    wire_put_word(wire, crc_of(wire->items, wire->count), CRC_SIZE);
    lua_settop(L, top);
    lua_pushlstring(L, (const char *)wire->items, wire->count);
    ARRAY_FREE(*wire);
    return 1;
}

static int64_t read_whole(WireReader *reader)
{
    uint64_t folded = wire_count(reader);
    return (int64_t)(folded & 1 ? ~(folded >> 1) : folded >> 1);
}

static void push_string(lua_State *L, WireReader *reader)
{
    uint64_t size = wire_count(reader);
    reader->broken |= size > (uint64_t)(reader->end - reader->at);
    size = reader->broken ? 0 : size;
    lua_pushlstring(L, (const char *)reader->at, (size_t)size);
    reader->at += size;
}

static void push_atom(lua_State *L, WireReader *reader)
{
    int tag = (int)wire_word(reader, 1);
    if (tag >= ATOM_SMALL)
        lua_pushinteger(L, tag - ATOM_SMALL);
    else if (tag == ATOM_FLOAT)
        lua_pushnumber(L, wire_double(reader));
    else if (tag == ATOM_INTEGER)
        lua_pushinteger(L, (lua_Integer)read_whole(reader));
    else if (tag == ATOM_WHOLE_FLOAT)
        lua_pushnumber(L, (double)read_whole(reader));
    else if (tag == ATOM_STRING)
        push_string(L, reader);
    else
        lua_pushboolean(L, tag == ATOM_TRUE);
    reader->broken |= tag > ATOM_STRING && tag < ATOM_SMALL;
}

/* (bytes, the size of their prefix) -> list, count; or nothing if they are not what `pack` gives */
static int unpack(lua_State *L)
{
    size_t size, skipped = binding_unsigned(L, 2);
    const uint8_t *bytes = (const uint8_t *)luaL_checklstring(L, 1, &size);
    if (size < skipped + CRC_SIZE || size > INT32_MAX)
        return 0;
    size -= CRC_SIZE;
    WireReader reader = {bytes + skipped, bytes + size, false};
    WireReader trailer = {reader.end, reader.end + CRC_SIZE, false};
    uint64_t count = wire_count(&reader);
    if (count > size || wire_word(&trailer, CRC_SIZE) != crc_of(bytes, size))
        return 0;
    lua_createtable(L, (int)count, 0);
    for (int i = 1; i <= (int)count && !reader.broken; i++) {
        push_atom(L, &reader);
        lua_rawseti(L, -2, i);
    }
    lua_pushinteger(L, (lua_Integer)count);
    return reader.broken || reader.at != reader.end ? 0 : 2;
}

/* Each step can be undone, so lists that differ in one word never share a digest. */
static uint64_t mix(uint64_t digest, uint64_t word)
{
    digest = (digest ^ word) * 0x9e3779b97f4a7c15U;
    digest = (digest ^ digest >> 32) * 0xbf58476d1ce4e5b9U;
    return digest ^ digest >> 29;
}

static uint64_t mix_number(uint64_t digest, double number)
{
    return mix(digest, isnan(number) ? NAN_BITS : wire_bits(number + 0.0));
}

/* What is not a number is marked by a NaN that no number has. */
static uint64_t mix_atom(lua_State *L, uint64_t digest)
{
    if (lua_type(L, -1) == LUA_TNUMBER)
        return mix_number(digest, lua_tonumber(L, -1));
    if (lua_type(L, -1) != LUA_TSTRING)
        return mix(digest, NAN_BITS + 1 + (uint64_t)lua_toboolean(L, -1));
    size_t size;
    const uint8_t *text = (const uint8_t *)lua_tolstring(L, -1, &size);
    WireReader reader = {text, text + size, false};
    digest = mix(digest, NAN_BITS + 3 + size);
    for (; size >= 8; size -= 8)
        digest = mix(digest, wire_word(&reader, 8));
    return mix(digest, wire_word(&reader, size));
}

/* (list [, count]) -> sixteen hexadecimal digits. 1 is 1.0, and -0 is 0. */
static int digest_of(lua_State *L)
{
    luaL_checktype(L, 1, LUA_TTABLE);
    int count = (int)luaL_optinteger(L, 2, (lua_Integer)lua_rawlen(L, 1));
    uint64_t digest = mix(1, (uint64_t)count);
    for (int i = 1; i <= count; i++) {
        lua_rawgeti(L, 1, i);
        digest = mix_atom(L, digest);
        lua_pop(L, 1);
    }
    char digits[16];
    for (int i = 0; i < 16; i++)
        digits[i] = "0123456789abcdef"[digest >> (60 - 4 * i) & 15];
    lua_pushlstring(L, digits, sizeof digits);
    return 1;
}

const luaL_Reg atom_functions[] = {
    {"atoms_pack", pack}, {"atoms_unpack", unpack}, {"digest", digest_of}, {NULL, NULL}};
