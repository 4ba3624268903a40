/* The wide types that every kernel is written in: F8, eight floats, and D4, four doubles.
 *
 * A file defines one of SIMD_AVX2, SIMD_SSE2, SIMD_NEON and SIMD_SCALAR before it includes this. Every
 * operation gives the same bits on each. `min(a, b)` is `a < b ? a : b` and `max(a, b)` is `a > b ? a : b`,
 * which settles NaN and signed zero. A comparison of D4s gives a mask, a D4 whose lanes are all ones or
 * zero; `bits` turns one into an integer, lane 0 lowest. */
#ifndef CAROM_SIMD_H
#define CAROM_SIMD_H

#include "base/base.h"

#if defined(SIMD_AVX2)
#include "base/simd_avx2.h"
#else
#if defined(SIMD_SSE2)
#include "base/simd_sse2.h"
#elif defined(SIMD_NEON)
#include "base/simd_neon.h"
#else
#include "base/simd_scalar.h"
#endif
#include "base/simd_paired.h"
#endif

#endif
