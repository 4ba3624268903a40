/* Pictures as PNG files: 8-bit RGB, in one zlib stream. */
#include "binding/binding.h"

#include <zlib.h>

enum { CHANNELS = 3, SIDE_LIMIT = 16384, HEADER_BYTES = 13, COLOUR_TYPE_RGB = 2, FILTER_UP = 2 };

static void put_big_endian(uint8_t *into, size_t value)
{
    for (int i = 0; i < 4; i++)
        into[i] = (uint8_t)(value >> (24 - 8 * i));
}

static void push_big_endian(lua_State *L, size_t value)
{
    uint8_t bytes[4];
    put_big_endian(bytes, value);
    lua_pushlstring(L, (const char *)bytes, sizeof bytes);
}

static void push_chunk(lua_State *L, const char *type, const uint8_t *data, size_t length)
{
    push_big_endian(L, length);
    lua_pushstring(L, type);
    lua_pushlstring(L, (const char *)data, length);
    push_big_endian(L, crc32(crc32(0, (const Bytef *)type, 4), data, (uInt)length));
    lua_concat(L, 4);
}

/* Each byte less the one above it, which turns flat faces and gentle shading into runs. */
static void filter_rows(uint8_t *into, const uint8_t *pixels, size_t stride, size_t height)
{
    for (size_t row = 0; row < height; row++) {
        *into++ = FILTER_UP;
        for (size_t at = row * stride; at < (row + 1) * stride; at++)
            *into++ = (uint8_t)(pixels[at] - (row == 0 ? 0 : pixels[at - stride]));
    }
}

static size_t check_side(lua_State *L, int index)
{
    lua_Integer side = luaL_checkinteger(L, index);
    luaL_argcheck(L, side >= 1 && side <= SIDE_LIMIT, index, "out of range");
    return (size_t)side;
}

static const HandleType work_handle = {"PNG rows", memory_free};

/* (width, height, pixels: red, green and blue bytes, from the top left) -> the file's bytes */
static int encode_png(lua_State *L)
{
    size_t width = check_side(L, 1), height = check_side(L, 2), length;
    const uint8_t *pixels = (const uint8_t *)luaL_checklstring(L, 3, &length);
    luaL_argcheck(L, length == width * height * CHANNELS, 3, "not three bytes a pixel");

    uLong filtered = (uLong)(length + height), packed = compressBound(filtered);
    uint8_t *work = handle_push_zeroed(L, &work_handle, filtered + packed);
    Handle *owner = lua_touserdata(L, -1);
    filter_rows(work, pixels, width * CHANNELS, height);
    binding_need(L, compress2(work + filtered, &packed, work, filtered, Z_BEST_COMPRESSION) == Z_OK);

    uint8_t header[HEADER_BYTES] = {[8] = 8, [9] = COLOUR_TYPE_RGB};
    put_big_endian(header, width);
    put_big_endian(header + 4, height);
    lua_pushliteral(L, "\x89PNG\r\n\x1a\n");
    push_chunk(L, "IHDR", header, sizeof header);
    push_chunk(L, "IDAT", work + filtered, packed);
    push_chunk(L, "IEND", header, 0);
    lua_concat(L, 4);
    handle_close(owner);
    return 1;
}

const luaL_Reg image_functions[] = {{"encode_png", encode_png}, {NULL, NULL}};
