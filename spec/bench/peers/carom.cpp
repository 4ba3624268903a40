// carom's own loop in C, over the module that LuaJIT has loaded.
#include "contest.h"

extern "C" {
#include "carom.h"

void own_trace(decltype(carom_world_trace) *trace, const carom_world *world, const carom_shape *shape,
               uint32_t mask, const double *lines, size_t count, double *fractions)
{
    for (size_t i = 0; i < count; i++) {
        const double *line = lines + 6 * i;
        carom_hit hit;
        trace(world, -1, shape, mask, nullptr, &hit, line[0], line[1], line[2], line[3], line[4], line[5]);
        fractions[i] = hit.fraction;
    }
}
}
