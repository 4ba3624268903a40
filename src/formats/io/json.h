/* What must be done in C around glTF's JSON, which Lua parses. */
#ifndef CAROM_IO_JSON_H
#define CAROM_IO_JSON_H

#include "base/error.h"
#include "formats/io/text.h"

enum { JSON_DEPTH_LIMIT = 128, JSON_TOKEN_LIMIT = 1 << 23 };

/* Refuses text that is cut short, goes on after its end, has words that JSON lacks, or would cost a parser
 * too much stack or memory. Keys, values and the escapes in strings all count as tokens. */
bool json_screen(Span text, carom_error *error);

/* Decodes either alphabet of base64 into `bytes`, which has room for three quarters of the text. Blanks and
 * padding are passed over. False at any other character. */
bool base64_decode(Span text, unsigned char *bytes, size_t *length);

#endif
