#include "binding/filter.h"

/* The FFI backend writes to `filter` directly, so it must come first. */
typedef struct {
    carom_filter filter;
    ARRAY(carom_body) ignored;
} Filter;

static void free_filter(void *filter)
{
    ARRAY_FREE(((Filter *)filter)->ignored);
    memory_free(filter);
}

static const HandleType filter_handle = {"filter", free_filter};

const carom_filter *binding_filter(lua_State *L, int index)
{
    return handle_optional(L, index, &filter_handle);
}

static int filter_new(lua_State *L)
{
    handle_push_zeroed(L, &filter_handle, sizeof(Filter));
    return 1;
}

/* (filter, front_faces_only, step_height, at_tick or nil [, rotation]) */
static int filter_set(lua_State *L)
{
    Filter *own = handle_check(L, 1, &filter_handle);
    own->ignored.count = 0;
    own->filter = (carom_filter){.front_faces_only = lua_toboolean(L, 2),
                                 .step_height = luaL_checknumber(L, 3),
                                 .past = lua_isnumber(L, 4),
                                 .at_tick = lua_tonumber(L, 4),
                                 .rotated = lua_isnumber(L, 5)};
    if (own->filter.rotated)
        own->filter.rotation = binding_quat(L, 5);
    return 0;
}

/* (filter, slot) */
static int filter_ignore(lua_State *L)
{
    Filter *own = handle_check(L, 1, &filter_handle);
    carom_body body = (carom_body)luaL_checkinteger(L, 2);
    binding_need(L, ARRAY_PUSH(own->ignored, body));
    own->filter.ignore = own->ignored.items;
    own->filter.ignore_count = (uint32_t)own->ignored.count;
    return 0;
}

const luaL_Reg filter_functions[] = {
    {"filter_new", filter_new}, {"filter_set", filter_set}, {"filter_ignore", filter_ignore}, {NULL, NULL}};
