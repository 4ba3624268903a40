/* Numbers as carom's own stored formats have them: little-endian words and doubles, and LEB128 counts. */
#ifndef CAROM_BASE_WIRE_H
#define CAROM_BASE_WIRE_H

#include "base/memory.h"

typedef ARRAY(uint8_t) Wire;

/* The most bytes that one number takes. */
enum { WIRE_NUMBER = 10 };

/* The `put` calls write into room that this has made. */
INLINE bool wire_reserve(Wire *wire, size_t more)
{
    return ARRAY_RESERVE(*wire, wire->count + more);
}

INLINE void wire_put_word(Wire *wire, uint64_t word, size_t size)
{
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    memcpy(wire->items + wire->count, &word, size);
    wire->count += size;
}

INLINE void wire_put_count(Wire *wire, uint64_t count)
{
    for (; count >= 128; count >>= 7)
        wire_put_word(wire, count | 128, 1);
    wire_put_word(wire, count, 1);
}

INLINE uint64_t wire_bits(double number)
{
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

/* Reading past the end gives zeros and sets `broken`. */
typedef struct {
    const uint8_t *at, *end;
    bool broken;
} WireReader;

INLINE uint64_t wire_word(WireReader *reader, size_t size)
{
    uint64_t word = 0;
    if (UNLIKELY((size_t)(reader->end - reader->at) < size)) {
        reader->broken = true;
        return 0;
    }
    memcpy(&word, reader->at, size);
    reader->at += size;
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    return word;
}

INLINE uint64_t wire_count(WireReader *reader)
{
    uint64_t count = 0;
    for (int shift = 0; shift < 64; shift += 7) {
        uint64_t byte = wire_word(reader, 1);
        count |= (byte & 127) << shift;
        if (byte < 128)
            return count;
    }
    reader->broken = true;
    return 0;
}

/* Copies bytes from a reader. */
INLINE void wire_pass(WireReader *reader, Wire *wire, uint64_t size)
{
    reader->broken |= size > (uint64_t)(reader->end - reader->at);
    if (!reader->broken) {
        memcpy(wire->items + wire->count, reader->at, (size_t)size);
        wire->count += (size_t)size;
        reader->at += size;
    }
}

/* Every NaN becomes the same one: LuaJIT keeps its pointers in the others. */
INLINE double wire_double(WireReader *reader)
{
    uint64_t bits = wire_word(reader, 8);
    double number;
    memcpy(&number, &bits, sizeof number);
    return isnan(number) ? NAN : number;
}

#endif
