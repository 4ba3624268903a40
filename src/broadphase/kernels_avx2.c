/* The instruction set is named here, not by a compiler flag, so that every build has it. */
#include "broadphase/kernel_sets.h"

#if defined(KERNELS_X86)
#include <immintrin.h>

#if defined(__clang__)
#pragma clang attribute push(__attribute__((target("avx2"))), apply_to = function)
#else
#pragma GCC target("avx2")
#endif

#define SIMD_AVX2
#include "broadphase/kernels.h"

#if defined(__clang__)
#pragma clang attribute pop
#endif

const Kernels kernels_avx2 = {"avx2", kernel_sweep, kernel_visit, kernel_gather, kernel_sweep_pieces};
#endif
