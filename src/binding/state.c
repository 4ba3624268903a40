/* C's share of a snapshot. Lua has checked every number that comes in, but for those of the past. */
#include "world/state.h"

#include "binding/serial.h"
#include "binding/world.h"
#include "world/past.h"

/* The numbers in a row of each flat list. */
enum { OVERLAP_ROW = 3, CONTACT_ROW = 22, BODY_ROW = 14, MAKE_ROW = 6 };

static carom_world *world_of(lua_State *L)
{
    return handle_check(L, 1, &world_handle);
}

static void read_row(lua_State *L, int list, size_t first, double *row, int count)
{
    luaL_checkstack(L, count, NULL);
    for (int i = 0; i < count; i++) {
        lua_rawgeti(L, list, (int)first + i + 1);
        row[i] = lua_tonumber(L, -1);
    }
    lua_pop(L, count);
}

static void append_row(lua_State *L, const double *row, int count, int *length)
{
    for (int i = 0; i < count; i++) {
        lua_pushnumber(L, row[i]);
        lua_rawseti(L, -2, ++*length);
    }
}

static carom_body living(lua_State *L, const carom_world *world, double slot)
{
    if (!(slot >= 0 && slot < (double)world->bodies.count) || !world_body(world, (carom_body)slot)->id)
        luaL_error(L, "the entity has been removed");
    return (carom_body)slot;
}

/* Pushes a handle that owns them. */
static const BodyList *read_slots(lua_State *L, const carom_world *world, int list, size_t count)
{
    BodyList *bodies = binding_push_array(L);
    binding_need(L, ARRAY_RESERVE(*bodies, count));
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, list, (int)i + 1);
        bodies->items[bodies->count++] = living(L, world, lua_tonumber(L, -1));
        lua_pop(L, 1);
    }
    return bodies;
}

/* (world, slots in order of id, count) -> bytes */
static int write_past(lua_State *L)
{
    const carom_world *world = world_of(L);
    const BodyList *bodies = read_slots(L, world, 2, binding_unsigned(L, 3));
    Wire *wire = binding_push_array(L);
    binding_need(L, past_write(world, bodies, wire));
    lua_pushlstring(L, wire->count ? (const char *)wire->items : "", wire->count);
    ARRAY_FREE(*wire);
    return 1;
}

/* (copy, slots in order of id, count, history, bytes) -> whether they were sound */
static int read_past(lua_State *L)
{
    carom_world *world = world_of(L);
    size_t size;
    const uint8_t *bytes = (const uint8_t *)luaL_checklstring(L, 5, &size);
    world->history = (int)luaL_checkinteger(L, 4);
    PastStatus status = past_read(world, read_slots(L, world, 2, binding_unsigned(L, 3)),
                                  &(WireReader){bytes, bytes + size, false});
    binding_need(L, status != PAST_NO_MEMORY);
    lua_pushboolean(L, status == PAST_READ);
    return 1;
}

static void append_contact(lua_State *L, const carom_contact *contact, int *length)
{
    const carom_hit *hit = &contact->hit;
    double head[] = {contact->kind, contact->ids[0], contact->ids[1],  hit->fraction,  hit->contents,
                     hit->surface,  hit->hit,        hit->start_solid, hit->all_solid, hit->moved};
    append_row(L, head, COUNT_OF(head), length);
    Vec vectors[] = {hit->position, hit->normal, hit->point, hit->moved ? hit->velocity : vec_all(0)};
    for (size_t i = 0; i < COUNT_OF(vectors); i++)
        append_row(L, (double[]){vectors[i].x, vectors[i].y, vectors[i].z}, 3, length);
}

/* (world, body or nil) -> its stays (visitor's id, trigger's id, touched) and waiting contacts, as rows */
static int get_contacts(lua_State *L)
{
    const carom_world *world = world_of(L);
    carom_body slot = binding_body(L, 2, world);
    int length = 0;
    lua_newtable(L);
    for (size_t i = 0; i < world->overlaps.count; i++) {
        const TriggerOverlap *overlap = &world->overlaps.items[i];
        if (state_owns_overlap(slot, overlap))
            append_row(L,
                       (double[]){(double)overlap->visitor.id, (double)overlap->trigger.id, overlap->touched},
                       OVERLAP_ROW, &length);
    }
    length = 0;
    lua_newtable(L);
    for (size_t i = 0; i < world->waiting.count; i++)
        if (state_owns_contact(world, slot, &world->waiting.items[i]))
            append_contact(L, &world->waiting.items[i], &length);
    return 2;
}

static Vec vec_from(const double *numbers)
{
    return vec(numbers[0], numbers[1], numbers[2]);
}

/* The parties come as slots; a second that has been removed, as its id, negated. */
static carom_contact contact_from(lua_State *L, const carom_world *world, const double *row)
{
    Reference first = world_reference(world, living(L, world, row[1]));
    Reference second = row[2] < 0 ? (Reference){(int64_t)-row[2], NO_BODY}
                                  : world_reference(world, living(L, world, row[2]));
    carom_hit hit = {.fraction = row[3],
                     .contents = (uint32_t)row[4],
                     .surface = (uint32_t)row[5],
                     .hit = row[6] != 0,
                     .start_solid = row[7] != 0,
                     .all_solid = row[8] != 0,
                     .moved = row[9] != 0,
                     .position = vec_from(row + 10),
                     .normal = vec_from(row + 13),
                     .point = vec_from(row + 16),
                     .velocity = vec_from(row + 19),
                     .body = second.body};
    return (carom_contact){
        (int32_t)row[0], {first.body, second.body}, {(double)first.id, (double)second.id}, hit};
}

