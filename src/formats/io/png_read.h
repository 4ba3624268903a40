/* Reads PNG pictures that are grey and opaque: 8 or 16 bits deep, with or without colour and alpha channels,
 * interlaced or not. Gamma is ignored, since the levels are data. */
#ifndef CAROM_IO_PNG_READ_H
#define CAROM_IO_PNG_READ_H

#include "formats/io/text.h"

typedef struct {
    size_t width, height;
    size_t channels, channel_bytes;
    bool interlaced;
} PngHeader;

/* Whether the file starts as a PNG file does. */
bool png_is(Span file);

bool png_read_header(Span file, PngHeader *header, carom_error *error);

/* Gives each pixel as a level from 0 to 65535, row by row from the top left. The caller limits the size
 * beforehand, and frees the levels with memory_free, also after a failure. */
bool png_read_greys(Span file, const PngHeader *header, uint16_t **levels, carom_error *error);

#endif
