/* Without a JIT, checking an argument in Lua costs more than most of the work that it is for. A short cut
 * stands in for one Lua function of the interface, and takes its commonest case whole. It hands any other
 * call, and so every mistake, to that function, which stays the definition of what is done.
 *
 * A short cut is a closure. Its first upvalue is the Lua function, and the rest are the keys that it looks
 * up. */
#include "binding/values.h"
#include "binding/world.h"

#define KEYS(each) \
    each(_self) each(valid) each(_on_disturb) each(sleeping) each(velocity) each(world) each(_slot)
#define KEY_INDEX(name) KEY_##name,
#define KEY_TEXT(name) #name,

enum { FALLBACK = 1, CONTENTS_BY_NAME, KEYS(KEY_INDEX) UPVALUES_END };

#if LUA_VERSION_NUM >= 503
static int give_all(lua_State *L, int status, lua_KContext context)
{
    (void)status, (void)context;
    return lua_gettop(L);
}
#define lua_call_yielding(L, count) lua_callk(L, count, LUA_MULTRET, 0, give_all)
#else
#define lua_call_yielding(L, count) lua_call(L, count, LUA_MULTRET)
#endif

/* Calls the Lua function with the first `count` values on the stack. */
static NOINLINE int fall_back(lua_State *L, int count)
{
    lua_settop(L, count);
    lua_pushvalue(L, lua_upvalueindex(FALLBACK));
    lua_insert(L, 1);
    lua_call_yielding(L, count);
    return lua_gettop(L);
}

/* Pushes a field of the table at a positive index, without metamethods. */
INLINE void push_field(lua_State *L, int table, int key)
{
    lua_pushvalue(L, lua_upvalueindex(key));
    lua_rawget(L, table);
}

INLINE bool has_true(lua_State *L, int table, int key)
{
    push_field(L, table, key);
    return lua_toboolean(L, -1);
}

INLINE bool read_number(lua_State *L, int index, double *number)
{
    if (lua_type(L, index) != LUA_TNUMBER)
        return false;
    *number = lua_tonumber(L, index);
    return true;
}

INLINE bool read_vector(lua_State *L, int index, Vec *value)
{
    const Vector *vector = value_test(L, index, &vector_tag, sizeof *vector);
    if (vector)
        *value = vector->value;
    return vector && vec_in_range(*value);
}

INLINE bool read_factor(lua_State *L, int index, Vec *value)
{
    double number;
    if (!read_number(L, index, &number))
        return read_vector(L, index, value);
    *value = vec_all(number);
    return true;
}

/* A name of contents, or a mask. */
INLINE bool read_mask(lua_State *L, int index, uint32_t *mask)
{
    double number;
    if (!read_number(L, index, &number)) {
        lua_pushvalue(L, index);
        lua_rawget(L, lua_upvalueindex(CONTENTS_BY_NAME));
        if (!read_number(L, -1, &number))
            return false;
    }
    *mask = number >= 0 && number <= CAROM_ALL ? (uint32_t)number : 0;
    return *mask == number;
}

/* Defines the short cut of a function of two arguments. */
#define BINARY(name, read, push, value)                                                  \
    static int name(lua_State *L)                                                        \
    {                                                                                    \
        Vec a, b;                                                                        \
        return read(L, 1, &a) && read(L, 2, &b) ? (push(L, value), 1) : fall_back(L, 2); \
    }

BINARY(add, read_vector, vector_push, vec_add(a, b))
BINARY(subtract, read_vector, vector_push, vec_sub(a, b))
BINARY(multiply, read_factor, vector_push, vec_mul(a, b))
BINARY(divide, read_factor, vector_push, vec(a.x / b.x, a.y / b.y, a.z / b.z))
BINARY(cross, read_vector, vector_push, vec_cross(a, b))
BINARY(dot, read_vector, lua_pushnumber, vec_dot(a, b))
BINARY(equal, read_vector, lua_pushboolean, vec_equal(a, b))

static int length(lua_State *L)
{
    Vec a;
    return read_vector(L, 1, &a) ? (lua_pushnumber(L, vec_length(a)), 1) : fall_back(L, 1);
}

static int construct(lua_State *L)
{
    Vec a;
    bool numbers = read_number(L, 1, &a.x) && read_number(L, 2, &a.y) && read_number(L, 3, &a.z);
    return numbers && vec_in_range(a) ? vector_push(L, a) : fall_back(L, 3);
}

/* (vector, name) -> x, y, z */
static int parts(lua_State *L)
{
    Vec a;
    return read_vector(L, 1, &a) ? binding_push_vec(L, a) : fall_back(L, 2);
}

/* (vector, name) -> the same */
static int vector(lua_State *L)
{
    Vec a;
    return read_vector(L, 1, &a) ? (lua_settop(L, 1), 1) : fall_back(L, 2);
}

/* (value, name) -> the same, for a table without a metatable */
static int table(lua_State *L)
{
    lua_settop(L, 2);
    return lua_istable(L, 1) && !lua_getmetatable(L, 1) ? (lua_settop(L, 1), 1) : fall_back(L, 2);
}

/* (value, name, low, high) -> the number */
static int between(lua_State *L)
{
    double number;
    if (!read_number(L, 1, &number) || !(number >= lua_tonumber(L, 3) && number <= lua_tonumber(L, 4)))
        return fall_back(L, 4);
    lua_pushnumber(L, number);
    return 1;
}

