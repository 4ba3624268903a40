/* Making, editing and reading height fields. Columns and rows count from 0 here. */
#include "broadphase/heightfield.h"
#include "base/error.h"
#include "base/hash.h"
#include "binding/map.h"
#include "formats/height_map.h"

static const double HEIGHT_LIMIT = 1e9;

static void free_height_map(void *map)
{
    memory_free(((HeightMap *)map)->levels);
    memory_free(map);
}

static const HandleType height_map_handle = {"height map", free_height_map};

/* Where heights come from: a list on the stack, or the levels of a height map. */
typedef struct {
    lua_State *L;
    int list;
    size_t unusable; /* the place of an item that is no height, counted from 1 */
    const uint16_t *levels;
    LevelScale scale;
} Source;

static bool read_list(void *context, size_t index, size_t count, double *heights)
{
    Source *source = context;
    lua_State *L = source->L;
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, source->list, (int)(index + i) + 1);
        heights[i] = lua_type(L, -1) == LUA_TNUMBER ? lua_tonumber(L, -1) + 0.0 : NAN;
        lua_pop(L, 1);
        if (!(fabs(heights[i]) <= HEIGHT_LIMIT)) {
            source->unusable = index + i + 1;
            return false;
        }
    }
    return true;
}

static bool read_levels(void *context, size_t index, size_t count, double *heights)
{
    const Source *source = context;
    for (size_t i = 0; i < count; i++)
        heights[i] = level_height(source->scale, source->levels[index + i]);
    return true;
}

static const Heightfield *check_field(lua_State *L, int index)
{
    const carom_shape *shape = handle_check(L, index, &shape_handle);
    luaL_argcheck(L, shape->field != NULL, index, "not a height field");
    return shape->field;
}

/* Four arguments, for a region within so many columns and rows. */
static FieldRegion check_region(lua_State *L, int index, uint32_t columns, uint32_t rows)
{
    FieldRegion region = {binding_unsigned(L, index), binding_unsigned(L, index + 1),
                          binding_unsigned(L, index + 2), binding_unsigned(L, index + 3)};
    luaL_argcheck(L,
                  region.column <= columns && region.columns <= columns - region.column &&
                      region.row <= rows && region.rows <= rows - region.row,
                  index, "out of range");
    return region;
}

static int push_shape(lua_State *L, Handle *handle, carom_shape *shape, const Source *source)
{
    if (!source->unusable)
        return shape_fill(L, handle, shape);
    lua_pushnil(L);
    lua_pushinteger(L, (lua_Integer)source->unusable);
    return 2;
}

/* (heights, columns, rows, spacing) -> shape, or nil and the place of an item that is no height */
static int from_list(lua_State *L)
{
    luaL_checktype(L, 1, LUA_TTABLE);
    Source source = {.L = L, .list = 1};
    FieldEdit edit = {.samples = {0, 0, binding_unsigned(L, 2), binding_unsigned(L, 3)}, read_list, &source};
    double spacing = luaL_checknumber(L, 4);
    Handle *handle = handle_push(L, &shape_handle);
    return push_shape(L, handle, heightfield_create(&edit, spacing, (LevelScale){0, 1}), &source);
}

/* (bytes, columns or 0, big-endian, spacing, the heights of black and white) -> shape, or nil and a message
 */
static int from_file(lua_State *L)
{
    Span file = binding_span(L, 1);
    RawLayout layout = {binding_unsigned(L, 2), lua_toboolean(L, 3)};
    double spacing = luaL_checknumber(L, 4), black = luaL_checknumber(L, 5), white = luaL_checknumber(L, 6);
    HeightMap *map = handle_push_zeroed(L, &height_map_handle, sizeof *map);
    Handle *held = lua_touserdata(L, -1), *handle = handle_push(L, &shape_handle);
    carom_error error;
    if (height_map_read(file, layout, map, &error)) {
        Source source = {.levels = map->levels, .scale = {black, (white - black) / UINT16_MAX}};
        FieldEdit edit = {
            .samples = {0, 0, (uint32_t)map->columns, (uint32_t)map->rows}, read_levels, &source};
        handle->object = heightfield_create(&edit, spacing, source.scale);
        error_no_memory(&error);
    }
    handle_close(held);
    return handle->object ? 1 : binding_push_failure(L, error.message);
}