/* (world, body or nil, stays, contacts): rows as `get_contacts` gives them, with slots in place of ids */
static int put_contacts(lua_State *L)
{
    carom_world *world = world_of(L);
    carom_body slot = binding_body(L, 2, world);
    TriggerOverlaps *overlaps = binding_push_array(L);
    ContactList *contacts = binding_push_array(L);
    double row[CONTACT_ROW];
    for (size_t at = 0, end = lua_rawlen(L, 3); at < end; at += OVERLAP_ROW) {
        read_row(L, 3, at, row, OVERLAP_ROW);
        TriggerOverlap overlap = {world_reference(world, living(L, world, row[0])),
                                  world_reference(world, living(L, world, row[1])), row[2] != 0};
        binding_need(L, ARRAY_PUSH(*overlaps, overlap));
    }
    for (size_t at = 0, end = lua_rawlen(L, 4); at < end; at += CONTACT_ROW) {
        read_row(L, 4, at, row, CONTACT_ROW);
        carom_contact contact = contact_from(L, world, row);
        binding_need(L, ARRAY_PUSH(*contacts, contact));
    }
    binding_need(L, state_put_contacts(world, slot, overlaps, contacts));
    return 0;
}

/* (world, tick) -> copy */
static int copy(lua_State *L)
{
    const carom_world *world = world_of(L);
    int64_t tick = (int64_t)luaL_checknumber(L, 2);
    Handle *handle = handle_push(L, &world_handle);
    handle->object = state_copy(world, tick);
    binding_need(L, handle->object != NULL);
    return 1;
}

static void read_serial_row(WireReader *reader, double row[BODY_ROW])
{
    for (int i = 0; i < BODY_ROW; i++)
        row[i] = serial_number(reader, serial_unsigned(reader));
}

typedef ARRAY(Body) Makes;

/* Rows of shape handle or false, contents, mask and scale. Pushes a handle that owns them. */
static Makes *read_makes(lua_State *L, int list)
{
    Makes *makes = binding_push_array(L);
    for (size_t at = 0, end = lua_rawlen(L, list); at < end; at += MAKE_ROW) {
        double row[MAKE_ROW];
        read_row(L, list, at, row, MAKE_ROW);
        lua_rawgeti(L, list, (int)at + 1);
        Body make = {.shape = handle_optional(L, -1, &shape_handle),
                     .contents = (uint32_t)row[1],
                     .mask = (uint32_t)row[2],
                     .scale = vec_from(row + 3)};
        lua_pop(L, 1);
        binding_need(L, ARRAY_PUSH(*makes, make));
    }
    return makes;
}

/* (copy, slots, makes, rows or their serial form, count of rows). A row is: its place in `slots`, the make,
 * flags, position, rotation, owner's id, ground's id, next think, and slot. A slot of -id is a body yet to be
 * made, whose slot is then put in `slots`. */
static int put_bodies(lua_State *L)
{
    carom_world *world = world_of(L);
    size_t count = binding_unsigned(L, 5);
    Makes *makes = read_makes(L, 3);
    size_t size = 0;
    const uint8_t *serial = (const uint8_t *)lua_tolstring(L, 4, &size);
    WireReader reader = {serial, serial ? serial + size : NULL, false};
    luaL_argcheck(L, !serial || serial_open(&reader, count * BODY_ROW), 4, "too few rows");
    for (size_t i = 0; i < count; i++) {
        double row[BODY_ROW];
        if (serial)
            read_serial_row(&reader, row);
        else
            read_row(L, 4, i * BODY_ROW, row, BODY_ROW);
        double slot = row[13];
        luaL_argcheck(L, row[1] >= 1 && row[1] <= (double)makes->count, 4, "no such make");
        Body *wanted = &makes->items[(size_t)row[1] - 1];
        wanted->flags = (uint8_t)row[2];
        wanted->pose = (Pose){vec_from(row + 3), {row[6], row[7], row[8], row[9]}};
        wanted->owner = (int64_t)row[10];
        wanted->ground = (int64_t)row[11];
        if (slot < 0) {
            slot = carom_body_create(world, (int64_t)-slot, wanted->pose.position, wanted->pose.rotation, 0);
            binding_need(L, slot != NO_BODY);
            lua_pushinteger(L, (lua_Integer)slot);
            lua_rawseti(L, 2, (int)row[0]);
        }
        carom_body body = living(L, world, slot);
        binding_need(L, state_put_body(world, body, wanted) && carom_body_set_think(world, body, row[12]));
    }
    return 0;
}

/* (world, copy): the copy takes the world's place, and what was there is destroyed */
static int adopt(lua_State *L)
{
    carom_world *world = world_of(L), *restored = handle_check(L, 2, &world_handle), former = *world;
    *world = *restored;
    *restored = former;
    handle_close(lua_touserdata(L, 2));
    return 0;
}

const luaL_Reg state_functions[] = {{"state_write_past", write_past},
                                    {"state_read_past", read_past},
                                    {"state_get_contacts", get_contacts},
                                    {"state_put_contacts", put_contacts},
                                    {"state_copy", copy},
                                    {"state_put_bodies", put_bodies},
                                    {"state_adopt", adopt},
                                    {NULL, NULL}};
