#include "broadphase/kernel_sets.h"

#if defined(KERNELS_NEON)
#include "broadphase/kernels.h"

const Kernels kernels_neon = {"neon", kernel_sweep, kernel_visit, kernel_gather, kernel_sweep_pieces};
#endif
