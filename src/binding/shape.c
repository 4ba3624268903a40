/* Making shapes, and reading them back. */
#include "binding/binding.h"

#include "broadphase/triangulate.h"

static void release(void *shape)
{
    carom_shape_release(shape);
}

static void free_corners(void *corners)
{
    ARRAY_FREE(*(Corners *)corners);
    memory_free(corners);
}

static void free_model(void *model)
{
    model_free(model);
    memory_free(model);
}

const HandleType shape_handle = {"shape", release};
static const HandleType corners_handle = {"list of corners", free_corners},
                        model_handle = {"model", free_model};

int shape_fill(lua_State *L, Handle *handle, carom_shape *shape)
{
    handle->object = shape;
    binding_need(L, shape != NULL);
    return 1;
}

/* (low, high) */
static int box(lua_State *L)
{
    Vec low = binding_vec(L, 1), high = binding_vec(L, 4);
    Handle *handle = handle_push(L, &shape_handle);
    return shape_fill(L, handle, carom_shape_box(low, high));
}

/* (radius, height) */
static int capsule(lua_State *L)
{
    double radius = luaL_checknumber(L, 1), height = luaL_checknumber(L, 2);
    Handle *handle = handle_push(L, &shape_handle);
    return shape_fill(L, handle, carom_shape_capsule(radius, height));
}

/* (center, half, rotation) */
static int obb(lua_State *L)
{
    Vec center = binding_vec(L, 1), half = binding_vec(L, 4);
    Quat rotation = binding_quat(L, 7);
    Handle *handle = handle_push(L, &shape_handle);
    return shape_fill(L, handle, carom_shape_obb(center, half, rotation));
}

static double number_at(lua_State *L, int table, size_t index)
{
    lua_rawgeti(L, table, (int)index + 1);
    double number = lua_tonumber(L, -1);
    lua_pop(L, 1);
    return number;
}

static void read_mesh(lua_State *L, Model *model)
{
    bool indexed = lua_istable(L, 2);
    size_t vertices = lua_rawlen(L, 1) / 3, triangles = (indexed ? lua_rawlen(L, 2) : vertices) / 3;
    binding_need(L, ARRAY_RESERVE(model->vertices, vertices) && ARRAY_RESERVE(model->triangles, triangles) &&
                        ARRAY_PUSH(model->materials, (Material){0, CAROM_SOLID}));
    for (size_t i = 0; i < 3 * vertices; i += 3)
        model->vertices.items[model->vertices.count++] =
            vec(number_at(L, 1, i), number_at(L, 1, i + 1), number_at(L, 1, i + 2));
    for (size_t i = 0; i < 3 * triangles; i++) {
        double corner = indexed ? number_at(L, 2, i) - 1 : (double)i;
        luaL_argcheck(L, corner >= 0 && corner < (double)vertices, 2, "index out of range");
        model->triangles.items[i / 3].corners[i % 3] = (uint32_t)corner;
        model->triangles.items[i / 3].material = 0;
    }
    model->triangles.count = triangles;
}

/* Material n has surface n, and surface 0 is without a name. */
static void read_surfaces(lua_State *L, Model *model)
{
    uint32_t names = binding_unsigned(L, 4);
    for (uint32_t i = 0; i < names; i++)
        binding_need(L, ARRAY_PUSH(model->materials, (Material){i + 1, CAROM_SOLID}));
    for (size_t i = 0; i < model->triangles.count; i++) {
        double surface = number_at(L, 3, i);
        luaL_argcheck(L, surface >= 0 && surface <= names, 3, "surface out of range");
        model->triangles.items[i].material = (uint32_t)surface;
    }
}

/* (flat coordinates [, indices from 1 [, each triangle's surface, the count of surfaces]]) */
static int mesh(lua_State *L)
{
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_settop(L, 4);
    Model *model = handle_push_zeroed(L, &model_handle, sizeof *model);
    read_mesh(L, model);
    if (lua_istable(L, 3))
        read_surfaces(L, model);
    binding_need(L, model_finish(model, UP_UNKNOWN));
    Handle *handle = handle_push(L, &shape_handle);
    return shape_fill(L, handle, shape_from_model(model));
}

static void append_number(lua_State *L, int *count, double number)
{
    lua_pushnumber(L, number);
    lua_rawseti(L, -2, ++*count);
}

/* (mesh) -> a list: the count of triangles, then nine coordinates and the surface of each */
static int mesh_numbers(lua_State *L)
{
    const Model *model = ((const carom_shape *)handle_check(L, 1, &shape_handle))->model;
    int count = 0;
    lua_newtable(L);
    append_number(L, &count, (double)model->triangles.count);
    for (size_t i = 0; i < model->triangles.count; i++) {
        Vec corners[3];
        model_corners(model, i, corners);
        for (int k = 0; k < 9; k++)
            append_number(L, &count, vec_at(corners[k / 3], k % 3));
        append_number(L, &count, model_material(model, i).surface);
    }
    return 1;
}

/* (model, the images of the three axes) */
static int convert(lua_State *L)
{
    const carom_shape *shape = handle_check(L, 1, &shape_handle);
    Matrix basis = {binding_vec(L, 2), binding_vec(L, 5), binding_vec(L, 8)};
    Model *copy = handle_push_zeroed(L, &model_handle, sizeof *copy);
    binding_need(L, model_convert(copy, shape->model, &basis));
    Handle *handle = handle_push(L, &shape_handle);
    return shape_fill(L, handle, shape_from_model(copy));
}

/* (shape, up axis) -> low, high */
static int bounds(lua_State *L)
{
    Bounds box = shape_present_bounds(handle_check(L, 1, &shape_handle), (int)luaL_checkinteger(L, 2), NULL);
    binding_push_vec(L, box.low);
    return 3 + binding_push_vec(L, box.high);
}

/* (shape) -> the contents of a composite's pieces, or nothing */
static int contents(lua_State *L)
{
    const carom_shape *shape = handle_check(L, 1, &shape_handle);
    if (shape_is_composite(shape))
        lua_pushinteger(L, shape->contents);
    return shape_is_composite(shape);
}

/* (shape, mask, up axis) -> flat coordinates */
static int triangles(lua_State *L)
{
    const carom_shape *shape = handle_check(L, 1, &shape_handle);
    uint32_t mask = binding_unsigned(L, 2);
    int up = (int)luaL_checkinteger(L, 3);
    Corners *corners = handle_push_zeroed(L, &corners_handle, sizeof *corners);
    binding_need(L, shape_triangles(shape, mask, up, corners) && corners->count < INT32_MAX / 3);
    lua_createtable(L, 3 * (int)corners->count, 0);
    for (int i = 0; i < 3 * (int)corners->count; i++) {
        lua_pushnumber(L, vec_at(corners->items[i / 3], i % 3));
        lua_rawseti(L, -2, i + 1);
    }
    ARRAY_FREE(*corners);
    return 1;
}

const luaL_Reg shape_functions[] = {{"shape_box", box},
                                    {"shape_capsule", capsule},
                                    {"shape_obb", obb},
                                    {"shape_mesh", mesh},
                                    {"shape_mesh_numbers", mesh_numbers},
                                    {"shape_convert", convert},
                                    {"shape_bounds", bounds},
                                    {"shape_contents", contents},
                                    {"shape_triangles", triangles},
                                    {NULL, NULL}};
