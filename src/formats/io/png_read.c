#include "formats/io/png_read.h"

#include "base/error.h"
#include "base/memory.h"

#include <stdlib.h>

#define ZLIB_CONST
#include <zlib.h>

/* A chunk is its length and its type, the data, and a CRC of the type and the data. */
enum { SIGNATURE_BYTES = 8, HEADER_BYTES = 13, CHUNK_DATA = 8, CHUNK_FRAME = 12 };

/* The bits of a colour type. */
enum { HAS_PALETTE = 1, HAS_COLOUR = 2, HAS_ALPHA = 4 };

enum { FILTER_NONE, FILTER_SUB, FILTER_UP, FILTER_AVERAGE, FILTER_PAETH };

/* No zlib stream unpacks to more than this many times its size. */
enum { DEFLATE_RATIO = 1032 };

/* The pixels that one pass of a picture holds. */
typedef struct {
    size_t column, row, column_step, row_step;
} Pass;

static const Pass whole_pass = {0, 0, 1, 1};
static const Pass adam7_passes[] = {{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4},
                                    {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};

typedef struct {
    const uint8_t *type, *data;
    size_t length;
} Chunk;

typedef struct {
    Span rest; /* from the next chunk on */
    const PngHeader *header;
    z_stream stream;
    uint8_t *rows; /* room for two, each with a pixel of zeros before it */
    uint16_t *levels;
    carom_error *error;
} Decoder;

static size_t big_endian(const uint8_t *bytes)
{
    return (size_t)bytes[0] << 24 | (size_t)bytes[1] << 16 | (size_t)bytes[2] << 8 | bytes[3];
}

bool png_is(Span file)
{
    return file.length >= SIGNATURE_BYTES && memcmp(file.bytes, "\x89PNG", 4) == 0;
}

static Span after_signature(Span file)
{
    return (Span){file.bytes + SIGNATURE_BYTES, file.length - SIGNATURE_BYTES};
}

static bool damaged(carom_error *error, const char *cause)
{
    error_set(error, "the PNG picture is damaged: %s", cause);
    return false;
}

static bool take_chunk(Span *rest, Chunk *chunk, carom_error *error)
{
    const uint8_t *bytes = (const uint8_t *)rest->bytes;
    if (rest->length < CHUNK_FRAME || big_endian(bytes) > rest->length - CHUNK_FRAME)
        return damaged(error, "it is cut short");
    *chunk = (Chunk){bytes + 4, bytes + CHUNK_DATA, big_endian(bytes)};
    if (crc32(0, chunk->type, (uInt)(4 + chunk->length)) != big_endian(chunk->data + chunk->length))
        return damaged(error, "a chunk has the wrong checksum");
    *rest = (Span){rest->bytes + CHUNK_FRAME + chunk->length, rest->length - CHUNK_FRAME - chunk->length};
    return true;
}

bool png_read_header(Span file, PngHeader *header, carom_error *error)
{
    Span rest = after_signature(file);
    Chunk chunk;
    if (memcmp(file.bytes + 4, "\r\n\x1a\n", 4) != 0)
        return damaged(error, "its line ends were changed, as if it were text");
    if (!take_chunk(&rest, &chunk, error))
        return false;
    if (memcmp(chunk.type, "IHDR", 4) != 0 || chunk.length != HEADER_BYTES)
        return damaged(error, "it has no header");
    unsigned depth = chunk.data[8], colour = chunk.data[9], interlace = chunk.data[12];
    if (colour > (HAS_COLOUR | HAS_ALPHA) || chunk.data[10] != 0 || chunk.data[11] != 0 || interlace > 1)
        return damaged(error, "its header names an unknown method");
    if (colour & HAS_PALETTE)
        return error_set(error, "the PNG picture has a palette: save it as 16-bit grey");
    if (depth != 8 && depth != 16)
        return error_set(error, "the PNG picture is %u bits deep: save it as 16-bit grey", depth);
    *header = (PngHeader){big_endian(chunk.data), big_endian(chunk.data + 4),
                          (colour & HAS_COLOUR ? 3U : 1U) + (colour & HAS_ALPHA ? 1U : 0U), depth / 8,
                          interlace == 1};
    return true;
}

/* Hands the next chunk of pixel data to zlib. */
static bool feed(Decoder *decoder)
{
    Chunk chunk;
    do {
        if (!take_chunk(&decoder->rest, &chunk, decoder->error))
            return false;
        if (memcmp(chunk.type, "IEND", 4) == 0)
            return damaged(decoder->error, "it has too few pixels");
    } while (memcmp(chunk.type, "IDAT", 4) != 0 || chunk.length == 0);
    decoder->stream.next_in = chunk.data;
    decoder->stream.avail_in = (uInt)chunk.length;
    return true;
}

static bool unpack(Decoder *decoder, uint8_t *into, size_t length)
{
    z_stream *stream = &decoder->stream;
    stream->next_out = into;
    stream->avail_out = (uInt)length;
    while (stream->avail_out > 0) {
        int status = inflate(stream, Z_NO_FLUSH);
        if (status == Z_MEM_ERROR)
            return error_no_memory(decoder->error);
        if (status == Z_STREAM_END && stream->avail_out > 0)
            return damaged(decoder->error, "it has too few pixels");
        if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR)
            return damaged(decoder->error, "its pixels cannot be unpacked");
        if (status == Z_BUF_ERROR && !feed(decoder))
            return false;
    }
    return true;
}

