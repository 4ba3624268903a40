/* Decimal numbers, rounded correctly. Short ones take one exact multiplication or division. The rest start
 * from an estimate, which moves until the decimal, compared in integers, lies between its two midpoints. */
#include "formats/io/text.h"

#include <float.h>

enum {
    LEADING_DIGITS = 19,   /* as many as always fit 64 bits */
    EXACT_POWER = 22,      /* the last power of ten that a double holds */
    DECISIVE_DIGITS = 768, /* no midpoint of two doubles has more, so later digits only break a tie */
    DECADE_LIMIT = 330,    /* past ten to this power, or its inverse, a double is infinite or zero */
    BIG_LIMBS = 96         /* enough for the decisive digits, and for 5^(768 + 330) times a midpoint */
};

#define EXPONENT_CAP INT64_C(1000000000000)
#define INFINITY_BITS UINT64_C(0x7FF0000000000000)

static const double powers_of_ten[EXACT_POWER + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                      1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                      1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

/* The number is about `leading` times ten to `exponent`; `count` digits are significant. */
typedef struct {
    Span digits; /* with the point among them */
    uint64_t leading;
    int64_t exponent, count;
} Decimal;

typedef struct {
    int count;
    uint32_t limbs[BIG_LIMBS];
} Big;

static void big_multiply_add(Big *big, uint32_t factor, uint32_t addend)
{
    uint64_t carry = addend;
    for (int i = 0; i < big->count; i++, carry >>= 32) {
        carry += (uint64_t)big->limbs[i] * factor;
        big->limbs[i] = (uint32_t)carry;
    }
    if (carry) {
        assert(big->count < BIG_LIMBS);
        big->limbs[big->count++] = (uint32_t)carry;
    }
}

/* Multiplies by a power of five and a power of two. A power that is not positive is left out. */
static void big_scale(Big *big, int fives, int twos)
{
    static const uint32_t powers[] = {1,     5,      25,      125,     625,      3125,      15625,
                                      78125, 390625, 1953125, 9765625, 48828125, 244140625, 1220703125};
    for (; fives > 0; fives -= 13)
        big_multiply_add(big, powers[fives < 13 ? fives : 13], 0);
    for (; twos > 0; twos -= 31)
        big_multiply_add(big, 1U << (twos < 31 ? twos : 31), 0);
}

static int big_compare(const Big *a, const Big *b)
{
    if (a->count != b->count)
        return a->count - b->count;
    for (int i = a->count - 1; i >= 0; i--) {
        if (a->limbs[i] != b->limbs[i])
            return a->limbs[i] < b->limbs[i] ? -1 : 1;
    }
    return 0;
}

static void big_set(Big *big, uint64_t value)
{
    for (big->count = 0; value; value >>= 32)
        big->limbs[big->count++] = (uint32_t)value;
}

/* The decimal as an integer; gives the power of ten that goes with it. */
static int big_from_decimal(Big *big, const Decimal *decimal)
{
    big_set(big, decimal->leading);
    int64_t seen = 0;
    int exponent = (int)decimal->exponent;
    for (size_t i = 0; decimal->count > LEADING_DIGITS && i < decimal->digits.length; i++) {
        char digit = decimal->digits.bytes[i];
        if (digit == '.' || (digit == '0' && seen == 0) || ++seen <= LEADING_DIGITS)
            continue;
        if (seen > DECISIVE_DIGITS && digit == '0')
            continue;
        big_multiply_add(big, 10, seen > DECISIVE_DIGITS ? 1 : (uint32_t)(digit - '0'));
        exponent--;
        if (seen > DECISIVE_DIGITS)
            break;
    }
    return exponent;
}

/* Whether `digits` times ten to `exponent` rounds to a double above the one with these bits. */
static bool rounds_above(const Big *digits, int exponent, uint64_t bits)
{
    int biased = (int)(bits >> 52), twos = (biased ? biased : 1) - 1076;
    uint64_t significand = (bits & ((UINT64_C(1) << 52) - 1)) | (uint64_t)(biased != 0) << 52;
    Big number, midpoint;
    number.count = digits->count;
    memcpy(number.limbs, digits->limbs, (size_t)digits->count * sizeof *number.limbs);
    big_set(&midpoint, 2 * significand + 1);
    big_scale(&number, exponent, exponent - twos);
    big_scale(&midpoint, -exponent, twos - exponent);
    int order = big_compare(&number, &midpoint);
    return order > 0 || (order == 0 && (bits & 1));
}

static double scale_by_ten(double value, int64_t exponent)
{
    for (; exponent > EXACT_POWER; exponent -= EXACT_POWER)
        value *= powers_of_ten[EXACT_POWER];
    for (; exponent < -EXACT_POWER; exponent += EXACT_POWER)
        value /= powers_of_ten[EXACT_POWER];
    return exponent < 0 ? value / powers_of_ten[-exponent] : value * powers_of_ten[exponent];
}

static NOINLINE double round_exactly(const Decimal *decimal)
{
    int64_t decade = decimal->exponent + (decimal->count < LEADING_DIGITS ? decimal->count : LEADING_DIGITS);
    if (decimal->leading == 0 || decade < -DECADE_LIMIT)
        return 0;
    if (decade > DECADE_LIMIT)
        return INFINITY;
    Big digits;
    int exponent = big_from_decimal(&digits, decimal);
    double value = scale_by_ten((double)decimal->leading, decimal->exponent);
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    uint64_t estimate = bits;
    while (bits < INFINITY_BITS && rounds_above(&digits, exponent, bits))
        bits++;
    while (bits <= estimate && bits > 0 && !rounds_above(&digits, exponent, bits - 1))
        bits--;
    memcpy(&value, &bits, sizeof value);
    return value;
}

INLINE const char *read_digits(const char *at, const char *end, Decimal *decimal, int fractional)
{
    for (; at < end && text_is_digit(*at); at++) {
        if (decimal->count < LEADING_DIGITS) {
            decimal->leading = decimal->leading * 10 + (uint64_t)(*at - '0');
            decimal->exponent -= fractional;
        } else {
            decimal->exponent += 1 - fractional;
        }
        decimal->count += decimal->leading != 0;
    }
    return at;
}

INLINE const char *read_sign(const char *at, const char *end, bool *negative)
{
    *negative = at < end && *at == '-';
    return at < end && (*at == '-' || *at == '+') ? at + 1 : at;
}

/* An `e` without digits is not part of the number. */
static const char *read_exponent(const char *mark, const char *end, int64_t *exponent)
{
    bool negative;
    const char *first = read_sign(mark + 1, end, &negative), *at = first;
    int64_t power = 0;
    for (; at < end && text_is_digit(*at); at++)
        power = power < EXPONENT_CAP ? power * 10 + (*at - '0') : power;
    *exponent += negative ? -power : power;
    return at > first ? at : mark;
}

const char *text_number(const char *at, const char *end, double *value)
{
    bool negative;
    const char *first = read_sign(at, end, &negative);
    Decimal decimal = {0};
    at = read_digits(first, end, &decimal, 0);
    bool point = at < end && *at == '.';
    if (point)
        at = read_digits(at + 1, end, &decimal, 1);
    if (at - first == point)
        return NULL;
    decimal.digits = (Span){first, (size_t)(at - first)};
    if (at < end && (*at == 'e' || *at == 'E'))
        at = read_exponent(at, end, &decimal.exponent);
    bool exact = decimal.leading <= UINT64_C(1) << DBL_MANT_DIG && decimal.exponent >= -EXACT_POWER &&
                 decimal.exponent <= EXACT_POWER;
    double size = exact ? scale_by_ten((double)decimal.leading, decimal.exponent) : round_exactly(&decimal);
    *value = negative ? -size : size;
    return at;
}

bool span_number(Span span, double *value)
{
    return span.length > 0 &&
           text_number(span.bytes, span.bytes + span.length, value) == span.bytes + span.length;
}
