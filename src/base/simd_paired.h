/* The wide types as two halves, for machines whose registers hold 128 bits. */
#if defined(SIMD_SCALAR)
#define PAIRED static inline
#else
#define PAIRED INLINE
#endif

typedef struct {
    F4 low, high;
} F8;

typedef struct {
    D2 low, high;
} D4;

/* clang-format off */
#define F8_BINARY(name) PAIRED F8 f8_##name(F8 a, F8 b) { return (F8){f4_##name(a.low, b.low), f4_##name(a.high, b.high)}; }
#define D4_BINARY(name) PAIRED D4 d4_##name(D4 a, D4 b) { return (D4){d2_##name(a.low, b.low), d2_##name(a.high, b.high)}; }

F8_BINARY(add) F8_BINARY(sub) F8_BINARY(mul) F8_BINARY(div) F8_BINARY(min) F8_BINARY(max)
PAIRED F8 f8_load(const float *from) { return (F8){f4_load(from), f4_load(from + 4)}; }
PAIRED void f8_store(float *to, F8 a) { f4_store(to, a.low); f4_store(to + 4, a.high); }
PAIRED F8 f8_all(float value) { return (F8){f4_all(value), f4_all(value)}; }
PAIRED F8 f8_of_bytes(const uint8_t *from) { return (F8){f4_of_bytes(from), f4_of_bytes(from + 4)}; }
PAIRED F8 f8_abs(F8 a) { return (F8){f4_abs(a.low), f4_abs(a.high)}; }
PAIRED F8 f8_sqrt(F8 a) { return (F8){f4_sqrt(a.low), f4_sqrt(a.high)}; }
PAIRED unsigned f8_le_bits(F8 a, F8 b) { return f4_le_bits(a.low, b.low) | f4_le_bits(a.high, b.high) << 4; }

D4_BINARY(add) D4_BINARY(sub) D4_BINARY(mul) D4_BINARY(div) D4_BINARY(min) D4_BINARY(max)
D4_BINARY(gt) D4_BINARY(ge) D4_BINARY(and) D4_BINARY(or)
PAIRED D4 d4(double a, double b, double c, double d) { return (D4){d2(a, b), d2(c, d)}; }
PAIRED D4 d4_load(const double *from) { return (D4){d2_load(from), d2_load(from + 2)}; }
PAIRED void d4_store(double *to, D4 a) { d2_store(to, a.low); d2_store(to + 2, a.high); }
PAIRED D4 d4_all(double value) { return d4(value, value, value, value); }
PAIRED D4 d4_sqrt(D4 a) { return (D4){d2_sqrt(a.low), d2_sqrt(a.high)}; }
PAIRED D4 d4_abs(D4 a) { return (D4){d2_abs(a.low), d2_abs(a.high)}; }
PAIRED D4 d4_select(D4 mask, D4 yes, D4 no) { return (D4){d2_select(mask.low, yes.low, no.low), d2_select(mask.high, yes.high, no.high)}; }
PAIRED unsigned d4_bits(D4 mask) { return d2_bits(mask.low) | d2_bits(mask.high) << 2; }
PAIRED double d4_largest(D4 a) { double pair[2]; d2_store(pair, d2_max(a.low, a.high)); return pair[0] > pair[1] ? pair[0] : pair[1]; }
PAIRED double d4_smallest(D4 a) { double pair[2]; d2_store(pair, d2_min(a.low, a.high)); return pair[0] < pair[1] ? pair[0] : pair[1]; }

PAIRED unsigned u8_meet_bits(const uint32_t *words, uint32_t mask) { return u4_meet_bits(words, mask) | u4_meet_bits(words + 4, mask) << 4; }
/* clang-format on */

PAIRED unsigned u8_top_bits(const uint32_t *words)
{
    return u4_top_bits(words) | u4_top_bits(words + 4) << 4;
}

PAIRED unsigned x8_pack(void *to, const void *from, unsigned lanes)
{
    size_t count = 0;
    for (; lanes; lanes &= lanes - 1)
        memcpy((char *)to + 4 * count++, (const char *)from + 4 * (size_t)__builtin_ctz(lanes), 4);
    return (unsigned)count;
}

PAIRED D4 d4_store_whole(int32_t *to, D4 a)
{
    double lanes[4];
    d4_store(lanes, a);
    for (int i = 0; i < 4; i++)
        to[i] = (int32_t)lanes[i];
    return d4(to[0], to[1], to[2], to[3]);
}

PAIRED Bytes bytes_zero(void)
{
    return bytes_all(0);
}

PAIRED Bytes bytes_of_lane(D4 a, size_t lane)
{
    double lanes[4];
    d4_store(lanes, a);
    return bytes_all((int32_t)lanes[lane]);
}

PAIRED void d4_store_floats(float *to, D4 a)
{
    double lanes[4];
    d4_store(lanes, a);
    for (int i = 0; i < 4; i++)
        to[i] = (float)lanes[i];
}
