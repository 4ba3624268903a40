/* Halves of the wide types on SSE2. */
#include <emmintrin.h>

typedef __m128 F4;
typedef __m128d D2;
typedef __m128i Bytes;
enum { BYTE_LANES = 16 };

/* clang-format off */
INLINE F4 f4_load(const float *from) { return _mm_loadu_ps(from); }
INLINE void f4_store(float *to, F4 a) { _mm_storeu_ps(to, a); }
INLINE F4 f4_all(float value) { return _mm_set1_ps(value); }
INLINE F4 f4_abs(F4 a) { return _mm_andnot_ps(_mm_set1_ps(-0.0F), a); }
INLINE F4 f4_sqrt(F4 a) { return _mm_sqrt_ps(a); }
INLINE F4 f4_add(F4 a, F4 b) { return _mm_add_ps(a, b); }
INLINE F4 f4_div(F4 a, F4 b) { return _mm_div_ps(a, b); }
INLINE F4 f4_sub(F4 a, F4 b) { return _mm_sub_ps(a, b); }
INLINE F4 f4_mul(F4 a, F4 b) { return _mm_mul_ps(a, b); }
INLINE F4 f4_min(F4 a, F4 b) { return _mm_min_ps(a, b); }
INLINE F4 f4_max(F4 a, F4 b) { return _mm_max_ps(a, b); }
INLINE unsigned f4_le_bits(F4 a, F4 b) { return (unsigned)_mm_movemask_ps(_mm_cmple_ps(a, b)); }

INLINE D2 d2(double a, double b) { return _mm_setr_pd(a, b); }
INLINE D2 d2_load(const double *from) { return _mm_loadu_pd(from); }
INLINE void d2_store(double *to, D2 a) { _mm_storeu_pd(to, a); }
INLINE D2 d2_add(D2 a, D2 b) { return _mm_add_pd(a, b); }
INLINE D2 d2_sub(D2 a, D2 b) { return _mm_sub_pd(a, b); }
INLINE D2 d2_mul(D2 a, D2 b) { return _mm_mul_pd(a, b); }
INLINE D2 d2_div(D2 a, D2 b) { return _mm_div_pd(a, b); }
INLINE D2 d2_min(D2 a, D2 b) { return _mm_min_pd(a, b); }
INLINE D2 d2_max(D2 a, D2 b) { return _mm_max_pd(a, b); }
INLINE D2 d2_sqrt(D2 a) { return _mm_sqrt_pd(a); }
INLINE D2 d2_abs(D2 a) { return _mm_andnot_pd(_mm_set1_pd(-0.0), a); }
INLINE D2 d2_gt(D2 a, D2 b) { return _mm_cmpgt_pd(a, b); }
INLINE D2 d2_ge(D2 a, D2 b) { return _mm_cmpge_pd(a, b); }
INLINE D2 d2_and(D2 a, D2 b) { return _mm_and_pd(a, b); }
INLINE D2 d2_or(D2 a, D2 b) { return _mm_or_pd(a, b); }
INLINE D2 d2_select(D2 mask, D2 yes, D2 no) { return _mm_or_pd(_mm_and_pd(mask, yes), _mm_andnot_pd(mask, no)); }
INLINE unsigned d2_bits(D2 mask) { return (unsigned)_mm_movemask_pd(mask); }

INLINE Bytes bytes_load(const uint8_t *from) { return _mm_loadu_si128((const void *)from); }
INLINE Bytes bytes_all(int32_t value) { return _mm_set1_epi8((char)value); }
INLINE Bytes bytes_excess(Bytes a, Bytes b) { return _mm_subs_epu8(a, b); }
INLINE Bytes bytes_or(Bytes a, Bytes b) { return _mm_or_si128(a, b); }
INLINE uint32_t bytes_zero_bits(Bytes a) { return (uint32_t)_mm_movemask_epi8(_mm_cmpeq_epi8(a, _mm_setzero_si128())); }
/* clang-format on */

INLINE F4 f4_of_bytes(const uint8_t *from)
{
    int32_t bytes;
    memcpy(&bytes, from, sizeof bytes);
    __m128i zero = _mm_setzero_si128();
    return _mm_cvtepi32_ps(_mm_unpacklo_epi16(_mm_unpacklo_epi8(_mm_cvtsi32_si128(bytes), zero), zero));
}

INLINE unsigned u4_meet_bits(const uint32_t *words, uint32_t mask)
{
    __m128i shared = _mm_and_si128(_mm_loadu_si128((const void *)words), _mm_set1_epi32((int)mask));
    return (unsigned)_mm_movemask_ps(_mm_castsi128_ps(_mm_cmpgt_epi32(shared, _mm_setzero_si128())));
}

INLINE unsigned u4_top_bits(const uint32_t *words)
{
    return (unsigned)_mm_movemask_ps(_mm_castsi128_ps(_mm_loadu_si128((const void *)words)));
}
