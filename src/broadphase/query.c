/* Choosing the instruction set. */
#include "broadphase/query.h"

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

void kernels_visit_pieces(const Kernels *kernels, const Instance *instance, Bounds region, uint32_t mask,
                          BvhVisitor *visitor, void *context)
{
    mask = instance_mask(instance, mask);
    if (!instance->shape->model) {
        if (mask)
            visitor(context, 0);
        return;
    }
    Vec center = vec_sub(bounds_center(region), instance->position);
    SweptAabb swept = instance_swept_aabb(instance, (SweptAabb){center, vec_all(0), bounds_half(region)});
    const double limit = 1;
    kernels->visit(&instance->shape->model->tree, &swept, mask, &limit, visitor, context);
}
