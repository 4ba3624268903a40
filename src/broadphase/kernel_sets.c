/* Chooses the instruction set at run time. */
#include "broadphase/kernel_sets.h"

#if defined(KERNELS_X86)
#include <cpuid.h>

/* The processor must have it, and the system must save the wide registers. */
static bool has_avx2(void)
{
    unsigned a = 0, b = 0, c = 0, d = 0;
    if (!__get_cpuid(1, &a, &b, &c, &d) || !(c & bit_OSXSAVE) || !(c & bit_AVX))
        return false;
    __asm__("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
    return (a & 6) == 6 && __get_cpuid_count(7, 0, &a, &b, &c, &d) && (b & bit_AVX2);
}
#endif

const Kernels *kernels_named(const char *name)
{
    const Kernels *sets[] = {
#if defined(KERNELS_X86)
        has_avx2() ? &kernels_avx2 : NULL,
        &kernels_sse2,
#elif defined(KERNELS_NEON)
        &kernels_neon,
#endif
        &kernels_scalar,
        &kernels_brute
    };
    for (size_t i = 0; i < COUNT_OF(sets); i++)
        if (sets[i] && (!name || strcmp(sets[i]->name, name) == 0))
            return sets[i];
    return NULL;
}
