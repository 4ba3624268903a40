#include "space/kernel_sets.h"

#define SIMD_SCALAR
#include "space/kernels.h"

const Kernels kernels_scalar = {"scalar", kernel_sweep, kernel_visit};
