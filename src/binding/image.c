/* Hands pictures to the PNG writer. */
#include "binding/map.h"
#include "formats/io/png.h"

static size_t check_side(lua_State *L, int index)
{
    lua_Integer side = luaL_checkinteger(L, index);
    luaL_argcheck(L, side >= 1 && side <= PNG_SIDE_LIMIT, index, "out of range");
    return (size_t)side;
}

/* (width, height, pixels: red, green and blue bytes, from the top left) -> the file's bytes */
static int encode_png(lua_State *L)
{
    size_t width = check_side(L, 1), height = check_side(L, 2);
    Span pixels = binding_span(L, 3);
    luaL_argcheck(L, pixels.length == width * height * PNG_CHANNELS, 3, "not three bytes a pixel");
    OwnedBytes *file = binding_hold_bytes(L);
    binding_need(L, png_encode((const uint8_t *)pixels.bytes, width, height, file));
    return binding_push_held_bytes(L, true, NULL);
}

const luaL_Reg image_functions[] = {{"encode_png", encode_png}, {NULL, NULL}};
