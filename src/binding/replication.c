/* The records in which entities travel, and the search for the fields that have changed. docs/protocol.md
 * describes a record; lua/carom/replication/ decides what goes into one. */
#include "binding/binding.h"

/* The parts that a record has. Lua knows these too, and has more flags above them. */
enum { HAS_POSITION = 1, HAS_VELOCITY = 2, HAS_ROTATION = 4, HAS_FIELDS = 8, IS_EXACT = 16 };

/* Velocities are rounded this many times more coarsely than positions. */
static const double VELOCITY_STEPS = 32;

/* No coordinate is larger, and no count of steps. */
static const double LIMIT = 1e15, MOST_STEPS = 0x1p62;

/* A rounded rotation is its three smallest components, none of which is above the square root of a half. */
enum { COMPONENT_BITS = 11, COMPONENT_MOST = (1 << (COMPONENT_BITS - 1)) - 1, ROTATION_HEAD_BITS = 5 };
static const double COMPONENT_STEP = 0.7071067811865476 / COMPONENT_MOST;

/* Room for all of a record but the bytes of its fields. */
enum { MOTION_ROOM = 16 * WIRE_NUMBER };

/* Tables that are nested deeper, as those of a cycle are, count as changed. */
enum { DEEPEST = 32 };

/* A byte says which numbers are not zero, and only those follow. */
static void put_exact(Wire *wire, const double *numbers, int count)
{
    unsigned present = 0;
    for (int i = 0; i < count; i++)
        present |= (unsigned)(wire_bits(numbers[i]) != 0) << i;
    wire_put_word(wire, present, 1);
    for (int i = 0; i < count; i++)
        if (present >> i & 1)
            wire_put_word(wire, wire_bits(numbers[i]), 8);
}

static void read_exact(WireReader *reader, double *numbers, int count)
{
    uint64_t present = wire_word(reader, 1);
    for (int i = 0; i < count; i++)
        numbers[i] = present >> i & 1 ? wire_double(reader) : 0;
}

static void put_rounded(Wire *wire, const double *numbers, double step)
{
    for (int i = 0; i < 3; i++)
        wire_put_signed(wire, (int64_t)clamp(floor(numbers[i] / step + 0.5), -MOST_STEPS, MOST_STEPS));
}

static void read_rounded(WireReader *reader, double *numbers, double step)
{
    for (int i = 0; i < 3; i++)
        numbers[i] = (double)wire_signed(reader) * step;
}

/* "Smallest three": two bits name the largest component, which follows from the others. Three more say which
 * of those are not zero, so that a turn about one axis takes two bytes. */
static void put_rotation(Wire *wire, const double *components)
{
    int largest = 0, bits = ROTATION_HEAD_BITS;
    for (int i = 1; i < 4; i++)
        largest = fabs(components[i]) > fabs(components[largest]) ? i : largest;
    uint64_t word = (uint64_t)largest;
    double step = copysign(COMPONENT_STEP, components[largest]);
    for (int i = 0; i < 3; i++) {
        double steps = floor(components[(largest + 1 + i) % 4] / step + 0.5);
        if (steps != 0) {
            word |= 4U << i | (uint64_t)(clamp(steps, -COMPONENT_MOST, COMPONENT_MOST) + COMPONENT_MOST)
                                  << bits;
            bits += COMPONENT_BITS;
        }
    }
    wire_put_word(wire, word, (size_t)(bits + 7) / 8);
}

static void read_rotation(WireReader *reader, double *components)
{
    uint64_t word = wire_word(reader, 1);
    uint64_t count = (word >> 2 & 1) + (word >> 3 & 1) + (word >> 4 & 1);
    word |= wire_word(reader, (ROTATION_HEAD_BITS + count * COMPONENT_BITS + 7) / 8 - 1) << 8;
    uint64_t largest = word & 3, rest = word >> ROTATION_HEAD_BITS;
    double left = 1;
    for (uint64_t i = 0; i < 3; i++) {
        double component = 0;
        if (word & 4U << i) {
            component = ((double)(rest & ((1U << COMPONENT_BITS) - 1)) - COMPONENT_MOST) * COMPONENT_STEP;
            rest >>= COMPONENT_BITS;
        }
        components[(largest + 1 + i) % 4] = component;
        left -= component * component;
    }
    components[largest] = sqrt(greater(left, 0));
}

