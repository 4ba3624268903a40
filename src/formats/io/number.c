/* strtod does the rounding. It cannot be given the file's text, which has no closing NUL and whose decimal
 * point is not the locale's, so it gets a copy with the point moved into the exponent: 1.25 as 125e-2.
 *
 * Short numbers, which are nearly all in real files, skip the call by Clinger's fast path: when the digits
 * and the power of ten are both exact doubles, one multiplication or division rounds correctly. */
#include "formats/io/number.h"

#include <float.h>
#include <stdlib.h>

enum {
    INTEGER_DIGITS = 19,   /* as many as always fit 64 bits */
    EXACT_POWER = 22,      /* the last power of ten that a double holds */
    DECISIVE_DIGITS = 768, /* no midpoint of two doubles has more, so later digits only break a tie */
    POWER_LIMIT = 9999     /* past it, any number of the decisive digits is infinite or zero */
};

/* An exponent stops growing here. No file has enough digits to bring it back into range. */
#define EXPONENT_CAP INT64_C(1000000000000)

static const double powers_of_ten[EXACT_POWER + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                      1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                      1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

/* Writes such as "e-0012" and a NUL. snprintf is too slow to call for every vertex. */
static void write_exponent(char *out, int64_t exponent)
{
    int64_t power = llabs(exponent) < POWER_LIMIT ? llabs(exponent) : POWER_LIMIT;
    *out++ = 'e';
    *out++ = exponent < 0 ? '-' : '+';
    for (int unit = 1000; unit > 0; unit /= 10)
        *out++ = (char)('0' + power / unit % 10);
    *out = 0;
}

/* The digits, read as an integer with any point left out, times ten to `exponent`. */
static NOINLINE double round_with_strtod(const char *at, const char *end, int64_t exponent)
{
    char copy[DECISIVE_DIGITS + sizeof "1e-9999"];
    size_t count = 0;
    bool dropped_nonzero = false;
    for (; at < end; at++) {
        if (*at == '.' || (*at == '0' && count == 0))
            continue;
        if (count < DECISIVE_DIGITS) {
            copy[count++] = *at;
        } else {
            dropped_nonzero |= *at != '0';
            exponent++;
        }
    }
    /* One more digit stands for all that were dropped. */
    copy[count++] = dropped_nonzero ? '1' : '0';
    write_exponent(copy + count, exponent - 1);
    return strtod(copy, NULL);
}

/* `integer` wraps around once it has more than INTEGER_DIGITS, and is then not used. */
INLINE const char *read_digits(const char *at, const char *end, uint64_t *integer)
{
    for (; at < end && text_is_digit(*at); at++)
        *integer = *integer * 10 + (uint64_t)(*at - '0');
    return at;
}

INLINE const char *read_sign(const char *at, const char *end, bool *negative)
{
    *negative = at < end && *at == '-';
    return at < end && (*at == '-' || *at == '+') ? at + 1 : at;
}

/* Adds the power after `mark`, an `e`, to the exponent. An `e` without digits is not part of the number. */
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
    uint64_t integer = 0;
    const char *first = read_sign(at, end, &negative), *point = read_digits(first, end, &integer);
    bool has_point = point < end && *point == '.';
    const char *digits_end = has_point ? read_digits(point + 1, end, &integer) : point;
    int64_t digit_count = digits_end - first - has_point;
    if (digit_count == 0)
        return NULL;

    int64_t exponent = (point - first) - digit_count;
    bool has_exponent = digits_end < end && (*digits_end == 'e' || *digits_end == 'E');
    at = has_exponent ? read_exponent(digits_end, end, &exponent) : digits_end;

    double size;
    if (digit_count > INTEGER_DIGITS || integer > UINT64_C(1) << DBL_MANT_DIG ||
        llabs(exponent) > EXACT_POWER)
        size = round_with_strtod(first, digits_end, exponent);
    else if (exponent < 0)
        size = (double)integer / powers_of_ten[-exponent];
    else
        size = (double)integer * powers_of_ten[exponent];
    *value = negative ? -size : size;
    return at;
}

bool span_number(Span span, double *value)
{
    return span.length > 0 &&
           text_number(span.bytes, span.bytes + span.length, value) == span.bytes + span.length;
}
