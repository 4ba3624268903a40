#include "space/kernel_sets.h"

#if defined(KERNELS_NEON)
#include "space/kernels.h"

const Kernels kernels_neon = {"neon", kernel_sweep, kernel_visit};
#endif