/* Of three neighbours, the one that is nearest to `left + above - corner`. */
static int paeth(int left, int above, int corner)
{
    int from_left = abs(above - corner), from_above = abs(left - corner);
    int from_corner = abs(left + above - 2 * corner), other = from_above <= from_corner ? above : corner;
    return from_left <= from_above && from_left <= from_corner ? left : other;
}

/* Each byte was stored less a guess from its neighbours. Both rows start with their pixel of zeros. */
static void unfilter(int filter, uint8_t *row, const uint8_t *above, size_t pixel, size_t end)
{
    for (size_t i = pixel; filter == FILTER_SUB && i < end; i++)
        row[i] = (uint8_t)(row[i] + row[i - pixel]);
    for (size_t i = pixel; filter == FILTER_UP && i < end; i++)
        row[i] = (uint8_t)(row[i] + above[i]);
    for (size_t i = pixel; filter == FILTER_AVERAGE && i < end; i++)
        row[i] = (uint8_t)(row[i] + (row[i - pixel] + above[i]) / 2);
    for (size_t i = pixel; filter == FILTER_PAETH && i < end; i++)
        row[i] = (uint8_t)(row[i] + paeth(row[i - pixel], above[i], above[i - pixel]));
}

/* A single byte counts twice, which makes white 65535 at either depth. */
static uint16_t channel_level(const uint8_t *pixel, size_t channel, size_t bytes)
{
    return (uint16_t)(pixel[channel * bytes] << 8 | pixel[channel * bytes + bytes - 1]);
}

static bool store_row(Decoder *decoder, const uint8_t *pixel, Pass pass, size_t row)
{
    size_t channels = decoder->header->channels, bytes = decoder->header->channel_bytes;
    size_t width = decoder->header->width;
    for (size_t column = pass.column; column < width; column += pass.column_step, pixel += channels * bytes) {
        uint16_t level = channel_level(pixel, 0, bytes);
        if (channels >= 3 &&
            (channel_level(pixel, 1, bytes) != level || channel_level(pixel, 2, bytes) != level))
            return error_set(decoder->error, "the pixel in column %zu, row %zu is not grey", column + 1,
                             row + 1);
        if (channels % 2 == 0 && channel_level(pixel, channels - 1, bytes) != UINT16_MAX)
            return error_set(decoder->error, "the pixel in column %zu, row %zu is not opaque", column + 1,
                             row + 1);
        decoder->levels[row * width + column] = level;
    }
    return true;
}

static bool read_pass(Decoder *decoder, Pass pass)
{
    const PngHeader *header = decoder->header;
    if (pass.column >= header->width)
        return true;
    size_t pixel = header->channels * header->channel_bytes;
    size_t length = ((header->width - pass.column - 1) / pass.column_step + 1) * pixel, end = pixel + length;
    uint8_t *current = decoder->rows, *above = current + end;
    memset(decoder->rows, 0, 2 * end);
    for (size_t row = pass.row; row < header->height; row += pass.row_step) {
        uint8_t filter = FILTER_NONE, *spare = above;
        if (!unpack(decoder, &filter, 1) || !unpack(decoder, current + pixel, length))
            return false;
        if (filter > FILTER_PAETH)
            return damaged(decoder->error, "a row has an unknown filter");
        unfilter(filter, current, above, pixel, end);
        if (!store_row(decoder, current + pixel, pass, row))
            return false;
        above = current;
        current = spare;
    }
    return true;
}

static bool read_passes(Decoder *decoder)
{
    if (!decoder->header->interlaced)
        return read_pass(decoder, whole_pass);
    for (size_t i = 0; i < COUNT_OF(adam7_passes); i++)
        if (!read_pass(decoder, adam7_passes[i]))
            return false;
    return true;
}

bool png_read_greys(Span file, const PngHeader *header, uint16_t **levels, carom_error *error)
{
    size_t pixel = header->channels * header->channel_bytes, count = header->width * header->height;
    if (count * pixel / DEFLATE_RATIO > file.length)
        return damaged(error, "it has too few pixels");
    *levels = memory_allocate(count, sizeof **levels);
    Decoder decoder = {.rest = after_signature(file),
                       .header = header,
                       .rows = memory_allocate(2 * (header->width + 1), pixel),
                       .levels = *levels,
                       .error = error};
    bool ready = *levels && decoder.rows && inflateInit(&decoder.stream) == Z_OK;
    bool read = ready ? read_passes(&decoder) : error_no_memory(error);
    if (ready)
        inflateEnd(&decoder.stream);
    memory_free(decoder.rows);
    return read;
}
