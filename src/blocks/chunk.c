#include "blocks/chunk.h"

#include "base/hash.h"

static const Chunk EMPTY = {.uniform = true};

void chunk_read_brick(const Chunk *chunk, unsigned brick, uint8_t kinds[LANES])
{
    if (chunk && chunk_is_mixed(chunk, brick))
        memcpy(kinds, chunk->bricks[chunk->lanes[brick]], LANES);
    else
        memset(kinds, chunk ? chunk->lanes[brick] : 0, LANES);
}

void chunk_unpack(const Chunk *chunk, ChunkCells *cells)
{
    for (unsigned brick = 0; brick < LANES; brick++)
        chunk_read_brick(chunk, brick, &cells->kinds[(size_t)brick * LANES]);
}

bool chunks_equal(const Chunk *a, const Chunk *b)
{
    a = a ? a : &EMPTY;
    b = b ? b : &EMPTY;
    return a->mixed == b->mixed && memcmp(a->lanes, b->lanes, LANES) == 0 &&
           memcmp(a->bricks, b->bricks, (size_t)a->brick_count * LANES) == 0;
}

size_t chunks_differ_at(const Chunk *a, const Chunk *b, uint16_t indices[CHUNK_CELLS])
{
    size_t count = 0;
    for (unsigned brick = 0; brick < LANES; brick++) {
        uint8_t first[LANES], second[LANES];
        chunk_read_brick(a, brick, first);
        chunk_read_brick(b, brick, second);
        if (memcmp(first, second, LANES) == 0)
            continue;
        for (unsigned lane = 0; lane < LANES; lane++)
            if (first[lane] != second[lane])
                indices[count++] = (uint16_t)(brick * LANES + lane);
    }
    return count;
}

/* `lanes` has the kinds of the bricks that are not mixed. The caller fills in those that are. */
static Chunk *create(uint64_t occupied, uint64_t mixed, const uint8_t lanes[LANES])
{
    Chunk *chunk = memory_allocate(1, sizeof *chunk + (size_t)__builtin_popcountll(mixed) * LANES);
    if (!chunk)
        return NULL;
    *chunk =
        (Chunk){.branch = {occupied, 0, 1}, .mixed = mixed, .uniform = !mixed && brick_is_uniform(lanes)};
    memcpy(chunk->lanes, lanes, LANES);
    uint8_t count = 0;
    for (; mixed; mixed &= mixed - 1)
        chunk->lanes[lowest_lane(mixed)] = count++;
    chunk->brick_count = count;
    return chunk;
}

Chunk *chunk_pack(const ChunkCells *cells)
{
    uint64_t occupied = 0, mixed = 0;
    uint8_t lanes[LANES];
    for (size_t brick = 0; brick < LANES; brick++) {
        const uint8_t *kinds = &cells->kinds[brick * LANES];
        lanes[brick] = kinds[0];
        mixed |= (uint64_t)!brick_is_uniform(kinds) << brick;
        occupied |= (uint64_t)(kinds[0] != 0) << brick;
    }
    Chunk *chunk = create(occupied | mixed, mixed, lanes);
    for (; chunk && mixed; mixed &= mixed - 1) {
        size_t brick = lowest_lane(mixed);
        memcpy(chunk->bricks[chunk->lanes[brick]], &cells->kinds[brick * LANES], LANES);
    }
    return chunk;
}

Chunk *chunk_uniform(uint8_t kind)
{
    uint8_t lanes[LANES];
    memset(lanes, kind, LANES);
    return create(kind ? UINT64_MAX : 0, 0, lanes);
}

Chunk *chunk_with_brick(const Chunk *chunk, unsigned brick, const uint8_t kinds[LANES])
{
    const Chunk *old = chunk ? chunk : &EMPTY;
    uint64_t bit = (uint64_t)1 << brick, mixed = brick_is_uniform(kinds) ? 0 : bit;
    uint8_t lanes[LANES];
    memcpy(lanes, old->lanes, LANES);
    lanes[brick] = kinds[0];
    Chunk *made = create((old->branch.occupied & ~bit) | mixed | (kinds[0] ? bit : 0),
                         (old->mixed & ~bit) | mixed, lanes);
    if (!made)
        return NULL;
    size_t before = (size_t)__builtin_popcountll(old->mixed & (bit - 1));
    size_t after = old->brick_count - before - chunk_is_mixed(old, brick);
    memcpy(made->bricks, old->bricks, before * LANES);
    memcpy(made->bricks + (made->brick_count - after), old->bricks + (old->brick_count - after),
           after * LANES);
    if (mixed)
        memcpy(made->bricks[before], kinds, LANES);
    return made;
}

uint64_t chunk_hash(const Chunk *chunk)
{
    uint64_t hash = hash_string(hash_begin(chunk->mixed), (const char *)chunk->lanes, LANES);
    return hash_string(hash, (const char *)chunk->bricks, (size_t)chunk->brick_count * LANES);
}
