/* What every source file needs first: the compiler settings on which equal results depend. */
#ifndef CAROM_BASE_H
#define CAROM_BASE_H

/* A fused multiply-add rounds once where other machines round twice. The pragmas hold whatever flags a
 * build passes. GCC's also hinders its optimiser, so it is used only where the target can fuse. */
#if defined(__clang__)
#pragma clang fp contract(off)
#elif defined(__GNUC__) && defined(__FP_FAST_FMA)
#pragma GCC optimize("fp-contract=off")
#endif

#if defined(__FAST_MATH__)
#error "carom's results depend on IEEE arithmetic: build it without -ffast-math"
#endif

#include "carom.h"

#include <assert.h>
#include <math.h>
#include <string.h>

#define INLINE static inline __attribute__((always_inline))
#define NOINLINE __attribute__((noinline))
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* The largest coordinate or length carom accepts. Its square still fits a 32-bit float. */
#define COORDINATE_LIMIT 1e15

#endif
