/* Text as people save it, and the numbers in it. Nothing here depends on the locale. */
#ifndef CAROM_IO_TEXT_H
#define CAROM_IO_TEXT_H

#include "base/base.h"

/* Bytes that need not end in NUL. */
typedef struct {
    const char *bytes;
    size_t length;
} Span;

#define SPAN(literal) ((Span){"" literal, sizeof(literal) - 1})

/* UTF-8 without a byte-order mark. Lines end in LF or CRLF: a CR is never alone, and counts as a blank. */
typedef struct {
    Span span;
    char *owned; /* NULL where the file needed no change, and `span` points into it */
} Text;

/* Takes UTF-8 and UTF-16 of either byte order, with or without a mark. A byte that is not UTF-8 is read as
 * Latin-1, with the additions of Windows-1252. False when memory runs out. */
bool text_decode(Span file, Text *text);
void text_free(Text *text);

/* Reads the decimal number that starts at `at`, such as 7, -.5 or +6.4E+01, to the nearest double. Gives the
 * place after it, or NULL if there is none. "nan" and "inf" are none; too large a number reads as infinity.
 */
const char *text_number(const char *at, const char *end, double *value);

/* Whether the whole span is one number. */
bool span_number(Span span, double *value);

Span span_of(const char *string);
bool span_equal(Span a, Span b);

/* These ignore the case of ASCII letters in the span. The other string must be in lower case. */
bool span_is(Span span, const char *word);
bool span_starts(Span span, const char *prefix);

/* How much of a span a message should show, for "%.*s": a few dozen bytes, cut between characters. */
int span_shown(Span span);

/* Space, tab, CR, vertical tab and form feed; not LF. */
INLINE bool text_is_blank(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r' && c != '\n');
}

INLINE bool text_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

INLINE const char *text_skip_blanks(const char *at, const char *end)
{
    while (at < end && text_is_blank(*at))
        at++;
    return at;
}

#endif
