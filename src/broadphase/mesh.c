#include "broadphase/mesh.h"

#include "base/memory.h"

enum { WORD = sizeof(uint64_t) };

static void *allocate(Mesh *mesh, size_t bytes)
{
    mesh->bytes += bytes;
    return memory_allocate(bytes, 1);
}

static void put_word(uint8_t *bytes, uint64_t word)
{
    word = mesh_byte_order(word);
    memcpy(bytes, &word, sizeof word);
}

INLINE uint64_t bits_of(Vec vertex, int axis)
{
    double coordinate = vec_at(vertex, axis);
    uint64_t bits;
    memcpy(&bits, &coordinate, sizeof bits);
    return bits;
}

static bool pack_vertices(Mesh *mesh, const Vec *vertices, size_t count)
{
    /* Every axis keeps at least the byte with the sign. */
    uint64_t used[3] = {1ULL << 63, 1ULL << 63, 1ULL << 63};
    for (size_t i = 0; i < count; i++)
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++)
            used[axis] |= bits_of(vertices[i], axis);
    size_t dropped[3];
    for (int axis = 0; axis < 3; axis++) {
        dropped[axis] = (size_t)__builtin_ctzll(used[axis]) / 8;
        mesh->masks[axis] = UINT64_MAX << 8 * dropped[axis];
        mesh->ends[axis] = mesh->stride += WORD - dropped[axis];
    }
    mesh->coordinates = allocate(mesh, WORD + count * mesh->stride + WORD);
    if (!mesh->coordinates)
        return false;
    put_word(mesh->coordinates, 0);
    uint8_t *end = mesh->coordinates + WORD;
    for (size_t i = 0; i < count; i++) {
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            put_word(end, bits_of(vertices[i], axis) >> 8 * dropped[axis]);
            end += WORD - dropped[axis];
        }
    }
    return true;
}

/* The corners of the triangles if `each` is 3, and their materials if it is 1. */
typedef struct {
    const Triangle *triangles;
    size_t count, each;
} IndexSource;

/* Gives how many there are. */
static size_t read_block(IndexSource source, size_t block, uint32_t indices[3 * BLOCK_TRIANGLES])
{
    size_t count = 0;
    for (size_t i = block * BLOCK_TRIANGLES; i < source.count && i < (block + 1) * BLOCK_TRIANGLES; i++) {
        if (source.each == 1)
            indices[count] = source.triangles[i].material;
        else
            memcpy(indices + count, source.triangles[i].corners, sizeof source.triangles[i].corners);
        count += source.each;
    }
    return count;
}

/* Its layout is only the width so far. */
static IndexBlock measure_block(const uint32_t *indices, size_t count)
{
    uint32_t least = UINT32_MAX, most = 0;
    for (size_t i = 0; i < count; i++) {
        least = indices[i] < least ? indices[i] : least;
        most = indices[i] > most ? indices[i] : most;
    }
    return (IndexBlock){least, most > least ? 32 - (uint32_t)__builtin_clz(most - least) : 0};
}

static void write_block(uint8_t *offsets, IndexBlock block, const uint32_t *indices, size_t count)
{
    uint64_t waiting = 0;
    size_t width = block.layout & ((1U << INDEX_WIDTH_BITS) - 1), bits = 0;
    for (size_t i = 0; i < count; i++) {
        waiting |= (uint64_t)(indices[i] - block.least) << bits;
        put_word(offsets, waiting);
        bits += width;
        offsets += bits / 8;
        waiting >>= bits / 8 * 8;
        bits %= 8;
    }
}

static bool pack_indices(Mesh *mesh, PackedIndices *packed, IndexSource source)
{
    size_t blocks = (source.count + BLOCK_TRIANGLES - 1) / BLOCK_TRIANGLES;
    uint32_t indices[3 * BLOCK_TRIANGLES], widths = 0;
    packed->blocks = allocate(mesh, blocks * sizeof *packed->blocks);
    if (!packed->blocks)
        return false;
    for (size_t i = 0; i < blocks; i++) {
        IndexBlock block = measure_block(indices, read_block(source, i, indices));
        packed->blocks[i] = (IndexBlock){block.least, widths << INDEX_WIDTH_BITS | block.layout};
        widths += block.layout;
    }
    packed->offsets = allocate(mesh, WORD * source.each * widths + WORD);
    if (!packed->offsets)
        return false;
    for (size_t i = 0; i < blocks; i++) {
        IndexBlock block = packed->blocks[i];
        write_block(packed->offsets + WORD * source.each * (block.layout >> INDEX_WIDTH_BITS), block, indices,
                    read_block(source, i, indices));
    }
    return true;
}

bool mesh_pack(Mesh *mesh, const Vec *vertices, size_t vertex_count, const Triangle *triangles,
               size_t triangle_count)
{
    return triangle_count == 0 ||
           (pack_vertices(mesh, vertices, vertex_count) &&
            pack_indices(mesh, &mesh->corners, (IndexSource){triangles, triangle_count, 3}) &&
            pack_indices(mesh, &mesh->materials, (IndexSource){triangles, triangle_count, 1}));
}

void mesh_free(Mesh *mesh)
{
    memory_free(mesh->coordinates);
    memory_free(mesh->corners.blocks);
    memory_free(mesh->corners.offsets);
    memory_free(mesh->materials.blocks);
    memory_free(mesh->materials.offsets);
    *mesh = (Mesh){0};
}