/* (mask, name) -> the integer */
static int mask(lua_State *L)
{
    uint32_t bits;
    lua_settop(L, 2);
    return read_mask(L, 1, &bits) ? (lua_pushinteger(L, bits), 1) : fall_back(L, 2);
}

/* Whether the first argument is a living entity that checkpoints are not skipping. Its state is then at
 * `state`, which is the first place after the arguments. */
INLINE bool push_state(lua_State *L, int state)
{
    lua_settop(L, state - 1);
    if (!lua_getmetatable(L, 1))
        return false;
    push_field(L, state, KEY__self);
    return lua_rawequal(L, 1, -1) && has_true(L, state, KEY_valid) && !has_true(L, state, KEY__on_disturb);
}

/* (self) -> its state */
static int living(lua_State *L)
{
    return push_state(L, 2) ? (lua_settop(L, 2), 1) : fall_back(L, 1);
}

/* (self, dt) */
static int update(lua_State *L)
{
    double dt;
    return push_state(L, 3) && read_number(L, 2, &dt) && dt >= 0 && dt <= 1 ? 0 : fall_back(L, 2);
}

/* The object of a world or a shape, whose table has the handle as its first item. Pushes that handle. */
INLINE void *push_handle(lua_State *L, int index, const HandleType *type)
{
    if (!lua_istable(L, index))
        return NULL;
    lua_rawgeti(L, index, 1);
    return handle_test(L, -1, type);
}

/* (self, name, value): an entity's `__newindex`, for the velocity of one that is awake */
static int assign(lua_State *L)
{
    enum { STATE = 4 };
    Vec velocity;
    lua_settop(L, 3);
    if (!lua_rawequal(L, 2, lua_upvalueindex(KEY_velocity)) || !read_vector(L, 3, &velocity) ||
        !lua_getmetatable(L, 1) || has_true(L, STATE, KEY_sleeping))
        return fall_back(L, 3);
    push_field(L, STATE, KEY_world);
    carom_world *world = push_handle(L, -1, &world_handle);
    if (!world)
        return fall_back(L, 3);
    push_field(L, STATE, KEY__slot);
    carom_body slot = binding_body(L, lua_gettop(L), world);
    if (slot == NO_BODY)
        return fall_back(L, 3);
    carom_body_set_velocity(world, slot, velocity.x, velocity.y, velocity.z);
    lua_pushvalue(L, 2);
    lua_pushvalue(L, 3);
    lua_rawset(L, STATE);
    return 0;
}

/* (world, from, to, shape, filter, into) -> trace, where the filter is a mask */
static int trace(lua_State *L)
{
    enum { WORLD = 1, FROM, TO, SHAPE, FILTER, INTO };
    Vec a, b;
    uint32_t bits = CAROM_SHOT;
    lua_settop(L, INTO);
    bool has_shape = !lua_isnil(L, SHAPE), has_into = !lua_isnil(L, INTO);
    const carom_shape *shape = has_shape ? push_handle(L, SHAPE, &shape_handle) : NULL;
    Result *into = has_into ? value_test(L, INTO, &result_tag, sizeof *into) : NULL;
    if ((has_shape && (!shape || !shape_can_be_traced(shape))) || (has_into && !into) ||
        !read_vector(L, FROM, &a) || !read_vector(L, TO, &b) ||
        !(lua_isnil(L, FILTER) || read_mask(L, FILTER, &bits)))
        return fall_back(L, INTO);
    const carom_world *world = push_handle(L, WORLD, &world_handle);
    if (!world)
        return fall_back(L, INTO);
    if (into)
        lua_pushvalue(L, INTO);
    carom_hit *hit = into ? &into->hit : result_push(L, 0);
    carom_world_trace(world, NO_BODY, shape, bits, NULL, hit, a.x, a.y, a.z, b.x, b.y, b.z);
    result_finish(L, -2, hit);
    return 1;
}

/* (the short cut's name, the Lua function, and for one that reads a mask the bits by name) -> the closure */
static int shortcut(lua_State *L)
{
    static const char *const keys[] = {KEYS(KEY_TEXT)};
    static const luaL_Reg all[] = {{"add", add},         {"subtract", subtract}, {"multiply", multiply},
                                   {"divide", divide},   {"cross", cross},       {"dot", dot},
                                   {"equal", equal},     {"length", length},     {"construct", construct},
                                   {"parts", parts},     {"vector", vector},     {"table", table},
                                   {"between", between}, {"mask", mask},         {"living", living},
                                   {"update", update},   {"assign", assign},     {"trace", trace},
                                   {NULL, NULL}};
    const char *name = luaL_checkstring(L, 1);
    const luaL_Reg *found = all;
    while (found->name && strcmp(found->name, name) != 0)
        found++;
    luaL_argcheck(L, found->name != NULL, 1, "no such short cut");
    lua_settop(L, 3);
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        lua_pushstring(L, keys[i]);
    lua_pushcclosure(L, found->func, UPVALUES_END - 1);
    return 1;
}

const luaL_Reg shortcut_functions[] = {{"shortcut", shortcut}, {NULL, NULL}};
