/* Hashing 64-bit words. Stored replays hold these hashes, and a seed must give the same random numbers in
 * every release, so none of this may change. */
#ifndef CAROM_BASE_HASH_H
#define CAROM_BASE_HASH_H

#include "base/wire.h"

/* The next word of the SplitMix64 generator, whose state is `counter`. */
INLINE uint64_t hash_split_mix(uint64_t *counter)
{
    uint64_t word = *counter += 0x9e3779b97f4a7c15U;
    word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9U;
    word = (word ^ word >> 27) * 0x94d049bb133111ebU;
    return word ^ word >> 31;
}

/* Adds a word to a hash. Each step can be undone, so lists that differ in one word never share a hash. */
INLINE uint64_t hash_word(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
    hash = (hash ^ hash >> 32) * 0xbf58476d1ce4e5b9U;
    return hash ^ hash >> 29;
}

/* The hash of a list starts from its length. The three functions below add its items. */
INLINE uint64_t hash_begin(uint64_t count)
{
    return hash_word(1, count);
}

/* Minus zero counts as zero, and all NaNs count as one. */
INLINE uint64_t hash_number(uint64_t hash, double number)
{
    return hash_word(hash, isnan(number) ? WIRE_NAN : wire_bits(number + 0.0));
}

/* Booleans and strings start with the bits of other NaNs, which no number adds. */
INLINE uint64_t hash_boolean(uint64_t hash, bool value)
{
    return hash_word(hash, WIRE_NAN + 1 + value);
}

INLINE uint64_t hash_string(uint64_t hash, const char *text, size_t size)
{
    WireReader reader = wire_reader(text, size);
    hash = hash_word(hash, WIRE_NAN + 3 + size);
    for (; size >= 8; size -= 8)
        hash = hash_word(hash, wire_word(&reader, 8));
    return hash_word(hash, wire_word(&reader, size));
}

enum { HASH_DIGITS = 16 };

/* The hash in hexadecimal, without a final zero byte. */
INLINE void hash_digits(uint64_t hash, char digits[HASH_DIGITS])
{
    for (int i = 0; i < HASH_DIGITS; i++)
        digits[i] = "0123456789abcdef"[hash >> (60 - 4 * i) & 15];
}

#endif
