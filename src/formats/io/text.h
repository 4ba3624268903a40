/* Spans of text, and the classes of its characters. Nothing here depends on the locale. */
#ifndef CAROM_IO_TEXT_H
#define CAROM_IO_TEXT_H

#include "base/base.h"

/* Bytes that need not end in NUL. */
typedef struct {
    const char *bytes;
    size_t length;
} Span;

/* Bytes that a call allocated. Its caller frees them with memory_free, also after a failure. */
typedef struct {
    unsigned char *bytes;
    size_t length;
} OwnedBytes;

#define SPAN(literal) ((Span){"" literal, sizeof(literal) - 1})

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
