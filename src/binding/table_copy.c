/* Copying scripts' tables for a checkpoint, where no JIT compiler does it faster.
 *
 * The tables are numbered as they are met, breadth first. Their keys and values go to one flat Lua list, the
 * tape. Where one of those is a plain table, a link notes its place on the tape and the table's number. */
#include "binding/values.h"

typedef struct {
    int place, table;
} Link;

typedef struct {
    int end;     /* the last place of its keys and values */
    bool linked; /* met as a key or a value, not given by the caller */
} Extent;

typedef struct {
    const void *address;
    int table;
} Sighting;

typedef struct {
    ARRAY(Extent) extents;
    ARRAY(Link) links;
    Sighting *seen; /* a hash table with linear probing */
    size_t seen_count, seen_capacity;
    int read, odd_count; /* how many tables are on the tape, and how many values are in the odd list */
} Copy;

/* The arguments that all these calls begin with. */
enum { COPY = 1, TAPE, TABLES, ODD };

static void destroy(void *object)
{
    Copy *copy = object;
    ARRAY_FREE(copy->extents);
    ARRAY_FREE(copy->links);
    memory_free(copy->seen);
    memory_free(copy);
}

static const HandleType copy_handle = {"table copy", destroy};

static int new_copy(lua_State *L)
{
    handle_push_zeroed(L, &copy_handle, sizeof(Copy));
    return 1;
}

static Sighting *probe(Sighting *seen, size_t capacity, const void *address)
{
    const uint64_t golden = 0x9E3779B97F4A7C15U;
    size_t at = (size_t)(((uintptr_t)address * golden >> 32U) * capacity >> 32U);
    while (seen[at].address && seen[at].address != address)
        at = (at + 1) & (capacity - 1);
    return &seen[at];
}

static void grow_seen(lua_State *L, Copy *copy)
{
    size_t capacity = copy->seen_capacity ? 2 * copy->seen_capacity : 16;
    Sighting *seen = memory_zeroed(capacity, sizeof *seen);
    binding_need(L, seen != NULL);
    for (size_t i = 0; copy->seen && i < copy->seen_capacity; i++)
        if (copy->seen[i].address)
            *probe(seen, capacity, copy->seen[i].address) = copy->seen[i];
    memory_free(copy->seen);
    copy->seen = seen;
    copy->seen_capacity = capacity;
}

/* The number of the plain table on top of the stack. */
static int number_of(lua_State *L, Copy *copy)
{
    if (!copy->seen || 2 * copy->seen_count >= copy->seen_capacity)
        grow_seen(L, copy);
    const void *address = lua_topointer(L, -1);
    Sighting *sighting = probe(copy->seen, copy->seen_capacity, address);
    if (!sighting->address) {
        binding_need(L, ARRAY_PUSH(copy->extents, (Extent){0, true}));
        *sighting = (Sighting){address, (int)copy->extents.count};
        copy->seen_count++;
        lua_pushvalue(L, -1);
        lua_rawseti(L, TABLES, sighting->table);
    }
    return sighting->table;
}

static void note_object(lua_State *L, Copy *copy, int type, int place)
{
    if (type == LUA_TTABLE) {
        if (!lua_getmetatable(L, -1)) {
            int table = number_of(L, copy);
            binding_need(L, ARRAY_PUSH(copy->links, (Link){place, table}));
            return;
        }
        lua_pop(L, 1);
    } else if (type == LUA_TUSERDATA && value_test(L, -1, &vector_tag, sizeof(Vector))) {
        return;
    }
    lua_pushvalue(L, -1);
    lua_rawseti(L, ODD, ++copy->odd_count);
}

/* Pops a key or a value on to the tape. */
INLINE void store(lua_State *L, Copy *copy, int type, int place)
{
    if (type != LUA_TNUMBER && type != LUA_TSTRING && type != LUA_TBOOLEAN)
        note_object(L, copy, type, place);
    lua_rawseti(L, TAPE, place);
}

INLINE bool is_hidden(lua_State *L, int key, int type)
{
    return type == LUA_TSTRING && lua_tostring(L, key)[0] == '_';
}

static int read_table(lua_State *L, Copy *copy, int table, int end)
{
    for (lua_pushnil(L); lua_next(L, table);) {
        int key_type = lua_type(L, -2);
        if (is_hidden(L, -2, key_type)) {
            lua_pop(L, 1);
            continue;
        }
        end += 2;
        store(L, copy, lua_type(L, -1), end);
        lua_pushvalue(L, -1);
        store(L, copy, key_type, end - 1);
    }
    return end;
}

