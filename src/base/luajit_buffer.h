/* The format in which LuaJIT's `string.buffer` encodes a list of booleans, numbers and strings; its manual
 * describes it. A long list passes between LuaJIT and C several times faster as one such string than item by
 * item. carom never stores it. */
#ifndef CAROM_BASE_LUAJIT_BUFFER_H
#define CAROM_BASE_LUAJIT_BUFFER_H

#include "base/wire.h"

enum {
    LUAJIT_FALSE = 1,
    LUAJIT_TRUE = 2,
    LUAJIT_INTEGER = 6,
    LUAJIT_NUMBER = 7,
    LUAJIT_LIST = 12,
    LUAJIT_LIST_WITH_HASH = 13,
    LUAJIT_STRING = 32, /* plus its length */
    LUAJIT_TWO_BYTES = 0xe0,
    LUAJIT_FIVE_BYTES = 0xff
};

/* A tag or a length, which takes one, two or five bytes. */
INLINE uint32_t luajit_unsigned(WireReader *reader)
{
    uint32_t first = (uint32_t)wire_word(reader, 1);
    if (first < LUAJIT_TWO_BYTES)
        return first;
    if (first == LUAJIT_FIVE_BYTES)
        return (uint32_t)wire_word(reader, 4);
    return LUAJIT_TWO_BYTES + ((first - LUAJIT_TWO_BYTES) << 8) + (uint32_t)wire_word(reader, 1);
}

INLINE void luajit_put_unsigned(Wire *wire, uint32_t value)
{
    wire_put_word(wire, value < LUAJIT_TWO_BYTES ? value : LUAJIT_FIVE_BYTES, 1);
    if (value >= LUAJIT_TWO_BYTES)
        wire_put_word(wire, value, 4);
}

INLINE void luajit_put_integer(Wire *wire, uint32_t value)
{
    wire_put_word(wire, LUAJIT_INTEGER | (uint64_t)value << 8, 5);
}

INLINE void luajit_put_number(Wire *wire, double number)
{
    wire_put_word(wire, LUAJIT_NUMBER, 1);
    wire_put_word(wire, wire_bits(number), 8);
}

/* What comes before the items of a list. */
INLINE void luajit_put_list(Wire *wire, uint32_t count)
{
    luajit_put_unsigned(wire, LUAJIT_LIST);
    luajit_put_unsigned(wire, count + 1);
}

/* The number that follows a tag of LUAJIT_INTEGER or LUAJIT_NUMBER. */
INLINE double luajit_number(WireReader *reader, uint32_t tag)
{
    return tag == LUAJIT_INTEGER ? (int32_t)wire_word(reader, 4) : wire_double(reader);
}

INLINE void luajit_numbers(WireReader *reader, double *numbers, int count)
{
#pragma GCC unroll 16
    for (int i = 0; i < count; i++)
        numbers[i] = luajit_number(reader, luajit_unsigned(reader));
}

/* Reads up to the first item. False unless the first `count` items all follow in order, which is so only if
 * LuaJIT held them in the table's array part. */
INLINE bool luajit_open_list(WireReader *reader, size_t count)
{
    uint32_t tag = luajit_unsigned(reader), end = luajit_unsigned(reader);
    if (tag == LUAJIT_LIST_WITH_HASH)
        luajit_unsigned(reader);
    return (tag == LUAJIT_LIST || tag == LUAJIT_LIST_WITH_HASH) && end > count;
}

#endif
