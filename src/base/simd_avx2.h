/* The wide types on AVX2. */
#include <immintrin.h>

typedef __m256 F8;
typedef __m256d D4;
typedef __m256i Bytes;
enum { BYTE_LANES = 32 };

/* clang-format off */
INLINE F8 f8_load(const float *from) { return _mm256_loadu_ps(from); }
INLINE void f8_store(float *to, F8 a) { _mm256_storeu_ps(to, a); }
INLINE F8 f8_all(float value) { return _mm256_set1_ps(value); }
INLINE F8 f8_of_bytes(const uint8_t *from) { return _mm256_cvtepi32_ps(_mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)from))); }
INLINE F8 f8_abs(F8 a) { return _mm256_andnot_ps(_mm256_set1_ps(-0.0F), a); }
INLINE F8 f8_sqrt(F8 a) { return _mm256_sqrt_ps(a); }
INLINE F8 f8_add(F8 a, F8 b) { return _mm256_add_ps(a, b); }
INLINE F8 f8_div(F8 a, F8 b) { return _mm256_div_ps(a, b); }
INLINE F8 f8_sub(F8 a, F8 b) { return _mm256_sub_ps(a, b); }
INLINE F8 f8_mul(F8 a, F8 b) { return _mm256_mul_ps(a, b); }
INLINE F8 f8_min(F8 a, F8 b) { return _mm256_min_ps(a, b); }
INLINE F8 f8_max(F8 a, F8 b) { return _mm256_max_ps(a, b); }
INLINE unsigned f8_le_bits(F8 a, F8 b) { return (unsigned)_mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_LE_OQ)); }

INLINE D4 d4_load(const double *from) { return _mm256_loadu_pd(from); }
INLINE void d4_store(double *to, D4 a) { _mm256_storeu_pd(to, a); }
INLINE D4 d4_all(double value) { return _mm256_set1_pd(value); }
INLINE D4 d4_add(D4 a, D4 b) { return _mm256_add_pd(a, b); }
INLINE D4 d4_sub(D4 a, D4 b) { return _mm256_sub_pd(a, b); }
INLINE D4 d4_mul(D4 a, D4 b) { return _mm256_mul_pd(a, b); }
INLINE D4 d4_div(D4 a, D4 b) { return _mm256_div_pd(a, b); }
INLINE D4 d4_min(D4 a, D4 b) { return _mm256_min_pd(a, b); }
INLINE D4 d4_max(D4 a, D4 b) { return _mm256_max_pd(a, b); }
INLINE D4 d4_sqrt(D4 a) { return _mm256_sqrt_pd(a); }
INLINE D4 d4_abs(D4 a) { return _mm256_andnot_pd(_mm256_set1_pd(-0.0), a); }
INLINE D4 d4_gt(D4 a, D4 b) { return _mm256_cmp_pd(a, b, _CMP_GT_OQ); }
INLINE D4 d4_ge(D4 a, D4 b) { return _mm256_cmp_pd(a, b, _CMP_GE_OQ); }
INLINE D4 d4_and(D4 a, D4 b) { return _mm256_and_pd(a, b); }
INLINE D4 d4_or(D4 a, D4 b) { return _mm256_or_pd(a, b); }
INLINE unsigned d4_bits(D4 mask) { return (unsigned)_mm256_movemask_pd(mask); }

INLINE Bytes bytes_load(const uint8_t *from) { return _mm256_loadu_si256((const void *)from); }
INLINE Bytes bytes_zero(void) { return _mm256_setzero_si256(); }
INLINE Bytes bytes_excess(Bytes a, Bytes b) { return _mm256_subs_epu8(a, b); }
INLINE Bytes bytes_or(Bytes a, Bytes b) { return _mm256_or_si256(a, b); }
INLINE uint32_t bytes_zero_bits(Bytes a) { return (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(a, _mm256_setzero_si256())); }
/* clang-format on */

/* Given the intrinsic, GCC compares the mask with zero once more. */
INLINE D4 d4_select(D4 mask, D4 yes, D4 no)
{
    D4 chosen;
    __asm__("vblendvpd %3, %2, %1, %0" : "=x"(chosen) : "x"(no), "x"(yes), "x"(mask));
    return chosen;
}

