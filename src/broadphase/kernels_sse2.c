#include "broadphase/kernel_sets.h"

#if defined(KERNELS_X86)
#include "broadphase/kernels.h"

const Kernels kernels_sse2 = {"sse2", kernel_sweep, kernel_visit, kernel_gather, kernel_sweep_pieces};
#endif
