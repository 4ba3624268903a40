/* The table of the formats that are read in C, and telling them apart by a file's content. glTF is not among
 * them: it is read from Lua. */
#ifndef CAROM_LOAD_H
#define CAROM_LOAD_H

#include "formats/builder.h"

typedef struct {
    const char *name;          /* what the `format` option calls it */
    const char *title;         /* what messages call it */
    bool is_text;              /* its two functions then get the file decoded to UTF-8 */
    bool (*detect)(Span file); /* whether the file starts as this format does */
    Reader *read;              /* must also refuse a file that `detect` would not take */
    const char
        *variants; /* other values that it gives `map.format`, with spaces between; the option takes them */
} Format;

/* The formats by number, from 0. NULL after the last. */
const Format *load_format_at(size_t number);

/* NULL for an unknown name. */
const Format *load_format_named(const char *name);

/* Reads the file as `format`, or, if that is NULL, as the first format that detects it. */
bool load_file(MapBuilder *builder, Span file, const Format *format);

#endif