/* The three numbers of a position, the three of a velocity and the four of a rotation. */
enum { POSITION = 0, VELOCITY = 3, ROTATION = 6, MOTION = 10 };

static void put_motion(Wire *wire, unsigned flags, const double *motion, double step)
{
    if (flags & HAS_POSITION)
        flags &IS_EXACT ? put_exact(wire, motion + POSITION, 3) : put_rounded(wire, motion + POSITION, step);
    if (flags & HAS_VELOCITY)
        flags &IS_EXACT ? put_exact(wire, motion + VELOCITY, 3)
                        : put_rounded(wire, motion + VELOCITY, step * VELOCITY_STEPS);
    if (flags & HAS_ROTATION)
        flags &IS_EXACT ? put_exact(wire, motion + ROTATION, 4) : put_rotation(wire, motion + ROTATION);
}

static void read_motion(WireReader *reader, unsigned flags, double *motion, double step)
{
    if (flags & HAS_POSITION)
        flags &IS_EXACT ? read_exact(reader, motion + POSITION, 3)
                        : read_rounded(reader, motion + POSITION, step);
    if (flags & HAS_VELOCITY)
        flags &IS_EXACT ? read_exact(reader, motion + VELOCITY, 3)
                        : read_rounded(reader, motion + VELOCITY, step * VELOCITY_STEPS);
    if (flags & HAS_ROTATION)
        flags &IS_EXACT ? read_exact(reader, motion + ROTATION, 4) : read_rotation(reader, motion + ROTATION);
    for (int i = 0; i < MOTION; i++)
        reader->broken |= !(fabs(motion[i]) <= LIMIT);
}

/* (id, flags, step, the bytes of the fields, the ten numbers of the motion) -> the record */
static int pack_record(lua_State *L)
{
    unsigned flags = binding_unsigned(L, 2);
    size_t size;
    const char *fields = luaL_checklstring(L, 4, &size);
    double motion[MOTION];
    for (int i = 0; i < MOTION; i++)
        motion[i] = luaL_optnumber(L, 5 + i, 0);
    uint8_t room[MOTION_ROOM];
    Wire wire = {.items = room};
    wire_put_count(&wire, (uint64_t)luaL_checkinteger(L, 1));
    wire_put_word(&wire, size ? flags | HAS_FIELDS : flags, 1);
    put_motion(&wire, flags, motion, luaL_checknumber(L, 3));
    if (size)
        wire_put_count(&wire, size);
    lua_pushlstring(L, (const char *)room, wire.count);
    if (size) {
        lua_pushlstring(L, fields, size);
        lua_concat(L, 2);
    }
    return 1;
}

/* (bytes, how many to skip, step) -> how many to skip for the next, id, flags, the bytes of the fields, the
 * ten numbers of the motion; or nothing if it is damaged */
static int unpack_record(lua_State *L)
{
    WireReader reader = binding_reader(L, 1);
    const uint8_t *start = reader.at;
    uint64_t skipped = binding_unsigned(L, 2);
    wire_bytes(&reader, &skipped);
    uint64_t id = wire_count(&reader);
    unsigned flags = (unsigned)wire_word(&reader, 1);
    double motion[MOTION] = {[MOTION - 1] = 1};
    read_motion(&reader, flags, motion, luaL_checknumber(L, 3));
    uint64_t size = flags & HAS_FIELDS ? wire_count(&reader) : 0;
    const char *fields = wire_bytes(&reader, &size);
    if (reader.broken || (double)id > LIMIT)
        return 0;
    lua_pushinteger(L, (lua_Integer)(reader.at - start));
    lua_pushinteger(L, (lua_Integer)id);
    lua_pushinteger(L, (lua_Integer)flags);
    lua_pushlstring(L, fields, (size_t)size);
    for (int i = 0; i < MOTION; i++)
        lua_pushnumber(L, motion[i]);
    return 4 + MOTION;
}

