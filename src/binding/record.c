/* Without the FFI, a record is a userdata that holds the address of its RecordType, and then the struct. */
#include "binding/record.h"

#include "binding/for_each.h"
#include "binding/values.h"

/* A vector is a member, but not a field: Lua sees it as three doubles. */
typedef enum { AS_DOUBLE, AS_INT32, AS_UINT32, AS_UINT8, AS_VECTOR } Storage;

static const char *const storage_names[] = {"double", "int32_t", "uint32_t", "uint8_t"};

typedef struct {
    const char *name;
    size_t offset;
    Storage storage;
} Member;

typedef struct {
    const char *name;
    size_t size;
    const Member *members; /* up to one without a name */
} RecordType;

typedef struct {
    const RecordType *type;
    _Alignas(double) char bytes[];
} Record;

/* clang-format off */
#define STORAGE_OF(value) _Generic(value, \
    double: AS_DOUBLE, int32_t: AS_INT32, uint32_t: AS_UINT32, uint8_t: AS_UINT8, carom_vec3: AS_VECTOR)
#define MEMBER(type, n, name) {#name, offsetof(type, name), STORAGE_OF(((type *)NULL)->name)},
#define DESCRIBE(type, ...) {#type, sizeof(type), (const Member[]){FOR_EACH(MEMBER, type, __VA_ARGS__) {0}}},

static const RecordType types[] = {RECORD_TABLE(DESCRIBE) {0}};
/* clang-format on */

void *record_check(lua_State *L, int index, RecordId id)
{
    Record *record = value_test(L, index, &types[id], sizeof *record + types[id].size);
    luaL_argcheck(L, record != NULL, index, "not a record of that type");
    return record->bytes;
}

/* Takes the field's name from the top of the stack, and adds the field to the table below it. */
typedef void AddField(lua_State *L, size_t offset, Storage storage);

static void push_fields(lua_State *L, const RecordType *type, AddField *add)
{
    lua_newtable(L);
    for (const Member *member = type->members; member->name; member++) {
        if (member->storage != AS_VECTOR) {
            lua_pushstring(L, member->name);
            add(L, member->offset, member->storage);
            continue;
        }
        for (size_t axis = 0; axis < 3; axis++) {
            lua_pushfstring(L, "%s_%c", member->name, "xyz"[axis]);
            add(L, member->offset + axis * sizeof(double), AS_DOUBLE);
        }
    }
}

static void add_layout(lua_State *L, size_t offset, Storage storage)
{
    lua_newtable(L);
    lua_insert(L, -2);
    lua_setfield(L, -2, "name");
    lua_pushstring(L, storage_names[storage]);
    lua_setfield(L, -2, "type");
    lua_pushinteger(L, (lua_Integer)offset);
    lua_setfield(L, -2, "offset");
    lua_rawseti(L, -2, (int)lua_rawlen(L, -2) + 1);
}

void record_push_layouts(lua_State *L)
{
    lua_newtable(L);
    for (const RecordType *type = types; type->name; type++) {
        push_fields(L, type, add_layout);
        lua_pushinteger(L, (lua_Integer)type->size);
        lua_setfield(L, -2, "size");
        lua_setfield(L, -2, type->name);
    }
}

/* The metamethods look a field's name up in their upvalue, and find its offset and storage as one number,
 * which is never zero. */
static void add_code(lua_State *L, size_t offset, Storage storage)
{
    lua_pushinteger(L, ((lua_Integer)offset + 1) * AS_VECTOR + storage);
    lua_rawset(L, -3);
}

/* The field that a metamethod's (record, name) stand for. The metatable is hidden, so the record is one. */
INLINE void *find_field(lua_State *L, Storage *storage)
{
    Record *record = lua_touserdata(L, 1);
    lua_pushvalue(L, 2);
    lua_rawget(L, lua_upvalueindex(1));
    size_t code = (size_t)lua_tointeger(L, -1);
    if (UNLIKELY(!code))
        luaL_error(L, "'%s' has no member named '%s'", record->type->name, luaL_checkstring(L, 2));
    *storage = (Storage)(code % AS_VECTOR);
    return record->bytes + code / AS_VECTOR - 1;
}

static int get_field(lua_State *L)
{
    Storage storage;
    const void *field = find_field(L, &storage);
    if (storage == AS_DOUBLE)
        lua_pushnumber(L, *(const double *)field);
    else if (storage == AS_INT32)
        lua_pushinteger(L, *(const int32_t *)field);
    else if (storage == AS_UINT32)
        lua_pushinteger(L, *(const uint32_t *)field);
    else
        lua_pushinteger(L, *(const uint8_t *)field);
    return 1;
}

static int set_field(lua_State *L)
{
    Storage storage;
    void *field = find_field(L, &storage);
    if (storage == AS_DOUBLE)
        *(double *)field = luaL_checknumber(L, 3);
    else if (storage == AS_UINT8)
        *(uint8_t *)field = (uint8_t)binding_unsigned(L, 3);
    else
        *(uint32_t *)field = binding_unsigned(L, 3);
    return 0;
}

static void push_metatable(lua_State *L, const RecordType *type)
{
    static const luaL_Reg metamethods[] = {{"__index", get_field}, {"__newindex", set_field}, {NULL, NULL}};
    if (luaL_newmetatable(L, type->name)) {
        push_fields(L, type, add_code);
        luaL_setfuncs(L, metamethods, 1);
        lua_pushboolean(L, false);
        lua_setfield(L, -2, "__metatable");
    }
}

/* (the type's name) -> a record that is all zero */
static int record_new(lua_State *L)
{
    const char *name = luaL_checkstring(L, 1);
    const RecordType *type = types;
    while (type->name && strcmp(type->name, name) != 0)
        type++;
    luaL_argcheck(L, type->name != NULL, 1, "no such type of record");
    Record *record = lua_newuserdata(L, sizeof *record + type->size);
    record->type = type;
    memset(record->bytes, 0, type->size);
    push_metatable(L, type);
    lua_setmetatable(L, -2);
    return 1;
}

const luaL_Reg record_functions[] = {{"record", record_new}, {NULL, NULL}};
