#include "broadphase/kernel_sets.h"

#define SIMD_SCALAR
#include "broadphase/kernels.h"

const Kernels kernels_scalar = {"scalar", kernel_sweep, kernel_visit, kernel_gather, kernel_sweep_pieces};