/* (copy, tape, tables, odd list, world.state): empties the copy. That table is the first. */
static int begin(lua_State *L)
{
    Copy *copy = handle_check(L, COPY, &copy_handle);
    copy->extents.count = copy->links.count = copy->seen_count = 0;
    copy->read = 0;
    if (copy->seen)
        memset(copy->seen, 0, copy->seen_capacity * sizeof *copy->seen);
    number_of(L, copy);
    copy->extents.items[0].linked = false;
    return 0;
}

/* (copy, tape, tables, odd list, given tables, their count) -> the number of the first given table, and the
 * counts of odd values, of tables and of the tape's places. Reads those tables and all that they lead to. The
 * odd list is filled with the keys and values that are neither plain nor known to be vectors. */
static int add(lua_State *L)
{
    enum { GIVEN = ODD + 1, GIVEN_COUNT, TABLE };
    Copy *copy = handle_check(L, COPY, &copy_handle);
    size_t count = binding_unsigned(L, GIVEN_COUNT);
    int first = (int)copy->extents.count + 1, end = copy->read ? copy->extents.items[copy->read - 1].end : 0;
    binding_need(L, ARRAY_RESERVE(copy->extents, copy->extents.count + count));
    for (size_t i = 0; i < count; i++)
        copy->extents.items[copy->extents.count++] = (Extent){0, false};
    copy->odd_count = 0;
    while ((size_t)copy->read < copy->extents.count) {
        int table = ++copy->read;
        lua_settop(L, GIVEN_COUNT);
        if (table >= first && table < first + (int)count)
            lua_rawgeti(L, GIVEN, table - first + 1);
        else
            lua_rawgeti(L, TABLES, table);
        end = read_table(L, copy, TABLE, end);
        copy->extents.items[table - 1].end = end;
    }
    lua_pushinteger(L, first);
    lua_pushinteger(L, copy->odd_count);
    lua_pushinteger(L, copy->read);
    lua_pushinteger(L, end);
    return 4;
}

static int start_of(const Copy *copy, int table)
{
    return table > 1 ? copy->extents.items[table - 2].end : 0;
}

/* Gives how many keys it set in the table on top of the stack. */
static int write_table(lua_State *L, const Copy *copy, int table)
{
    int start = start_of(copy, table), end = copy->extents.items[table - 1].end;
    for (int at = start + 1; at < end; at += 2) {
        lua_rawgeti(L, TAPE, at);
        lua_rawgeti(L, TAPE, at + 1);
        lua_rawset(L, -3);
    }
    return (end - start) / 2;
}

/* (copy, tape, tables): makes a new table for each that was linked. The caller has set the first. */
static int build(lua_State *L)
{
    const Copy *copy = handle_check(L, COPY, &copy_handle);
    for (int table = 1; table <= copy->read; table++) {
        if (copy->extents.items[table - 1].linked) {
            lua_createtable(L, 0, (copy->extents.items[table - 1].end - start_of(copy, table)) / 2);
            lua_rawseti(L, TABLES, table);
        }
    }
    for (size_t i = 0; i < copy->links.count; i++) {
        lua_rawgeti(L, TABLES, copy->links.items[i].table);
        lua_rawseti(L, TAPE, copy->links.items[i].place);
    }
    for (int table = 1; table <= copy->read; table++) {
        if (copy->extents.items[table - 1].linked) {
            lua_rawgeti(L, TABLES, table);
            write_table(L, copy, table);
            lua_pop(L, 1);
        }
    }
    return 0;
}

static int count_keys(lua_State *L, int table)
{
    int count = 0;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1))
        count++;
    return count;
}

static void clear(lua_State *L, int table)
{
    for (lua_pushnil(L); lua_next(L, table); lua_settop(L, table + 1)) {
        if (!is_hidden(L, table + 1, lua_type(L, table + 1))) {
            lua_pushvalue(L, table + 1);
            lua_pushnil(L);
            lua_rawset(L, table);
        }
    }
}

/* (copy, tape, targets, their count, the first one's number): writes over tables, after `build`. They keep
 * their hidden keys. */
static int put(lua_State *L)
{
    enum { TARGETS = TAPE + 1, COUNT, FIRST, TARGET };
    const Copy *copy = handle_check(L, COPY, &copy_handle);
    int count = (int)luaL_checkinteger(L, COUNT), first = (int)luaL_checkinteger(L, FIRST);
    for (int i = 0; i < count; i++) {
        lua_settop(L, FIRST);
        lua_rawgeti(L, TARGETS, i + 1);
        int written = write_table(L, copy, first + i);
        if (count_keys(L, TARGET) != written) {
            clear(L, TARGET);
            write_table(L, copy, first + i);
        }
    }
    return 0;
}

const luaL_Reg table_copy_functions[] = {{"copy_new", new_copy}, {"copy_begin", begin}, {"copy_add", add},
                                         {"copy_build", build},  {"copy_put", put},     {NULL, NULL}};