/* Hiding the last lane keeps GCC from zeroing it with a form of `vmovq` that Valgrind cannot run. */
INLINE D4 d4(double a, double b, double c, double d)
{
    __asm__("" : "+x"(d));
    return _mm256_setr_pd(a, b, c, d);
}

INLINE double d4_largest(D4 a)
{
    __m128d pair = _mm_max_pd(_mm256_castpd256_pd128(a), _mm256_extractf128_pd(a, 1));
    return _mm_cvtsd_f64(_mm_max_sd(pair, _mm_unpackhi_pd(pair, pair)));
}

INLINE double d4_smallest(D4 a)
{
    __m128d pair = _mm_min_pd(_mm256_castpd256_pd128(a), _mm256_extractf128_pd(a, 1));
    return _mm_cvtsd_f64(_mm_min_sd(pair, _mm_unpackhi_pd(pair, pair)));
}

/* Which of eight words share a bit with the mask, which must be below 2^31. */
INLINE unsigned u8_meet_bits(const uint32_t *words, uint32_t mask)
{
    __m256i shared = _mm256_and_si256(_mm256_loadu_si256((const void *)words), _mm256_set1_epi32((int)mask));
    return (unsigned)_mm256_movemask_ps(
        _mm256_castsi256_ps(_mm256_cmpgt_epi32(shared, _mm256_setzero_si256())));
}

/* Which of eight words have their top bit set. */
INLINE unsigned u8_top_bits(const uint32_t *words)
{
    return (unsigned)_mm256_movemask_ps(_mm256_castsi256_ps(_mm256_loadu_si256((const void *)words)));
}

/* clang-format off */
#define BIT(m, i) (((m) >> (i)) & 1U)
#define COUNT(m) (BIT(m, 0) + BIT(m, 1) + BIT(m, 2) + BIT(m, 3) + BIT(m, 4) + BIT(m, 5) + BIT(m, 6))
#define LANE(m, i) (BIT(m, i) * (i) << 4 * COUNT((m) & ((1U << (i)) - 1)))
#define ORDER(m) (LANE(m, 1) | LANE(m, 2) | LANE(m, 3) | LANE(m, 4) | LANE(m, 5) | LANE(m, 6) | LANE(m, 7))
#define ORDER4(m) ORDER(m), ORDER((m) + 1), ORDER((m) + 2), ORDER((m) + 3)
#define ORDER16(m) ORDER4(m), ORDER4((m) + 4), ORDER4((m) + 8), ORDER4((m) + 12)
#define ORDER64(m) ORDER16(m), ORDER16((m) + 16), ORDER16((m) + 32), ORDER16((m) + 48)
/* clang-format on */

/* For each set of lanes, their numbers in order, four bits each. */
static const uint32_t lane_orders[256] = {ORDER64(0U), ORDER64(64U), ORDER64(128U), ORDER64(192U)};

INLINE unsigned x8_pack(void *to, const void *from, unsigned lanes)
{
    __m256i order = _mm256_srlv_epi32(_mm256_set1_epi32((int)lane_orders[lanes]),
                                      _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28));
    _mm256_storeu_si256(to, _mm256_permutevar8x32_epi32(_mm256_loadu_si256(from), order));
    return (unsigned)__builtin_popcount(lanes);
}

INLINE D4 d4_store_whole(int32_t *to, D4 a)
{
    __m128i whole = _mm256_cvttpd_epi32(a);
    _mm_storeu_si128((void *)to, whole);
    return _mm256_cvtepi32_pd(whole);
}

INLINE Bytes bytes_of_lane(D4 a, size_t lane)
{
    __m256i whole = _mm256_broadcastsi128_si256(_mm256_cvttpd_epi32(a));
    return _mm256_shuffle_epi8(whole, _mm256_set1_epi8((char)(4 * lane)));
}

INLINE void d4_store_floats(float *to, D4 a)
{
    _mm_storeu_ps(to, _mm256_cvtpd_ps(a));
}
