/* What LuaJIT needs to call the library directly: the shared part of carom.h as text, and the addresses. */
#define CAROM_SHARED(...) __VA_ARGS__ static const char shared_text[] = #__VA_ARGS__;

#if defined(__GNUC__)
#pragma GCC diagnostic ignored "-Woverlength-strings"
#endif

#include "binding/binding.h"

typedef void Function(void);

/* clang-format off */
#define ENTRY(name) {#name, (Function *)(name)}
/* clang-format on */

static const struct {
    const char *name;
    Function *address;
} entries[] = {
    ENTRY(carom_world_trace),         ENTRY(carom_world_contents),    ENTRY(carom_world_slide),
    ENTRY(carom_body_move),           ENTRY(carom_body_slide),        ENTRY(carom_body_set_position),
    ENTRY(carom_body_set_rotation),   ENTRY(carom_body_set_flags),    ENTRY(carom_body_set_ground),
    ENTRY(carom_body_set_think),      ENTRY(carom_world_begin_tick),  ENTRY(carom_world_next_think),
    ENTRY(carom_world_begin_updates), ENTRY(carom_world_next_update), ENTRY(carom_world_begin_contacts),
    ENTRY(carom_world_next_contact),  ENTRY(carom_world_end_tick),
};

/* () -> declarations, { name = pointer to the function's address } */
static int interface(lua_State *L)
{
    lua_pushstring(L, shared_text);
    lua_newtable(L);
    for (size_t i = 0; i < COUNT_OF(entries); i++) {
        lua_pushlightuserdata(L, (void *)&entries[i].address);
        lua_setfield(L, -2, entries[i].name);
    }
    return 2;
}

const luaL_Reg ffi_functions[] = {{"ffi_interface", interface}, {NULL, NULL}};
