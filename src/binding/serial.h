/* A list of booleans, numbers and strings in the format of LuaJIT's `string.buffer`, which its manual
 * describes. A long list crosses the seam several times faster as one such string than item by item. Never
 * stored. */
#ifndef CAROM_SERIAL_H
#define CAROM_SERIAL_H

#include "base/wire.h"

enum {
    SERIAL_FALSE = 1,
    SERIAL_TRUE = 2,
    SERIAL_INTEGER = 6,
    SERIAL_NUMBER = 7,
    SERIAL_LIST = 12,
    SERIAL_LIST_WITH_HASH = 13,
    SERIAL_STRING = 32, /* plus its length */
    SERIAL_TWO_BYTES = 0xe0,
    SERIAL_FIVE_BYTES = 0xff
};

/* Tags and lengths. */
INLINE uint32_t serial_unsigned(WireReader *reader)
{
    uint32_t first = (uint32_t)wire_word(reader, 1);
    if (first < SERIAL_TWO_BYTES)
        return first;
    if (first == SERIAL_FIVE_BYTES)
        return (uint32_t)wire_word(reader, 4);
    return SERIAL_TWO_BYTES + ((first - SERIAL_TWO_BYTES) << 8) + (uint32_t)wire_word(reader, 1);
}

INLINE void serial_put_unsigned(Wire *wire, uint32_t value)
{
    wire_put_word(wire, value < SERIAL_TWO_BYTES ? value : SERIAL_FIVE_BYTES, 1);
    if (value >= SERIAL_TWO_BYTES)
        wire_put_word(wire, value, 4);
}

INLINE double serial_number(WireReader *reader, uint32_t tag)
{
    return tag == SERIAL_INTEGER ? (int32_t)wire_word(reader, 4) : wire_double(reader);
}

/* Reads up to the first item. False unless the first `count` items all follow in order, which is so only if
 * LuaJIT held them in the table's array part. */
INLINE bool serial_open(WireReader *reader, size_t count)
{
    uint32_t tag = serial_unsigned(reader), end = serial_unsigned(reader);
    if (tag == SERIAL_LIST_WITH_HASH)
        serial_unsigned(reader);
    return (tag == SERIAL_LIST || tag == SERIAL_LIST_WITH_HASH) && end > count;
}

#endif