/* (field, a region of samples, heights) -> as from_list */
static int set_heights(lua_State *L)
{
    const Heightfield *field = check_field(L, 1);
    luaL_checktype(L, 6, LUA_TTABLE);
    Source source = {.L = L, .list = 6};
    FieldEdit edit = {.samples = check_region(L, 2, field->columns + 1, field->rows + 1), read_list, &source};
    Handle *handle = handle_push(L, &shape_handle);
    return push_shape(L, handle, heightfield_edit(field, &edit), &source);
}

/* (field, a region of cells, the bits to keep, a string of a byte for each cell or one number) -> shape */
static int set_cells(lua_State *L)
{
    const Heightfield *field = check_field(L, 1);
    FieldEdit edit = {.cells = check_region(L, 2, field->columns, field->rows),
                      .kept_bits = (uint8_t)binding_unsigned(L, 6)};
    if (lua_type(L, 7) == LUA_TSTRING) {
        Span bytes = binding_span(L, 7);
        luaL_argcheck(L, bytes.length == (size_t)edit.cells.columns * edit.cells.rows, 7,
                      "not a byte a cell");
        edit.bytes = (const uint8_t *)bytes.bytes;
    } else {
        edit.common_byte = (uint8_t)binding_unsigned(L, 7);
    }
    Handle *handle = handle_push(L, &shape_handle);
    return shape_fill(L, handle, heightfield_edit(field, &edit));
}

/* (bytes, a string of what each value becomes) -> bytes, or nil and the place of one past that string */
static int translate(lua_State *L)
{
    Span bytes = binding_span(L, 1), images = binding_span(L, 2);
    char *result = lua_newuserdata(L, bytes.length);
    for (size_t i = 0; i < bytes.length; i++) {
        if ((uint8_t)bytes.bytes[i] >= images.length)
            return push_shape(L, NULL, NULL, &(Source){.unusable = i + 1});
        result[i] = images.bytes[(uint8_t)bytes.bytes[i]];
    }
    lua_pushlstring(L, result, bytes.length);
    return 1;
}

/* (field) -> columns and rows of samples, and a hash of all but the names of its surfaces */
static int describe(lua_State *L)
{
    const Heightfield *field = check_field(L, 1);
    char digits[HASH_DIGITS];
    hash_digits(field->hash, digits);
    lua_pushinteger(L, field->columns + 1);
    lua_pushinteger(L, field->rows + 1);
    lua_pushlstring(L, digits, sizeof digits);
    return 3;
}

/* (field, column, row) -> the height of a sample, and the byte of the cell that starts there, if one does */
static int sample(lua_State *L)
{
    const Heightfield *field = check_field(L, 1);
    uint32_t column = binding_unsigned(L, 2), row = binding_unsigned(L, 3);
    luaL_argcheck(L, column <= field->columns && row <= field->rows, 2, "out of range");
    lua_pushnumber(L, field_height(field, column, row));
    if (column == field->columns || row == field->rows)
        return 1;
    lua_pushinteger(L, field_cell(field, column, row));
    return 2;
}

/* (field, another of the same size) -> a list of the regions that differ: the four numbers of one of samples,
 * then those of one of cells, for each tile that has any */
static int compare(lua_State *L)
{
    const Heightfield *field = check_field(L, 1), *other = check_field(L, 2);
    luaL_argcheck(L, field->columns == other->columns && field->rows == other->rows, 2, "of another size");
    int count = 0;
    lua_newtable(L);
    for (size_t tile = 0; tile < (size_t)field->tile_columns * field->tile_rows; tile++) {
        FieldRegion samples, cells;
        heightfield_compare(field, other, tile, &samples, &cells);
        const uint32_t numbers[] = {samples.column, samples.row, samples.columns, samples.rows,
                                    cells.column,   cells.row,   cells.columns,   cells.rows};
        for (size_t i = 0; (samples.rows || cells.rows) && i < COUNT_OF(numbers); i++) {
            lua_pushinteger(L, numbers[i]);
            lua_rawseti(L, -2, ++count);
        }
    }
    return 1;
}

const luaL_Reg heightfield_functions[] = {
    {"field_from_list", from_list}, {"field_from_file", from_file}, {"field_set_heights", set_heights},
    {"field_set_cells", set_cells}, {"field_translate", translate}, {"field_describe", describe},
    {"field_sample", sample},       {"field_compare", compare},     {NULL, NULL}};
