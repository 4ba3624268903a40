/* Lists of atoms (booleans, numbers and strings) as bytes, and their digests. docs/networking.md has the
 * format. Stored files hold both, so neither may ever change. */
#include "binding/serial.h"
#include "binding/world.h"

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

INLINE void put_whole(Wire *wire, int tag, int64_t whole)
{
    if (tag == ATOM_INTEGER && whole >= 0 && whole < 128) {
        wire_put_word(wire, ATOM_SMALL + (uint64_t)whole, 1);
        return;
    }
    wire_put_word(wire, (uint64_t)tag, 1);
    wire_put_count(wire, whole < 0 ? ~((uint64_t)whole << 1) : (uint64_t)whole << 1);
}

INLINE void put_double(Wire *wire, int whole_tag, double number)
{
    if (fabs(number) <= EXACT_LIMIT && wire_bits((double)(int64_t)number) == wire_bits(number)) {
        put_whole(wire, whole_tag, (int64_t)number);
    } else {
        wire_put_word(wire, ATOM_FLOAT, 1);
        wire_put_word(wire, isnan(number) ? NAN_BITS : wire_bits(number), 8);
    }
}

/* Where a Lua has no integers, whole numbers count as them. */
static void put_number(lua_State *L, Wire *wire)
{
#if LUA_VERSION_NUM < 503
    put_double(wire, ATOM_INTEGER, lua_tonumber(L, -1));
#else
    if (lua_isinteger(L, -1))
        put_whole(wire, ATOM_INTEGER, lua_tointeger(L, -1));
    else
        put_double(wire, ATOM_WHOLE_FLOAT, lua_tonumber(L, -1));
#endif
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

static WireReader string_reader(lua_State *L, int index)
{
    size_t size;
    const uint8_t *bytes = (const uint8_t *)luaL_checklstring(L, index, &size);
    return (WireReader){bytes, bytes + size, false};
}

/* No item grows by more than two bytes. */
static void put_serial(lua_State *L, Wire *into, int count)
{
    WireReader reader = string_reader(L, 1);
    binding_need(L, wire_reserve(into, (size_t)(reader.end - reader.at) + 2 * (size_t)count + WIRE_NUMBER));
    Wire wire = *into;
    reader.broken = !serial_open(&reader, (size_t)count);
    for (int i = 0; i < count && !reader.broken; i++) {
        uint32_t tag = serial_unsigned(&reader), size = tag - SERIAL_STRING;
        if (tag == SERIAL_NUMBER || tag == SERIAL_INTEGER) {
            put_double(&wire, ATOM_INTEGER, serial_number(&reader, tag));
        } else if (tag < SERIAL_STRING) {
            wire_put_word(&wire, tag == SERIAL_TRUE ? ATOM_TRUE : ATOM_FALSE, 1);
        } else {
            wire_put_word(&wire, ATOM_STRING, 1);
            wire_put_count(&wire, size);
            wire_pass(&reader, &wire, size);
        }
    }
    luaL_argcheck(L, !reader.broken, 1, "not a list of atoms");
    *into = wire;
}

/* (a list or its serial form, count, prefix) -> the prefix, the count, the atoms, and a CRC-32 of all that */
static int pack(lua_State *L)
{
    int count = (int)luaL_checkinteger(L, 2);
    size_t size;
    const char *prefix = luaL_checklstring(L, 3, &size);
    Wire *wire = binding_push_array(L);
    put_bytes(L, wire, prefix, size);
    wire_put_count(wire, (uint64_t)count);
    if (lua_type(L, 1) == LUA_TSTRING)
        put_serial(L, wire, count);
    else
        put_list(L, wire, count);
    binding_need(L, wire_reserve(wire, CRC_SIZE));
    wire_put_word(wire, crc_of(wire->items, wire->count), CRC_SIZE);
    lua_pushlstring(L, (const char *)wire->items, wire->count);
    ARRAY_FREE(*wire);
    return 1;
}

INLINE int64_t read_whole(WireReader *reader)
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

static void push_list(lua_State *L, WireReader *reader, int count)
{
    lua_createtable(L, count, 0);
    for (int i = 1; i <= count && !reader->broken; i++) {
        push_atom(L, reader);
        lua_rawseti(L, -2, i);
    }
}

INLINE void put_serial_number(Wire *wire, double number)
{
    wire_put_word(wire, SERIAL_NUMBER, 1);
    wire_put_word(wire, wire_bits(number), 8);
}

INLINE void serialize_atom(WireReader *reader, Wire *wire)
{
    int tag = (int)wire_word(reader, 1);
    if (tag >= ATOM_SMALL) {
        wire_put_word(wire, SERIAL_INTEGER | (uint64_t)(tag - ATOM_SMALL) << 8, 5);
    } else if (tag == ATOM_FLOAT) {
        put_serial_number(wire, wire_double(reader));
    } else if (tag == ATOM_INTEGER || tag == ATOM_WHOLE_FLOAT) {
        put_serial_number(wire, (double)read_whole(reader));
    } else if (tag == ATOM_STRING) {
        uint64_t size = wire_count(reader);
        serial_put_unsigned(wire, SERIAL_STRING + (uint32_t)size);
        wire_pass(reader, wire, size);
    } else {
        wire_put_word(wire, tag == ATOM_TRUE ? SERIAL_TRUE : SERIAL_FALSE, 1);
        reader->broken |= tag > ATOM_TRUE;
    }
}

/* No atom grows by more than eight bytes. */
static void push_serial(lua_State *L, WireReader *from, int count)
{
    Wire *held = binding_push_array(L);
    binding_need(
        L, wire_reserve(held, (size_t)(from->end - from->at) + 8 * (size_t)count + 2 * (size_t)WIRE_NUMBER));
    Wire wire = *held;
    WireReader reader = *from;
    serial_put_unsigned(&wire, SERIAL_LIST);
    serial_put_unsigned(&wire, (uint32_t)count + 1);
    for (int i = 0; i < count && !reader.broken; i++)
        serialize_atom(&reader, &wire);
    *from = reader;
    lua_pushlstring(L, (const char *)wire.items, wire.count);
    ARRAY_FREE(*held);
}

/* (bytes, the size of their prefix, whether to give the serial form) -> list, count; or nothing if they are
 * not what `pack` gives */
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
    if (lua_toboolean(L, 3))
        push_serial(L, &reader, (int)count);
    else
        push_list(L, &reader, (int)count);
    lua_pushinteger(L, (lua_Integer)count);
    return reader.broken || reader.at != reader.end ? 0 : 2;
}

/* (serial form, count) -> whether C can read that many items from it */
static int serial_holds(lua_State *L)
{
    WireReader reader = string_reader(L, 1);
    lua_pushboolean(L, serial_open(&reader, binding_unsigned(L, 2)));
    return 1;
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

const luaL_Reg atom_functions[] = {{"atoms_pack", pack},
                                   {"atoms_unpack", unpack},
                                   {"serial_holds", serial_holds},
                                   {"digest", digest_of},
                                   {NULL, NULL}};
