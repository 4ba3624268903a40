/* Moving a snapshot's state between Lua's lists and a world. world/state_rows.h has the columns of the rows.
 * Lua has checked every number that comes in, except those of the saved history, which stays as bytes. */
#include "world/state.h"

#include "base/luajit_buffer.h"
#include "binding/world.h"
#include "world/saved_history.h"
#include "world/state_rows.h"
#include "world/waiting.h"

static void need_body(lua_State *L, bool exists)
{
    if (!exists)
        luaL_error(L, "the entity has been removed");
}

/* Copies `count` numbers from a flat list, after its `first`. */
static void read_row(lua_State *L, int list, size_t first, double *row, int count)
{
    luaL_checkstack(L, count, NULL);
    for (int i = 0; i < count; i++) {
        lua_rawgeti(L, list, (int)first + i + 1);
        row[i] = lua_tonumber(L, -1);
    }
    lua_pop(L, count);
}

/* Appends to the list on top of the stack. */
static void append_row(lua_State *L, const double *row, int count, int *length)
{
    for (int i = 0; i < count; i++) {
        lua_pushnumber(L, row[i]);
        lua_rawseti(L, -2, ++*length);
    }
}

/* Reads a list of slots. Pushes a handle that owns the result. */
static const BodyList *read_slots(lua_State *L, const carom_world *world, int list, size_t count)
{
    BodyList *bodies = binding_push_array(L);
    binding_need(L, ARRAY_RESERVE(*bodies, count));
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, list, (int)i + 1);
        carom_body body = row_body(world, lua_tonumber(L, -1));
        need_body(L, body != NO_BODY);
        bodies->items[bodies->count++] = body;
        lua_pop(L, 1);
    }
    return bodies;
}

/* (world, slots in order of id, count) -> the saved history, as bytes */
static int write_history(lua_State *L)
{
    const carom_world *world = binding_world(L);
    const BodyList *bodies = read_slots(L, world, 2, binding_unsigned(L, 3));
    Wire *wire = binding_push_array(L);
    binding_need(L, saved_history_write(world, bodies, wire));
    return binding_push_wire(L, wire);
}

/* (copy, slots in order of id, count, ticks to keep, saved history) -> whether it was sound */
static int read_history(lua_State *L)
{
    carom_world *world = binding_world(L);
    WireReader reader = binding_reader(L, 5);
    world->history = (int)luaL_checkinteger(L, 4);
    HistoryStatus status =
        saved_history_read(world, read_slots(L, world, 2, binding_unsigned(L, 3)), &reader);
    binding_need(L, status != HISTORY_NO_MEMORY);
    lua_pushboolean(L, status == HISTORY_READ);
    return 1;
}

/* (world, body or nil) -> the rows of its trigger overlaps, and those of its waiting contacts */
static int get_contacts(lua_State *L)
{
    const carom_world *world = binding_world(L);
    carom_body slot = binding_body(L, 2, world);
    double row[CONTACT_ROW];
    int length = 0;
    TriggerOverlaps *overlaps = binding_push_array(L);
    binding_need(L, state_get_overlaps(world, slot, overlaps));
    lua_newtable(L);
    for (size_t i = 0; i < overlaps->count; i++) {
        row_from_overlap(&overlaps->items[i], row);
        append_row(L, row, OVERLAP_ROW, &length);
    }
    length = 0;
    lua_newtable(L);
    for (size_t i = 0; i < world->waiting.count; i++) {
        if (waiting_is_own(world, slot, &world->waiting.items[i])) {
            row_from_contact(&world->waiting.items[i], row);
            append_row(L, row, CONTACT_ROW, &length);
        }
    }
    return 2;
}

