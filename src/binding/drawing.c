/* Hands what a finished map builder holds for drawing to lua/carom/drawing.lua. */
#include "formats/draw/drawing.h"
#include "binding/map.h"
#include "formats/builder_state.h"

static const Drawing *check_drawing(lua_State *L)
{
    const MapBuilder *builder = handle_check(L, 1, &builder_handle);
    luaL_argcheck(L, builder->drawing && builder->drawing->scale > 0, 1, "the map has no finished drawing");
    return builder->drawing;
}

static void set_integer(lua_State *L, const char *name, uint32_t value)
{
    lua_pushinteger(L, value);
    lua_setfield(L, -2, name);
}

static void set_span(lua_State *L, const char *name, Span span)
{
    lua_pushlstring(L, span.bytes, span.length);
    lua_setfield(L, -2, name);
}

static void push_batch(lua_State *L, const MapBuilder *builder, uint32_t number)
{
    const DrawBatch *batch = &builder->drawing->batches.items[number];
    lua_createtable(L, 0, 8);
    set_integer(L, "number", number);
    set_integer(L, "model", batch->model);
    set_span(L, "surface", strings_at(&builder->drawing->surfaces.strings, batch->surface));
    if (batch->part != 0 && batch->part < strings_count(&builder->parts.strings))
        set_span(L, "part", strings_at(&builder->parts.strings, batch->part));
    if (batch->kind != DRAW_PLAIN)
        set_span(L, "kind", batch->kind == DRAW_SKY ? SPAN("sky") : SPAN("liquid"));
    if (batch->texture_size[0] > 0 && batch->texture_size[1] > 0) {
        set_integer(L, "width", batch->texture_size[0]);
        set_integer(L, "height", batch->texture_size[1]);
    }
}

/* (finished builder) -> the batches that have triangles. Call it before builder_take frees the parts' names.
 */
static int l_drawing_batches(lua_State *L)
{
    const Drawing *drawing = check_drawing(L);
    int count = 0;
    lua_newtable(L);
    for (uint32_t i = 0; i < drawing->batches.count; i++) {
        if (drawing->batches.items[i].corners.count > 0) {
            push_batch(L, handle_check(L, 1, &builder_handle), i);
            lua_rawseti(L, -2, ++count);
        }
    }
    return 1;
}

static void destroy_names(void *names)
{
    names_free(names);
    memory_free(names);
}

/* Pushes the indices of the batches that argument 2 lists. `used` numbers their vertices afresh. Gives
 * whether any batch has colours. */
static bool push_indices(lua_State *L, const Drawing *drawing, Names *used)
{
    bool has_colors = false;
    int count = 0;
    lua_newtable(L);
    for (int i = 1; i <= (int)lua_rawlen(L, 2); i++) {
        lua_rawgeti(L, 2, i);
        uint32_t number = binding_unsigned(L, -1);
        lua_pop(L, 1);
        luaL_argcheck(L, number < drawing->batches.count, 2, "no such batch");
        const DrawBatch *batch = &drawing->batches.items[number];
        has_colors |= batch->has_colors;
        for (size_t corner = 0; corner < batch->corners.count; corner++) {
            uint32_t index;
            Span key = {(const char *)&batch->corners.items[corner], sizeof(uint32_t)};
            binding_need(L, names_add(used, key, &index));
            lua_pushinteger(L, index + 1);
            lua_rawseti(L, -2, ++count);
        }
    }
    return has_colors;
}

/* Sets one vertex's numbers in the flat array at the stack index `array`. */
static void set_numbers(lua_State *L, int array, int vertex, const double *numbers, int count)
{
    for (int i = 0; i < count; i++) {
        lua_pushnumber(L, numbers[i]);
        lua_rawseti(L, array, vertex * count + i + 1);
    }
}

static int push_array(lua_State *L, bool wanted, int length)
{
    if (wanted)
        lua_createtable(L, length, 0);
    else
        lua_pushnil(L);
    return lua_gettop(L);
}

/* (finished builder, batch numbers, texture width, height)
 * -> indices, positions, normals, uvs, lightmap uvs or nil, colours or nil */
static int l_drawing_mesh(lua_State *L)
{
    static const HandleType names_handle = {"vertex numbers", destroy_names};
    const Drawing *drawing = check_drawing(L);
    const Lightmap *lightmap = &drawing->lightmap;
    luaL_checktype(L, 2, LUA_TTABLE);
    double width = luaL_checknumber(L, 3), height = luaL_checknumber(L, 4);
    Names *used = handle_push_zeroed(L, &names_handle, sizeof *used);
    Handle *handle = lua_touserdata(L, -1);
    bool has_colors = push_indices(L, drawing, used), is_lit = lightmap->height > 0;
    int count = (int)strings_count(&used->strings);
    int positions = push_array(L, true, 3 * count), normals = push_array(L, true, 3 * count);
    int uvs = push_array(L, true, 2 * count), luxels = push_array(L, is_lit, 2 * count);
    int colors = push_array(L, has_colors, 4 * count);
    for (int i = 0; i < count; i++) {
        uint32_t number;
        memcpy(&number, strings_at(&used->strings, (size_t)i).bytes, sizeof number);
        DrawVertex v = drawing_vertex(drawing, number);
        double uv[] = {v.in_texels ? v.uv[0] / width : v.uv[0], v.in_texels ? v.uv[1] / height : v.uv[1]};
        set_numbers(L, positions, i, (double[]){v.position.x, v.position.y, v.position.z}, 3);
        set_numbers(L, normals, i, (double[]){v.normal.x, v.normal.y, v.normal.z}, 3);
        set_numbers(L, uvs, i, uv, 2);
        if (is_lit) {
            double luxel[] = {(double)v.luxel[0] / lightmap->width, (double)v.luxel[1] / lightmap->height};
            set_numbers(L, luxels, i, luxel, 2);
        }
        if (has_colors) {
            double color[] = {v.color[0] / 255.0, v.color[1] / 255.0, v.color[2] / 255.0, v.color[3] / 255.0};
            set_numbers(L, colors, i, color, 4);
        }
    }
    handle_close(handle);
    return 6;
}

/* (finished builder) -> { width, height, pixels }, or nothing */
static int l_drawing_lightmap(lua_State *L)
{
    const Lightmap *lightmap = &check_drawing(L)->lightmap;
    if (lightmap->height == 0)
        return 0;
    lua_createtable(L, 0, 3);
    set_integer(L, "width", lightmap->width);
    set_integer(L, "height", lightmap->height);
    set_span(L, "pixels", (Span){(const char *)lightmap->pixels.items, lightmap->pixels.count});
    return 1;
}

const luaL_Reg drawing_functions[] = {
    {"drawing_batches", l_drawing_batches},
    {"drawing_mesh", l_drawing_mesh},
    {"drawing_lightmap", l_drawing_lightmap},
    {NULL, NULL},
};
