/* The kernel sets that this target has. Each is kernels.h, compiled by a file of its own. */
#ifndef CAROM_BROADPHASE_KERNEL_SETS_H
#define CAROM_BROADPHASE_KERNEL_SETS_H

#include "broadphase/query.h"

#if defined(__x86_64__)
#define KERNELS_X86
#elif defined(__aarch64__)
#define KERNELS_NEON
#endif

extern const Kernels kernels_avx2, kernels_sse2, kernels_neon, kernels_scalar, kernels_brute;

/* The named set: "avx2", "sse2", "neon" or "scalar", or "brute", the scalar kernels on every piece without
 * any culling. NULL if this machine cannot run it. A NULL name gives the fastest. */
const Kernels *kernels_named(const char *name);

#endif