/* (world, body or nil, rows of trigger overlaps, rows of contacts) */
static int put_contacts(lua_State *L)
{
    carom_world *world = binding_world(L);
    carom_body slot = binding_body(L, 2, world);
    TriggerOverlaps *overlaps = binding_push_array(L);
    ContactList *contacts = binding_push_array(L);
    double row[CONTACT_ROW];
    for (size_t at = 0, end = lua_rawlen(L, 3); at < end; at += OVERLAP_ROW) {
        TriggerOverlap overlap;
        read_row(L, 3, at, row, OVERLAP_ROW);
        need_body(L, row_to_overlap(world, row, &overlap));
        binding_need(L, ARRAY_PUSH(*overlaps, overlap));
    }
    for (size_t at = 0, end = lua_rawlen(L, 4); at < end; at += CONTACT_ROW) {
        carom_contact contact;
        read_row(L, 4, at, row, CONTACT_ROW);
        need_body(L, row_to_contact(world, row, &contact));
        binding_need(L, ARRAY_PUSH(*contacts, contact));
    }
    binding_need(L, state_put_contacts(world, slot, overlaps, contacts));
    return 0;
}

/* (world, tick) -> copy */
static int copy(lua_State *L)
{
    const carom_world *world = binding_world(L);
    int64_t tick = (int64_t)luaL_checknumber(L, 2);
    Handle *handle = handle_push(L, &world_handle);
    handle->object = state_copy(world, tick);
    binding_need(L, handle->object != NULL);
    return 1;
}

/* Reads rows whose first item is a shape's handle or false. Pushes a handle that owns the result. */
static BodyTemplates *read_templates(lua_State *L, int list)
{
    BodyTemplates *templates = binding_push_array(L);
    for (size_t at = 0, end = lua_rawlen(L, list); at < end; at += TEMPLATE_ROW) {
        double row[TEMPLATE_ROW];
        read_row(L, list, at, row, TEMPLATE_ROW);
        lua_rawgeti(L, list, (int)at + 1);
        carom_shape *shape = handle_optional(L, -1, &shape_handle);
        lua_pop(L, 1);
        binding_need(L, ARRAY_PUSH(*templates, row_to_template(shape, row)));
    }
    return templates;
}

/* (copy, list of slots, rows of templates, rows of bodies or LuaJIT's string of them, count of bodies). The
 * slot of each body that has to be made is written into the list of slots. */
static int put_bodies(lua_State *L)
{
    carom_world *world = binding_world(L);
    size_t count = binding_unsigned(L, 5);
    BodyTemplates *templates = read_templates(L, 3);
    bool as_string = lua_type(L, 4) == LUA_TSTRING;
    WireReader reader = as_string ? binding_reader(L, 4) : wire_reader("", 0);
    luaL_argcheck(L, !as_string || luajit_open_list(&reader, count * BODY_ROW), 4, "too few rows");
    for (size_t i = 0; i < count; i++) {
        double row[BODY_ROW];
        if (as_string)
            luajit_numbers(&reader, row, BODY_ROW);
        else
            read_row(L, 4, i * BODY_ROW, row, BODY_ROW);
        carom_body slot;
        RowStatus status = row_put_body(world, row, templates, &slot);
        luaL_argcheck(L, status != ROW_NO_TEMPLATE, 4, "no such template");
        need_body(L, status != ROW_NO_BODY);
        binding_need(L, status != ROW_NO_MEMORY);
        if (row[BODY_SLOT_COLUMN] < 0) {
            lua_pushinteger(L, slot);
            lua_rawseti(L, 2, (int)row[BODY_PLACE_COLUMN]);
        }
    }
    return 0;
}

/* (world, copy): the copy takes the world's place, and what was there is destroyed */
static int adopt(lua_State *L)
{
    state_swap(binding_world(L), handle_check(L, 2, &world_handle));
    handle_close(lua_touserdata(L, 2));
    return 0;
}

const luaL_Reg state_functions[] = {{"state_write_past", write_history},
                                    {"state_read_past", read_history},
                                    {"state_get_contacts", get_contacts},
                                    {"state_put_contacts", put_contacts},
                                    {"state_copy", copy},
                                    {"state_put_bodies", put_bodies},
                                    {"state_adopt", adopt},
                                    {NULL, NULL}};
