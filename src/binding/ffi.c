/* What LuaJIT needs to call the library directly: the types of carom.h as text, and call_table.h as data. */
#define CAROM_SHARED(...) __VA_ARGS__ static const char shared_types[] = #__VA_ARGS__;

#if defined(__GNUC__)
#pragma GCC diagnostic ignored "-Woverlength-strings"
#endif

#include "binding/call_kinds.h"
#include "binding/call_table.h"
#include "binding/record.h"

#define TEXT_OF(...) TEXT_OF_EXPANDED(__VA_ARGS__)
#define TEXT_OF_EXPANDED(...) #__VA_ARGS__

typedef void Function(void);

/* clang-format off */
/* The FFI believes the row, and would pass an int where the function reads a double. */
#define CHECK_TYPES(name, function, result, ...) \
    static_assert(_Generic(function, RESULT_TYPE(result) (*)(PARAMETER_TYPES(__VA_ARGS__)): 1, default: 0), \
                  "the row of " #function " in call_table.h does not have its types");

#define PROTOTYPE(name, function, result, ...) \
    TEXT_OF(RESULT_TYPE(result)) " " #function "(" TEXT_OF(PARAMETER_TYPES(__VA_ARGS__)) ");"

#define ROW(name, function, result, ...) {#name, #function, #result, #__VA_ARGS__, (Function *)(function)},
/* clang-format on */

CALL_TABLE(CHECK_TYPES)

static const char prototypes[] = CALL_TABLE(PROTOTYPE);

static const struct {
    const char *name, *function, *result, *arguments;
    Function *address;
} rows[] = {CALL_TABLE(ROW)};

static void set_string(lua_State *L, const char *key, const char *value)
{
    lua_pushstring(L, value);
    lua_setfield(L, -2, key);
}

/* () -> C declarations, { [C function's name] = pointer to its address } */
static int interface(lua_State *L)
{
    lua_pushfstring(L, "%s %s", shared_types, prototypes);
    lua_newtable(L);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        lua_pushlightuserdata(L, (void *)&rows[i].address);
        lua_setfield(L, -2, rows[i].function);
    }
    return 2;
}

/* () -> a list of { name =, c_name =, result =, arguments = }, all strings; and the layouts of the records */
static int tables(lua_State *L)
{
    lua_newtable(L);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        lua_newtable(L);
        set_string(L, "name", rows[i].name);
        set_string(L, "c_name", rows[i].function);
        set_string(L, "result", rows[i].result);
        set_string(L, "arguments", rows[i].arguments);
        lua_rawseti(L, -2, (int)i + 1);
    }
    record_push_layouts(L);
    return 2;
}

const luaL_Reg ffi_functions[] = {{"ffi_interface", interface}, {"ffi_tables", tables}, {NULL, NULL}};
