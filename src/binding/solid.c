/* Convex hulls, and the separating-axis test of two boxes or OBBs. */
#include "binding/binding.h"
#include "collide/hull.h"
#include "collide/obb.h"
#include "broadphase/shape.h"

/* Leaves on the stack the userdata that holds them. */
static const Vec *read_points(lua_State *L, int list, size_t count)
{
    Vec *points = lua_newuserdata(L, count * sizeof *points);
    for (size_t i = 0; i < count; i++) {
        for (int axis = 1; axis <= 3; axis++)
            lua_rawgeti(L, list, 3 * (int)i + axis);
        points[i] = binding_vec(L, lua_gettop(L) - 2);
        lua_pop(L, 3);
    }
    return points;
}

/* (flat coordinates) -> shape | nil, and the corner limit if that was passed; else the points are flat */
static int solid_hull(lua_State *L)
{
    luaL_checktype(L, 1, LUA_TTABLE);
    size_t count = lua_rawlen(L, 1) / 3;
    const Vec *points = read_points(L, 1, count);
    Handle *handle = handle_push(L, &shape_handle);
    Polytope *hull;
    HullStatus status = hull_from_points(points, count, &hull);
    if (status == HULL_FLAT)
        return 0;
    if (status == HULL_TOO_MANY_CORNERS) {
        lua_pushnil(L);
        lua_pushinteger(L, HULL_CORNER_LIMIT);
        return 2;
    }
    handle->object = hull ? shape_from_polytope(hull) : NULL;
    binding_need(L, handle->object != NULL);
    return 1;
}

static Obb check_obb(lua_State *L, int index)
{
    const carom_shape *shape = handle_check(L, index, &shape_handle);
    return (Obb){shape->center, shape->half, matrix_from_quat(shape->rotation)};
}

/* (shape, shape) -> boolean */
static int solid_intersects(lua_State *L)
{
    Obb a = check_obb(L, 1), b = check_obb(L, 2);
    lua_pushboolean(L, obb_intersects(&a, &b));
    return 1;
}

/* (shape, shape) -> gap, x, y, z */
static int solid_separation(lua_State *L)
{
    Obb a = check_obb(L, 1), b = check_obb(L, 2);
    Vec normal;
    lua_pushnumber(L, obb_separation(&a, &b, &normal));
    return 1 + binding_push_vec(L, normal);
}

const luaL_Reg solid_functions[] = {{"solid_hull", solid_hull},
                                    {"solid_intersects", solid_intersects},
                                    {"solid_separation", solid_separation},
                                    {NULL, NULL}};
