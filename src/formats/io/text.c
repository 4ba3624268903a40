#include "formats/io/text.h"

enum { SHOWN_BYTES = 48 };

Span span_of(const char *string)
{
    return (Span){string, strlen(string)};
}

bool span_equal(Span a, Span b)
{
    return a.length == b.length && (a.length == 0 || memcmp(a.bytes, b.bytes, a.length) == 0);
}

bool span_starts(Span span, const char *prefix)
{
    for (size_t i = 0; prefix[i]; i++) {
        int c = i < span.length ? (unsigned char)span.bytes[i] : 0;
        if ((c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c) != (unsigned char)prefix[i])
            return false;
    }
    return true;
}

bool span_is(Span span, const char *word)
{
    return span_starts(span, word) && span.length == strlen(word);
}

int span_shown(Span span)
{
    if (span.length <= SHOWN_BYTES)
        return (int)span.length;
    int length = SHOWN_BYTES;
    while (length > 0 && ((unsigned char)span.bytes[length] & 0xC0) == 0x80)
        length--;
    return length;
}
