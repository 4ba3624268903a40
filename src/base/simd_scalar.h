/* Halves of the wide types in plain C: the twin that the other paths must equal. A mask's lanes are 1 or 0.
 * These are left for the compiler to inline: forcing it makes a sanitized build take minutes. */
typedef struct {
    float a, b, c, d;
} F4;

typedef struct {
    double a, b;
} D2;

typedef int32_t Bytes;
enum { BYTE_LANES = 1 };

/* clang-format off */
#define F4_BINARY(name, lane) static inline F4 f4_##name(F4 p, F4 q) { return (F4){lane(p.a, q.a), lane(p.b, q.b), lane(p.c, q.c), lane(p.d, q.d)}; }
#define D2_BINARY(name, lane) static inline D2 d2_##name(D2 p, D2 q) { return (D2){lane(p.a, q.a), lane(p.b, q.b)}; }
#define ADD(x, y) ((x) + (y))
#define SUB(x, y) ((x) - (y))
#define MUL(x, y) ((x) * (y))
#define DIV(x, y) ((x) / (y))
#define MIN(x, y) ((x) < (y) ? (x) : (y))
#define MAX(x, y) ((x) > (y) ? (x) : (y))
#define GT(x, y) ((x) > (y))
#define GE(x, y) ((x) >= (y))

static inline unsigned lane_bits(bool a, bool b, bool c, bool d) { return (unsigned)(a | b << 1 | c << 2 | d << 3); }

F4_BINARY(add, ADD) F4_BINARY(sub, SUB) F4_BINARY(mul, MUL) F4_BINARY(div, DIV) F4_BINARY(min, MIN) F4_BINARY(max, MAX)
static inline F4 f4_load(const float *from) { F4 p; memcpy(&p, from, sizeof p); return p; }
static inline void f4_store(float *to, F4 p) { memcpy(to, &p, sizeof p); }
static inline F4 f4_all(float value) { return (F4){value, value, value, value}; }
static inline F4 f4_of_bytes(const uint8_t *from) { return (F4){from[0], from[1], from[2], from[3]}; }
static inline F4 f4_abs(F4 p) { return (F4){fabsf(p.a), fabsf(p.b), fabsf(p.c), fabsf(p.d)}; }
static inline F4 f4_sqrt(F4 p) { return (F4){sqrtf(p.a), sqrtf(p.b), sqrtf(p.c), sqrtf(p.d)}; }
static inline unsigned f4_le_bits(F4 p, F4 q) { return lane_bits(p.a <= q.a, p.b <= q.b, p.c <= q.c, p.d <= q.d); }

D2_BINARY(add, ADD) D2_BINARY(sub, SUB) D2_BINARY(mul, MUL) D2_BINARY(div, DIV) D2_BINARY(min, MIN) D2_BINARY(max, MAX)
D2_BINARY(gt, GT) D2_BINARY(ge, GE) D2_BINARY(and, MIN) D2_BINARY(or, MAX)
static inline D2 d2(double a, double b) { return (D2){a, b}; }
static inline D2 d2_load(const double *from) { D2 p; memcpy(&p, from, sizeof p); return p; }
static inline void d2_store(double *to, D2 p) { memcpy(to, &p, sizeof p); }
static inline D2 d2_sqrt(D2 p) { return d2(sqrt(p.a), sqrt(p.b)); }
static inline D2 d2_abs(D2 p) { return d2(fabs(p.a), fabs(p.b)); }
static inline D2 d2_select(D2 mask, D2 yes, D2 no) { return d2(mask.a != 0 ? yes.a : no.a, mask.b != 0 ? yes.b : no.b); }
static inline unsigned d2_bits(D2 mask) { return lane_bits(mask.a != 0, mask.b != 0, false, false); }

static inline unsigned u4_meet_bits(const uint32_t *words, uint32_t mask) { return lane_bits(words[0] & mask, words[1] & mask, words[2] & mask, words[3] & mask); }
static inline unsigned u4_top_bits(const uint32_t *words) { return u4_meet_bits(words, 0x80000000U); }

static inline Bytes bytes_load(const uint8_t *from) { return *from; }
static inline Bytes bytes_all(int32_t value) { return value; }
static inline Bytes bytes_excess(Bytes p, Bytes q) { return MAX(p - q, 0); }
static inline Bytes bytes_or(Bytes p, Bytes q) { return p | q; }
static inline uint32_t bytes_zero_bits(Bytes p) { return p == 0; }
/* clang-format on */
