/* Writes pictures as PNG files: 8-bit RGB, in one zlib stream. */
#ifndef CAROM_IO_PNG_H
#define CAROM_IO_PNG_H

#include "formats/io/text.h"

enum { PNG_CHANNELS = 3, PNG_SIDE_LIMIT = 16384 };

/* `pixels` holds red, green and blue bytes, row by row from the top left. False when memory runs out. */
bool png_encode(const uint8_t *pixels, size_t width, size_t height, OwnedBytes *file);

#endif
