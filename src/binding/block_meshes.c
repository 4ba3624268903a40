/* The faces of a chunk, as meshes to draw. */
#include "binding/blocks.h"

#include "blocks/faces.h"

/* A mesh's lists lie on the stack in this order while they are filled. */
enum { POSITIONS, NORMALS, UVS, INDICES, LIST_COUNT };

static const char *const LIST_NAMES[LIST_COUNT] = {"positions", "normals", "uvs", "indices"};

typedef struct {
    lua_State *L;
    int first_list, counts[LIST_COUNT];
    double cell;
    int up;
} BlockMesh;

static void append_top(BlockMesh *mesh, int list)
{
    lua_rawseti(mesh->L, mesh->first_list + list, ++mesh->counts[list]);
}

static void append_numbers(BlockMesh *mesh, int list, Vec numbers, int count)
{
    for (int i = 0; i < count; i++) {
        lua_pushnumber(mesh->L, vec_at(numbers, i) + 0.0);
        append_top(mesh, list);
    }
}

static void append_index(BlockMesh *mesh, int index)
{
    lua_pushinteger(mesh->L, index);
    append_top(mesh, INDICES);
}

/* A texture stands upright on walls, with v running down, and is nowhere mirrored. */
static Vec texture_place(Vec point, Vec normal, int up_axis)
{
    Vec up = vec_axis(up_axis, 1), north = vec_cross(up, vec(1, 0, 0));
    double high = vec_dot(normal, up), along = vec_dot(normal, north);
    if (fabs(high) >= greater(fabs(normal.x), fabs(along)))
        return vec(point.x, vec_dot(point, north) * copysign(1, -high), 0);
    double right = fabs(normal.x) >= fabs(along) ? vec_dot(point, north) * copysign(1, normal.x)
                                                 : point.x * copysign(1, -along);
    return vec(right, -vec_dot(point, up), 0);
}

static void append_face(BlockMesh *mesh, const BlockFace *face)
{
    const Vec *corners = face->corners;
    Vec normal = vec_unit(vec_cross(vec_sub(corners[1], corners[0]), vec_sub(corners[2], corners[0])));
    int first = mesh->counts[POSITIONS] / 3 + 1;
    for (int i = 0; i < face->count; i++) {
        append_numbers(mesh, POSITIONS, corners[i], 3);
        append_numbers(mesh, NORMALS, normal, 3);
        append_numbers(mesh, UVS, vec_scale(texture_place(corners[i], normal, mesh->up), 1 / mesh->cell), 2);
    }
    for (int last = 2; last < face->count; last++) {
        append_index(mesh, first);
        append_index(mesh, first + last - 1);
        append_index(mesh, first + last);
    }
}

static void push_mesh(BlockMesh mesh, const BlockFaces *faces, int kind)
{
    lua_State *L = mesh.L;
    lua_newtable(L);
    lua_pushinteger(L, kind);
    lua_setfield(L, -2, "kind");
    mesh.first_list = lua_gettop(L) + 1;
    for (int list = 0; list < LIST_COUNT; list++)
        lua_newtable(L);
    for (size_t i = 0; i < faces->count; i++)
        if (faces->items[i].kind == kind)
            append_face(&mesh, &faces->items[i]);
    for (int list = LIST_COUNT - 1; list >= 0; list--)
        lua_setfield(L, mesh.first_list - 1, LIST_NAMES[list]);
}

/* (blocks, chunk, up axis) -> a list of meshes, by kind */
static int meshes(lua_State *L)
{
    const Blocks *blocks = binding_blocks(L);
    const Chunk *chunk = tree_find(blocks->store.root, binding_cell(L, 2, CHUNK_SIDE));
    BlockMesh empty = {.L = L, .cell = blocks->cell, .up = (int)luaL_checkinteger(L, 5)};
    BlockFaces *faces = binding_push_array(L);
    binding_need(L, !chunk || blocks_faces(blocks, chunk, CAROM_ALL, faces));
    bool shown[KIND_LIMIT + 1] = {false};
    for (size_t i = 0; i < faces->count; i++)
        shown[faces->items[i].kind] = true;
    lua_newtable(L);
    for (int kind = 1, count = 0; kind <= KIND_LIMIT; kind++) {
        if (shown[kind]) {
            push_mesh(empty, faces, kind);
            lua_rawseti(L, -2, ++count);
        }
    }
    ARRAY_FREE(*faces);
    return 1;
}

const luaL_Reg block_mesh_functions[] = {{"blocks_meshes", meshes}, {NULL, NULL}};
