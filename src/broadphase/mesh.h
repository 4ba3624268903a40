/* The triangles of a finished model, packed without loss: each comes back by its number, bit for bit as it
 * was given, and without a branch. Only the narrowphase reads them; culling has copies of its own (packet.h).
 *
 * - A coordinate keeps the leading bytes of its double, as many as any vertex needs on that axis: two or
 * three for whole numbers, five for floats, at worst all eight.
 * - Indices are in blocks, each as its least value and offsets from that in as few bits as they need. This is
 *   known as frame-of-reference coding. */
#ifndef CAROM_BROADPHASE_MESH_H
#define CAROM_BROADPHASE_MESH_H

#include "base/vec.h"

/* Seen from the front, the corners run anticlockwise. */
typedef struct {
    uint32_t corners[3];
    uint32_t material;
} Triangle;

enum { BLOCK_TRIANGLES = 64, INDEX_WIDTH_BITS = 6 };

typedef struct {
    uint32_t least;
    uint32_t layout; /* the bits that each offset takes; above that, their sum over the blocks before */
} IndexBlock;

typedef struct {
    IndexBlock *blocks;
    uint8_t *offsets;
} PackedIndices;

/* All zero is empty. */
typedef struct {
    uint8_t *coordinates;
    size_t stride;     /* bytes from one vertex to the next */
    size_t ends[3];    /* of each axis's bytes within a vertex */
    uint64_t masks[3]; /* the bits of a double that those bytes hold */
    PackedIndices corners, materials;
    size_t bytes;
} Mesh;

/* False when memory runs out. The mesh must be freed either way. */
bool mesh_pack(Mesh *mesh, const Vec *vertices, size_t vertex_count, const Triangle *triangles,
               size_t triangle_count);
void mesh_free(Mesh *mesh);

/* Packed words have their low byte first. This converts either way. */
INLINE uint64_t mesh_byte_order(uint64_t word)
{
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    return __builtin_bswap64(word);
#else
    return word;
#endif
}

INLINE uint64_t mesh_word(const uint8_t *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return mesh_byte_order(word);
}

/* Reads a triangle's indices, of which every triangle has `count`. */
INLINE void mesh_indices(const PackedIndices *packed, size_t triangle, size_t count, uint32_t *indices)
{
    IndexBlock block = packed->blocks[triangle / BLOCK_TRIANGLES];
    size_t width = block.layout & ((1U << INDEX_WIDTH_BITS) - 1);
    const uint8_t *offsets = packed->offsets + 8 * count * (size_t)(block.layout >> INDEX_WIDTH_BITS);
    size_t bit = triangle % BLOCK_TRIANGLES * count * width;
    uint64_t mask = ((uint64_t)1 << width) - 1;
#pragma GCC unroll 3
    for (size_t i = 0; i < count; i++, bit += width)
        indices[i] = block.least + (uint32_t)(mesh_word(offsets + bit / 8) >> bit % 8 & mask);
}

/* The array begins with a spare word, so this reads the word that ends with the coordinate's last byte. */
INLINE double mesh_coordinate(const Mesh *mesh, const uint8_t *vertex, int axis)
{
    uint64_t bits = mesh_word(vertex + mesh->ends[axis]) & mesh->masks[axis];
    double coordinate;
    memcpy(&coordinate, &bits, sizeof coordinate);
    return coordinate;
}

INLINE Vec mesh_vertex(const Mesh *mesh, size_t index)
{
    const uint8_t *vertex = mesh->coordinates + index * mesh->stride;
    return vec(mesh_coordinate(mesh, vertex, 0), mesh_coordinate(mesh, vertex, 1),
               mesh_coordinate(mesh, vertex, 2));
}

INLINE uint32_t mesh_material(const Mesh *mesh, size_t triangle)
{
    uint32_t material;
    mesh_indices(&mesh->materials, triangle, 1, &material);
    return material;
}

INLINE Triangle mesh_triangle(const Mesh *mesh, size_t index)
{
    Triangle triangle = {.material = mesh_material(mesh, index)};
    mesh_indices(&mesh->corners, index, 3, triangle.corners);
    return triangle;
}

#endif
