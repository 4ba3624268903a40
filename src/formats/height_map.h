/* Height maps: grey PNG pictures, and raw files of 16-bit levels. */
#ifndef CAROM_FORMATS_HEIGHT_MAP_H
#define CAROM_FORMATS_HEIGHT_MAP_H

#include "formats/io/text.h"

/* The caller frees `levels` with memory_free, also after a failure. */
typedef struct {
    uint16_t *levels; /* row by row, in the file's order */
    size_t columns, rows;
} HeightMap;

/* A raw file does not say these. Without columns it must be square. */
typedef struct {
    size_t columns;
    bool big_endian;
} RawLayout;

/* Reads a PNG file, or failing that a raw one, of a size that a height field can have. */
bool height_map_read(Span file, RawLayout layout, HeightMap *map, carom_error *error);

#endif
