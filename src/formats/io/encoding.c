/* No library call does this alike on every platform: MinGW has no iconv, and iconv neither tells encodings
 * apart nor reads a file that mixes UTF-8 with Windows-1252, as maps that passed through two editors do. */
#include "formats/io/encoding.h"

#include "base/memory.h"

enum { REPLACEMENT_CHARACTER = 0xFFFD, DOS_END_OF_FILE = 0x1A };

typedef enum { UTF8, UTF16_LITTLE, UTF16_BIG } Encoding;

typedef struct {
    const uint8_t *at, *end;
    Encoding encoding;
} Source;

static Source source_open(Span file)
{
    const uint8_t *at = (const uint8_t *)file.bytes, *end = at + file.length;
    if (file.length >= 2 && ((at[0] == 0xFF && at[1] == 0xFE) || (at[0] == 0xFE && at[1] == 0xFF)))
        return (Source){at + 2, end, at[0] == 0xFF ? UTF16_LITTLE : UTF16_BIG};
    /* Every format starts with ASCII, so in UTF-16 without a mark every second byte is zero. */
    if (file.length >= 4 && !at[0] != !at[1] && !at[0] == !at[2] && !at[1] == !at[3])
        return (Source){at, end, at[0] ? UTF16_LITTLE : UTF16_BIG};
    while (end - at >= 3 && memcmp(at, "\xEF\xBB\xBF", 3) == 0)
        at += 3;
    while (end > at && (end[-1] == DOS_END_OF_FILE || end[-1] == 0))
        end--;
    return (Source){at, end, UTF8};
}

/* The length of the well-formed sequence of two to four bytes at `at`, or 0. */
static int utf8_sequence(const uint8_t *at, const uint8_t *end, uint32_t *code)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    int length = at[0] >= 0xF0 ? 4 : at[0] >= 0xE0 ? 3 : 2;
    if (at[0] < 0xC0 || at[0] > 0xF4 || end - at < length)
        return 0;
    *code = at[0] & (0x7FU >> length);
    for (int i = 1; i < length; i++) {
        if ((at[i] & 0xC0) != 0x80)
            return 0;
        *code = *code << 6 | (at[i] & 0x3FU);
    }
    return *code >= least[length] && *code <= 0x10FFFF && *code >> 11 != 0xD800 >> 11 ? length : 0;
}

/* A byte that starts no UTF-8 sequence is Windows-1252, which differs from Latin-1 only from 0x80 to 0x9F. */
static uint32_t next_utf8(Source *source)
{
    static const uint16_t windows[32] = {0x20AC, 0x0081, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021,
                                         0x02C6, 0x2030, 0x0160, 0x2039, 0x0152, 0x008D, 0x017D, 0x008F,
                                         0x0090, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022, 0x2013, 0x2014,
                                         0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0x009D, 0x017E, 0x0178};
    uint32_t code = 0;
    int length = utf8_sequence(source->at, source->end, &code);
    if (length > 0) {
        source->at += length;
        return code;
    }
    code = *source->at++;
    return code >= 0x80 && code < 0xA0 ? windows[code - 0x80] : code;
}

/* The next code unit: a byte of UTF-8, or two of UTF-16. */
static uint32_t peek_unit(const Source *source)
{
    const uint8_t *at = source->at;
    if (source->end - at < (source->encoding == UTF8 ? 1 : 2))
        return REPLACEMENT_CHARACTER;
    if (source->encoding == UTF8)
        return at[0];
    return source->encoding == UTF16_LITTLE ? at[0] | (uint32_t)at[1] << 8 : at[1] | (uint32_t)at[0] << 8;
}

/* Joins a surrogate pair. Half of a pair alone becomes the replacement character. */
static uint32_t next_utf16(Source *source)
{
    uint32_t first = peek_unit(source);
    source->at += source->end - source->at < 2 ? 1 : 2;
    if (first >> 11 != 0xD800 >> 11)
        return first;
    uint32_t second = peek_unit(source);
    if (first >= 0xDC00 || second >> 10 != 0xDC00 >> 10)
        return REPLACEMENT_CHARACTER;
    source->at += 2;
    return 0x10000 + ((first & 0x3FF) << 10 | (second & 0x3FF));
}

/* Gives the number of bytes, and writes them unless `out` is NULL. */
static size_t put_utf8(uint32_t code, char *out)
{
    static const uint8_t lead[] = {0, 0, 0xC0, 0xE0, 0xF0};
    size_t length = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    if (out) {
        for (size_t i = length - 1; i > 0; i--, code >>= 6)
            out[i] = (char)(0x80 | (code & 0x3F));
        out[0] = (char)(lead[length] | code);
    }
    return length;
}

/* Gives the length of the text as UTF-8, and writes it unless `out` is NULL. */
static size_t convert(Source source, char *out)
{
    size_t length = 0;
    while (source.at < source.end) {
        uint32_t code = source.encoding == UTF8 ? next_utf8(&source) : next_utf16(&source);
        if (code == '\r' && peek_unit(&source) != '\n')
            code = '\n';
        length += put_utf8(code, out ? out + length : NULL);
    }
    return length;
}

static bool has_lone_return(const uint8_t *at, const uint8_t *end)
{
    for (; at < end && (at = memchr(at, '\r', (size_t)(end - at))); at++) {
        if (at + 1 == end || at[1] != '\n')
            return true;
    }
    return false;
}

/* ASCII is passed over eight bytes at a time. */
static bool is_utf8(const uint8_t *at, const uint8_t *end)
{
    while (at < end) {
        uint64_t word;
        uint32_t code;
        int length = 1;
        if (end - at >= 8 && (memcpy(&word, at, 8), (word & 0x8080808080808080U) == 0))
            length = 8;
        else if (*at >= 0x80)
            length = utf8_sequence(at, end, &code);
        if (length == 0)
            return false;
        at += length;
    }
    return true;
}

bool text_decode(Span file, Text *text)
{
    Source source = source_open(file);
    *text = (Text){{(const char *)source.at, (size_t)(source.end - source.at)}, NULL};
    if (source.encoding == UTF8 && is_utf8(source.at, source.end) && !has_lone_return(source.at, source.end))
        return true;
    text->owned = memory_allocate(convert(source, NULL), 1);
    if (!text->owned)
        return false;
    text->span = (Span){text->owned, convert(source, text->owned)};
    return true;
}

void text_free(Text *text)
{
    memory_free(text->owned);
    text->owned = NULL;
}