static bool is_hidden(lua_State *L, int key)
{
    return lua_type(L, key) == LUA_TSTRING && lua_tostring(L, key)[0] == '_';
}

static bool is_plain_table(lua_State *L, int index)
{
    if (!lua_istable(L, index))
        return false;
    bool has_metatable = lua_getmetatable(L, index);
    lua_pop(L, has_metatable ? 1 : 0);
    return !has_metatable;
}

/* Whether the two values on top of the stack, an original and its copy, are alike. It may leave more there.
 */
static bool are_alike(lua_State *L, int depth) /* NOLINT(misc-no-recursion): DEEPEST bounds it. */
{
    int copy = lua_gettop(L), original = copy - 1, key = copy + 1, unmatched = 0;
    if (lua_rawequal(L, original, copy))
        return true;
    if (depth == DEEPEST || !is_plain_table(L, original) || !is_plain_table(L, copy))
        return false;
    luaL_checkstack(L, 8, NULL);
    for (lua_pushnil(L); lua_next(L, original); lua_settop(L, key)) {
        lua_pushvalue(L, key);
        lua_rawget(L, copy);
        if (are_alike(L, depth + 1))
            unmatched--;
        else if (!is_hidden(L, key))
            return false;
    }
    for (lua_pushnil(L); lua_next(L, copy); lua_pop(L, 1))
        unmatched++;
    return unmatched == 0;
}

enum { TABLES = 1, COPIES, SIZES, FOUND, TABLE, COPY, KEY };

static void note_key(lua_State *L, int index, int *found)
{
    lua_pushinteger(L, index);
    lua_rawseti(L, FOUND, ++*found);
    lua_pushvalue(L, KEY);
    lua_rawseti(L, FOUND, ++*found);
}

static void note_changed_keys(lua_State *L, int index, lua_Integer size, int *found)
{
    for (lua_pushnil(L); lua_next(L, TABLE); lua_settop(L, KEY)) {
        lua_pushvalue(L, KEY);
        lua_rawget(L, COPY);
        size -= !lua_isnil(L, -1);
        if (!are_alike(L, 0) && !is_hidden(L, KEY))
            note_key(L, index, found);
    }
    if (size == 0)
        return;
    for (lua_pushnil(L); lua_next(L, COPY); lua_settop(L, KEY)) {
        lua_pushvalue(L, KEY);
        lua_rawget(L, TABLE);
        if (lua_isnil(L, -1))
            note_key(L, index, found);
    }
}

/* (tables, their deep copies, how many keys each copy has) -> a flat list of pairs: the index of a table, and
 * a key under which it differs from its copy. Keys that start with `_` are left out at every depth. */
static int find_changed_keys(lua_State *L)
{
    int count = (int)lua_rawlen(L, TABLES), found = 0;
    lua_settop(L, SIZES);
    lua_newtable(L);
    for (int i = 1; i <= count; i++) {
        lua_rawgeti(L, TABLES, i);
        lua_rawgeti(L, COPIES, i);
        lua_rawgeti(L, SIZES, i);
        lua_Integer size = lua_tointeger(L, -1);
        lua_pop(L, 1);
        note_changed_keys(L, i, size, &found);
        lua_settop(L, FOUND);
    }
    return 1;
}

const luaL_Reg replication_functions[] = {{"record_pack", pack_record},
                                          {"record_unpack", unpack_record},
                                          {"changed_keys", find_changed_keys},
                                          {NULL, NULL}};
