#include "formats/height_map.h"

#include "base/error.h"
#include "broadphase/heightfield.h"
#include "formats/io/png_read.h"

static bool set_size(HeightMap *map, size_t columns, size_t rows, carom_error *error)
{
    if (columns < 2 || rows < 2)
        return error_set(error, "it has %zu by %zu samples, and needs at least 2 by 2", columns, rows);
    if (columns > FIELD_SIDE_LIMIT || rows > FIELD_SIDE_LIMIT || columns * rows > FIELD_SAMPLE_LIMIT)
        return error_set(error, "it has %zu by %zu samples, past the limit of %d a side and %d in all",
                         columns, rows, FIELD_SIDE_LIMIT, FIELD_SAMPLE_LIMIT);
    map->columns = columns;
    map->rows = rows;
    return true;
}

static bool read_png(Span file, RawLayout layout, HeightMap *map, carom_error *error)
{
    PngHeader header;
    if (!png_read_header(file, &header, error) || !set_size(map, header.width, header.height, error))
        return false;
    if (layout.columns && layout.columns != map->columns)
        return error_set(error, "the picture has %zu columns, not %zu", map->columns, layout.columns);
    return png_read_greys(file, &header, &map->levels, error);
}

/* Other pictures can happen to have the size of a raw file, and would then be read as noise. */
static const char *picture_format(Span file)
{
    static const struct {
        const char *name, *start;
        size_t length;
    } formats[] = {{"TIFF", "II*\0\x08\0\0\0", 8},
                   {"TIFF", "MM\0*\0\0\0\x08", 8},
                   {"JPEG", "\xff\xd8\xff\xe0\0\x10JFIF", 10},
                   {"OpenEXR", "\x76\x2f\x31\x01\x02", 5}};
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (file.length >= formats[i].length && memcmp(file.bytes, formats[i].start, formats[i].length) == 0)
            return formats[i].name;
    return NULL;
}

static bool read_raw(Span file, RawLayout layout, HeightMap *map, carom_error *error)
{
    size_t count = file.length / 2, columns = layout.columns ? layout.columns : (size_t)sqrt((double)count);
    if (picture_format(file))
        return error_set(error, "it is a %s picture: save it as a grey PNG", picture_format(file));
    if (file.length == 0)
        return error_set(error, "the file is empty");
    if (file.length % 2)
        return error_set(error, "it is not a PNG picture, and %zu bytes are not whole 16-bit samples",
                         file.length);
    if (!layout.columns && columns * columns != count)
        return error_set(
            error, "it is not a PNG picture, and %zu 16-bit samples make no square: give columns", count);
    if (count % columns)
        return error_set(error, "%zu 16-bit samples are not whole rows of %zu", count, columns);
    if (!set_size(map, columns, count / columns, error))
        return false;
    map->levels = memory_allocate(count, sizeof *map->levels);
    if (!map->levels)
        return error_no_memory(error);
    const uint8_t *bytes = (const uint8_t *)file.bytes;
    for (size_t i = 0; i < count; i++)
        map->levels[i] =
            (uint16_t)(bytes[2 * i + layout.big_endian] | bytes[2 * i + !layout.big_endian] << 8);
    return true;
}

bool height_map_read(Span file, RawLayout layout, HeightMap *map, carom_error *error)
{
    return png_is(file) ? read_png(file, layout, map, error) : read_raw(file, layout, map, error);
}
