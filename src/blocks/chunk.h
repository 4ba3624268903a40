/* A chunk is 16 cells each way, in 4 by 4 by 4 bricks of 4 by 4 by 4 cells. A cell is a byte, its kind. A
 * brick whose cells are all alike is kept as one byte. Equal chunks are laid out alike, however they came
 * about. */
#ifndef CAROM_BLOCKS_CHUNK_H
#define CAROM_BLOCKS_CHUNK_H

#include "base/memory.h"

/* Each level, from a brick up to the root of the tree, has 64 lanes: x + 4 y + 16 z. A level's shift is the
 * logarithm of a lane's width in cells. */
enum { LANES = 64, CELL_SHIFT = 0, BRICK_SHIFT = 2, CHUNK_SHIFT = 4 };
enum { CHUNK_SIDE = 1 << CHUNK_SHIFT, CHUNK_CELLS = LANES * LANES };

/* A script's indices run from -CELL_LIMIT to before CELL_LIMIT. Here they have CELL_BIAS added, which makes
 * them positive, and keeps the origin well inside one node of every level of the tree. */
enum { CELL_LIMIT = 1 << 22, CELL_BIAS = 0x666660 };

typedef struct {
    int32_t at[3];
} Cell;

/* Both ends are included. */
typedef struct {
    Cell low, high;
} CellRange;

#define CELL_RANGE_EMPTY ((CellRange){{{INT32_MAX, INT32_MAX, INT32_MAX}}, {{-1, -1, -1}}})

/* What chunks and the nodes above them start with. A branch with several references must not change. */
typedef struct {
    uint64_t occupied; /* the lanes that hold any block */
    uint64_t hash;     /* zero until it is needed */
    uint32_t references;
} Branch;

typedef struct {
    Branch branch;
    uint64_t mixed; /* the bricks whose cells differ */
    Cell corner;
    uint32_t slot; /* see store.h */
    uint8_t brick_count;
    bool uniform;
    uint8_t lanes[LANES]; /* a brick's kind or, if it is mixed, its place in `bricks` */
    uint8_t bricks[][LANES];
} Chunk;

/* A chunk unpacked: brick after brick. */
typedef struct {
    uint8_t kinds[CHUNK_CELLS];
} ChunkCells;

INLINE unsigned cell_lane(Cell cell, int shift)
{
    return (unsigned)((cell.at[0] >> shift & 3) | (cell.at[1] >> shift & 3) << 2 |
                      (cell.at[2] >> shift & 3) << 4);
}

INLINE Cell lane_corner(Cell corner, unsigned lane, int shift)
{
    return (Cell){{corner.at[0] + (int32_t)((lane & 3) << shift),
                   corner.at[1] + (int32_t)((lane >> 2 & 3) << shift),
                   corner.at[2] + (int32_t)((lane >> 4) << shift)}};
}

INLINE unsigned lowest_lane(uint64_t lanes)
{
    return (unsigned)__builtin_ctzll(lanes);
}

INLINE Cell chunk_corner(Cell cell)
{
    return (Cell){{cell.at[0] & -CHUNK_SIDE, cell.at[1] & -CHUNK_SIDE, cell.at[2] & -CHUNK_SIDE}};
}

/* A cell's place in ChunkCells, and back. */
INLINE unsigned cell_index(Cell cell)
{
    return cell_lane(cell, BRICK_SHIFT) * LANES + cell_lane(cell, CELL_SHIFT);
}

INLINE Cell index_cell(Cell corner, unsigned index)
{
    return lane_corner(lane_corner(corner, index / LANES, BRICK_SHIFT), index % LANES, CELL_SHIFT);
}

INLINE CellRange cell_cube(Cell corner, int32_t side)
{
    return (CellRange){corner, {{corner.at[0] + side - 1, corner.at[1] + side - 1, corner.at[2] + side - 1}}};
}

INLINE CellRange range_join(CellRange a, CellRange b)
{
    for (int axis = 0; axis < 3; axis++) {
        a.low.at[axis] = a.low.at[axis] < b.low.at[axis] ? a.low.at[axis] : b.low.at[axis];
        a.high.at[axis] = a.high.at[axis] > b.high.at[axis] ? a.high.at[axis] : b.high.at[axis];
    }
    return a;
}

INLINE bool range_holds(CellRange outer, CellRange inner)
{
    bool holds = true;
    for (int axis = 0; axis < 3; axis++)
        holds &= outer.low.at[axis] <= inner.low.at[axis] && inner.high.at[axis] <= outer.high.at[axis];
    return holds;
}

INLINE bool chunk_is_mixed(const Chunk *chunk, unsigned brick)
{
    return chunk->mixed >> brick & 1;
}

INLINE uint8_t chunk_kind(const Chunk *chunk, unsigned index)
{
    unsigned brick = index / LANES;
    return chunk_is_mixed(chunk, brick) ? chunk->bricks[chunk->lanes[brick]][index % LANES]
                                        : chunk->lanes[brick];
}

INLINE size_t chunk_bytes(const Chunk *chunk)
{
    return sizeof *chunk + (size_t)chunk->brick_count * LANES;
}

INLINE bool brick_is_uniform(const uint8_t kinds[LANES])
{
    return memcmp(kinds, kinds + 1, LANES - 1) == 0;
}

/* In these, NULL stands for an empty chunk. */
void chunk_read_brick(const Chunk *chunk, unsigned brick, uint8_t kinds[LANES]);
void chunk_unpack(const Chunk *chunk, ChunkCells *cells);
bool chunks_equal(const Chunk *a, const Chunk *b);

/* Lists the indices of the cells that differ, and gives their count. */
size_t chunks_differ_at(const Chunk *a, const Chunk *b, uint16_t indices[CHUNK_CELLS]);

/* These give a new chunk with one reference, which may hold no block, or NULL when memory runs out. */
Chunk *chunk_pack(const ChunkCells *cells);
Chunk *chunk_uniform(uint8_t kind);
Chunk *chunk_with_brick(const Chunk *chunk, unsigned brick, const uint8_t kinds[LANES]);

uint64_t chunk_hash(const Chunk *chunk);

#endif
