/* Reading and writing bytes. Every format that carom writes is built on this: words and doubles are little-
 * endian, and a count is LEB128, seven bits a byte with the top bit set in all bytes but the last. */
#ifndef CAROM_BASE_WIRE_H
#define CAROM_BASE_WIRE_H

#include "base/memory.h"

/* Bytes that are being written. */
typedef ARRAY(uint8_t) Wire;

/* The most bytes that one number takes. */
enum { WIRE_NUMBER = 10 };

/* The bits that are written for every NaN. */
#define WIRE_NAN UINT64_C(0x7ff8000000000000)

/* Makes room for more bytes, or gives false if memory runs out. The `put` calls do not check for room. */
INLINE bool wire_reserve(Wire *wire, size_t more)
{
    return ARRAY_RESERVE(*wire, wire->count + more);
}

/* The low `size` bytes of a word. */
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

/* Zigzag coding: 0, -1, 1, -2 and so on become the counts 0, 1, 2, 3. */
INLINE void wire_put_signed(Wire *wire, int64_t whole)
{
    wire_put_count(wire, whole < 0 ? ~((uint64_t)whole << 1) : (uint64_t)whole << 1);
}

INLINE void wire_put_bytes(Wire *wire, const void *bytes, size_t size)
{
    memcpy(wire->items + wire->count, bytes, size);
    wire->count += size;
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

INLINE WireReader wire_reader(const void *bytes, size_t size)
{
    return (WireReader){bytes, (const uint8_t *)bytes + size, false};
}

INLINE size_t wire_left(const WireReader *reader)
{
    return (size_t)(reader->end - reader->at);
}

INLINE uint64_t wire_word(WireReader *reader, size_t size)
{
    uint64_t word = 0;
    if (UNLIKELY(wire_left(reader) < size)) {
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

INLINE int64_t wire_signed(WireReader *reader)
{
    uint64_t count = wire_count(reader);
    return (int64_t)(count & 1 ? ~(count >> 1) : count >> 1);
}

/* Skips `size` bytes, and gives their start. If the reader is then broken, `size` becomes zero. */
INLINE const void *wire_bytes(WireReader *reader, uint64_t *size)
{
    reader->broken |= *size > wire_left(reader);
    if (reader->broken)
        *size = 0;
    reader->at += *size;
    return reader->at - *size;
}

/* Copies bytes from a reader. */
INLINE void wire_pass(WireReader *reader, Wire *wire, uint64_t size)
{
    const void *bytes = wire_bytes(reader, &size);
    wire_put_bytes(wire, bytes, (size_t)size);
}

/* Every NaN becomes the same one, because LuaJIT would take some of the others for pointers. */
INLINE double wire_double(WireReader *reader)
{
    uint64_t bits = wire_word(reader, 8);
    double number;
    memcpy(&number, &bits, sizeof number);
    return isnan(number) ? NAN : number;
}

#endif
