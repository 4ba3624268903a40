#include "formats/io/png.h"

#include "base/memory.h"

#include <zlib.h>

#define SIGNATURE "\x89PNG\r\n\x1a\n"

enum { SIGNATURE_BYTES = 8, HEADER_BYTES = 13, BIT_DEPTH = 8, COLOUR_TYPE_RGB = 2, FILTER_UP = 2 };

/* A chunk is its length and its type, the data, and a CRC of the type and the data. */
enum { CHUNK_DATA = 8, CHUNK_FRAME = 12 };

static void put_big_endian(uint8_t *into, size_t value)
{
    for (int i = 0; i < 4; i++)
        into[i] = (uint8_t)(value >> (24 - 8 * i));
}

/* Where the data of the next chunk goes. */
static uint8_t *chunk_data(const OwnedBytes *file)
{
    return file->bytes + file->length + CHUNK_DATA;
}

/* Writes the frame around data that is already in place. */
static void close_chunk(OwnedBytes *file, const char type[4], size_t length)
{
    uint8_t *chunk = file->bytes + file->length;
    put_big_endian(chunk, length);
    memcpy(chunk + 4, type, 4);
    put_big_endian(chunk + CHUNK_DATA + length, crc32(0, chunk + 4, (uInt)(4 + length)));
    file->length += CHUNK_FRAME + length;
}

static void put_header(OwnedBytes *file, size_t width, size_t height)
{
    uint8_t header[HEADER_BYTES] = {[8] = BIT_DEPTH, [9] = COLOUR_TYPE_RGB};
    put_big_endian(header, width);
    put_big_endian(header + 4, height);
    memcpy(file->bytes, SIGNATURE, SIGNATURE_BYTES);
    file->length = SIGNATURE_BYTES;
    memcpy(chunk_data(file), header, sizeof header);
    close_chunk(file, "IHDR", sizeof header);
}

/* PNG's Up filter stores each byte less the one above it, which turns even shading into runs. */
static void filter_rows(uint8_t *into, const uint8_t *pixels, size_t stride, size_t height)
{
    for (size_t row = 0; row < height; row++) {
        *into++ = FILTER_UP;
        for (size_t at = row * stride; at < (row + 1) * stride; at++)
            *into++ = (uint8_t)(pixels[at] - (row == 0 ? 0 : pixels[at - stride]));
    }
}

bool png_encode(const uint8_t *pixels, size_t width, size_t height, OwnedBytes *file)
{
    size_t stride = width * PNG_CHANNELS;
    uLong filtered = (uLong)((stride + 1) * height), packed = compressBound(filtered);
    uint8_t *rows = memory_allocate(filtered, 1);
    *file = (OwnedBytes){memory_allocate(SIGNATURE_BYTES + 3 * CHUNK_FRAME + HEADER_BYTES + packed, 1), 0};
    bool encoded = rows && file->bytes;
    if (encoded) {
        put_header(file, width, height);
        filter_rows(rows, pixels, stride, height);
        encoded = compress2(chunk_data(file), &packed, rows, filtered, Z_BEST_COMPRESSION) == Z_OK;
    }
    if (encoded) {
        close_chunk(file, "IDAT", packed);
        close_chunk(file, "IEND", 0);
    }
    memory_free(rows);
    return encoded;
}
