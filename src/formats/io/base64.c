#include "formats/io/base64.h"

#include "base/memory.h"

/* -1 for a character of neither alphabet. */
static int base64_digit(char c)
{
    if (c >= 'A' && c <= 'Z')
        return c - 'A';
    if (c >= 'a' && c <= 'z')
        return c - 'a' + 26;
    if (text_is_digit(c))
        return c - '0' + 52;
    return c == '+' || c == '-' ? 62 : c == '/' || c == '_' ? 63 : -1;
}

bool base64_decode(Span text, OwnedBytes *decoded, carom_error *error)
{
    *decoded = (OwnedBytes){memory_allocate(text.length / 4 + 1, 3), 0};
    if (!decoded->bytes)
        return error_no_memory(error);
    uint32_t bits = 0;
    int held = 0;
    for (size_t i = 0; i < text.length; i++) {
        char c = text.bytes[i];
        int digit = base64_digit(c);
        if (digit < 0 && (c == '=' || c == '\n' || text_is_blank(c)))
            continue;
        if (digit < 0)
            return error_set(error, "it is not valid base64");
        bits = (bits & 0xff) << 6 | (uint32_t)digit;
        held += 6;
        if (held >= 8) {
            held -= 8;
            decoded->bytes[decoded->length++] = (unsigned char)(bits >> held);
        }
    }
    return true;
}
