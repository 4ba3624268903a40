/* MinGW's own `sqrt` uses the x87 unit and so rounds twice, which now and then changes the last bit. A build
 * without optimisation calls it, so this one takes its place. */
#include "base/base.h"

#if defined(__MINGW32__) && defined(__SSE2__)

#include <emmintrin.h>
#include <math.h>

double sqrt(double x)
{
    return _mm_cvtsd_f64(_mm_sqrt_pd(_mm_set_sd(x)));
}

#endif
