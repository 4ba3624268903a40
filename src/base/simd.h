/* The SIMD ("wide") types that every kernel is written in: F8, eight floats; D4, four doubles; and Bytes, as
 * many unsigned bytes as a register holds. A lane is one element of such a type.
 *
 * A file gets the instruction set that every machine of the target has, unless it first defines SIMD_AVX2 or
 * SIMD_SCALAR. Every operation gives the same bits on each:
 *
 * - `min(a, b)` is `a < b ? a : b` and `max(a, b)` is `a > b ? a : b`, which settles NaN and signed zero.
 * - A comparison of D4s gives a mask: a D4 whose lanes are all ones or zero.
 * - `bits` turns a mask into an integer, with lane 0 lowest.
 * - `x8_pack` copies the chosen ones of eight 32-bit lanes side by side, and gives their count. It may
 *   write all eight.
 * - `d4_store_whole` cuts off the fractions, and also gives what it stores.
 * - `bytes_of_lane` fills all bytes with one lane, cut off likewise.
 * - `bytes_excess(a, b)` is a saturating subtraction: `a - b`, or zero if that is less. */
#ifndef CAROM_SIMD_H
#define CAROM_SIMD_H

#include "base/vec.h"

#if defined(SIMD_AVX2)
#include "base/simd_avx2.h"
#else
#if !defined(SIMD_SCALAR) && defined(__x86_64__)
#include "base/simd_sse2.h"
#elif !defined(SIMD_SCALAR) && defined(__aarch64__)
#include "base/simd_neon.h"
#else
#include "base/simd_scalar.h"
#endif
#include "base/simd_paired.h"
#endif

INLINE D4 d4_of(Vec a, double last)
{
    return d4(a.x, a.y, a.z, last);
}

/* The first three lanes. */
INLINE Vec d4_vec(D4 a)
{
    double lanes[4];
    d4_store(lanes, a);
    return vec(lanes[0], lanes[1], lanes[2]);
}

INLINE double lane_of(D4 lanes, unsigned lane)
{
    double numbers[4];
    d4_store(numbers, lanes);
    return numbers[lane];
}

/* Four vectors, component by component. */
typedef struct {
    D4 x, y, z;
} Vec4;

INLINE Vec4 vec4_all(Vec a)
{
    return (Vec4){d4_all(a.x), d4_all(a.y), d4_all(a.z)};
}

INLINE Vec4 vec4_sub(Vec4 a, Vec4 b)
{
    return (Vec4){d4_sub(a.x, b.x), d4_sub(a.y, b.y), d4_sub(a.z, b.z)};
}

INLINE Vec4 vec4_scale(Vec4 a, D4 by)
{
    return (Vec4){d4_mul(a.x, by), d4_mul(a.y, by), d4_mul(a.z, by)};
}

INLINE D4 vec4_dot(Vec4 a, Vec4 b)
{
    return d4_add(d4_add(d4_mul(a.x, b.x), d4_mul(a.y, b.y)), d4_mul(a.z, b.z));
}

INLINE D4 d4_dot(D4 x, D4 y, D4 z, Vec with)
{
    return vec4_dot((Vec4){x, y, z}, vec4_all(with));
}

INLINE Vec4 vec4_cross(Vec4 a, Vec4 b)
{
    return (Vec4){d4_sub(d4_mul(a.y, b.z), d4_mul(a.z, b.y)), d4_sub(d4_mul(a.z, b.x), d4_mul(a.x, b.z)),
                  d4_sub(d4_mul(a.x, b.y), d4_mul(a.y, b.x))};
}

#endif
