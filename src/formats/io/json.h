/* A guard in front of dkjson, the Lua library that parses glTF's JSON. dkjson has no limits: it recurses as
 * deep as the text nests, and builds every value before it returns. It also takes comments, in which a quote
 * would hide brackets from any count. So one pass, which builds nothing, goes first. */
#ifndef CAROM_IO_JSON_H
#define CAROM_IO_JSON_H

#include "base/error.h"
#include "formats/io/text.h"

enum { JSON_DEPTH_LIMIT = 128, JSON_TOKEN_LIMIT = 1 << 23 };

/* Refuses text that is past a limit, is cut short, goes on after its end, or has a word that JSON lacks.
 * Keys, values and the escapes in strings all count as tokens. The grammar is left to the parser. */
bool json_guard(Span text, carom_error *error);

#endif
