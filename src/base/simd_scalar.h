/* Halves of the wide types in plain C: the twin that the other paths must equal. A mask's lanes are 1 or 0.
 */
typedef struct {
    float lane[4];
} F4;

typedef struct {
    double lane[2];
} D2;

/* clang-format off */
#define F4_EACH(value) F4 r; for (int i = 0; i < 4; i++) r.lane[i] = (value); return r
#define D2_EACH(value) D2 r; for (int i = 0; i < 2; i++) r.lane[i] = (value); return r
#define BITS_EACH(count, test) unsigned r = 0; for (int i = 0; i < (count); i++) r |= (unsigned)(test) << i; return r

INLINE F4 f4_load(const float *from) { F4_EACH(from[i]); }
INLINE void f4_store(float *to, F4 a) { memcpy(to, &a, sizeof a); }
INLINE F4 f4_all(float value) { F4_EACH(value); }
INLINE F4 f4_sub(F4 a, F4 b) { F4_EACH(a.lane[i] - b.lane[i]); }
INLINE F4 f4_mul(F4 a, F4 b) { F4_EACH(a.lane[i] * b.lane[i]); }
INLINE F4 f4_min(F4 a, F4 b) { F4_EACH(a.lane[i] < b.lane[i] ? a.lane[i] : b.lane[i]); }
INLINE F4 f4_max(F4 a, F4 b) { F4_EACH(a.lane[i] > b.lane[i] ? a.lane[i] : b.lane[i]); }
INLINE unsigned f4_le_bits(F4 a, F4 b) { BITS_EACH(4, a.lane[i] <= b.lane[i]); }

INLINE D2 d2(double a, double b) { return (D2){{a, b}}; }
INLINE D2 d2_load(const double *from) { D2 r; memcpy(&r, from, sizeof r); return r; }
INLINE void d2_store(double *to, D2 a) { memcpy(to, &a, sizeof a); }
INLINE D2 d2_add(D2 a, D2 b) { D2_EACH(a.lane[i] + b.lane[i]); }
INLINE D2 d2_sub(D2 a, D2 b) { D2_EACH(a.lane[i] - b.lane[i]); }
INLINE D2 d2_mul(D2 a, D2 b) { D2_EACH(a.lane[i] * b.lane[i]); }
INLINE D2 d2_div(D2 a, D2 b) { D2_EACH(a.lane[i] / b.lane[i]); }
INLINE D2 d2_min(D2 a, D2 b) { D2_EACH(a.lane[i] < b.lane[i] ? a.lane[i] : b.lane[i]); }
INLINE D2 d2_max(D2 a, D2 b) { D2_EACH(a.lane[i] > b.lane[i] ? a.lane[i] : b.lane[i]); }
INLINE D2 d2_sqrt(D2 a) { D2_EACH(sqrt(a.lane[i])); }
INLINE D2 d2_abs(D2 a) { D2_EACH(fabs(a.lane[i])); }
INLINE D2 d2_gt(D2 a, D2 b) { D2_EACH(a.lane[i] > b.lane[i]); }
INLINE D2 d2_ge(D2 a, D2 b) { D2_EACH(a.lane[i] >= b.lane[i]); }
INLINE D2 d2_and(D2 a, D2 b) { D2_EACH(a.lane[i] != 0 && b.lane[i] != 0); }
INLINE D2 d2_or(D2 a, D2 b) { D2_EACH(a.lane[i] != 0 || b.lane[i] != 0); }
INLINE D2 d2_select(D2 mask, D2 yes, D2 no) { D2_EACH(mask.lane[i] != 0 ? yes.lane[i] : no.lane[i]); }
INLINE unsigned d2_bits(D2 mask) { BITS_EACH(2, mask.lane[i] != 0); }

INLINE unsigned u4_top_bits(const uint32_t *words) { BITS_EACH(4, words[i] >> 31); }
INLINE unsigned u4_meet_bits(const uint32_t *words, uint32_t mask) { BITS_EACH(4, (words[i] & mask) != 0); }
/* clang-format on */
