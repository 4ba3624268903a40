#include "blocks/blocks.h"

typedef struct {
    const BlockKind *kind;
    const BlockPart *part; /* NULL for a cube */
    Cell corner;
    int32_t side; /* in cells */
} Piece;

INLINE Piece piece_of(const carom_shape *shape, uint32_t number)
{
    const Blocks *blocks = shape->data;
    uint32_t block = number >> blocks->part_bits, index = block % CHUNK_CELLS;
    const Chunk *chunk = blocks->store.slots.items[block / CHUNK_CELLS];
    Piece piece = {&blocks->kinds[chunk_kind(chunk, index)], NULL, index_cell(chunk->corner, index), 1};
    if (piece.kind->shape)
        piece.part = &piece.kind->parts.items[number - (block << blocks->part_bits)];
    else if (!chunk_is_mixed(chunk, index / LANES))
        piece.side = chunk->uniform ? CHUNK_SIDE : 1 << BRICK_SHIFT;
    return piece;
}

static Convex piece_convex(const carom_shape *shape, uint32_t number, int up)
{
    (void)up;
    const Blocks *blocks = shape->data;
    Piece piece = piece_of(shape, number);
    Vec corner = blocks_point(blocks, piece.corner);
    if (piece.part) {
        Convex solid = piece.part->solid;
        solid.origin = vec_add(solid.origin, corner);
        return solid;
    }
    double half = blocks->cell * piece.side / 2;
    return (Convex){.core = &polytope_cube,
                    .origin = vec_add(corner, vec_all(half)),
                    .aligned = true,
                    .basis = {{half, 0, 0}, {0, half, 0}, {0, 0, half}},
                    .normals = MATRIX_IDENTITY};
}

static bool piece_triangle(const carom_shape *shape, uint32_t number, int up, Vec corners[3])
{
    (void)up;
    Piece piece = piece_of(shape, number);
    if (!piece.part || !piece.part->is_triangle)
        return false;
    for (int i = 0; i < 3; i++)
        corners[i] = vec_add(piece.part->corners[i], blocks_point(shape->data, piece.corner));
    return true;
}

static uint32_t piece_contents(const carom_shape *shape, uint32_t number)
{
    return piece_of(shape, number).kind->contents;
}

static uint32_t piece_surface(const carom_shape *shape, uint32_t number, Vec direction)
{
    (void)direction;
    return piece_of(shape, number).kind->surface;
}

static bool piece_precedes(const carom_shape *shape, uint32_t a, uint32_t b)
{
    const Blocks *blocks = shape->data;
    const Chunk *first = blocks->store.slots.items[(a >> blocks->part_bits) / CHUNK_CELLS];
    const Chunk *second = blocks->store.slots.items[(b >> blocks->part_bits) / CHUNK_CELLS];
    for (int axis = 2; first != second && axis >= 0; axis--)
        if (first->corner.at[axis] != second->corner.at[axis])
            return first->corner.at[axis] < second->corner.at[axis];
    return a < b;
}

/* The low bits of the indices of the piece's cell that is nearest to the point. */
static uint32_t reported_piece(const carom_shape *shape, uint32_t number, Vec point)
{
    const Blocks *blocks = shape->data;
    Piece piece = piece_of(shape, number);
    uint32_t reported = 0;
    for (int axis = 2; axis >= 0; axis--) {
        int32_t low = piece.corner.at[axis] - CELL_BIAS;
        int32_t index = low + (int32_t)clamp(vec_at(point, axis) / blocks->cell - low, 0, piece.side - 1);
        reported = reported << REPORTED_BITS | ((uint32_t)index & ((1U << REPORTED_BITS) - 1));
    }
    return reported;
}

static Bounds present_bounds(const carom_shape *shape)
{
    const Blocks *blocks = shape->data;
    return blocks->store.root ? blocks_bounds(blocks, tree_range(blocks->store.root)) : (Bounds){0};
}

Blocks *blocks_create(double cell, unsigned kind_count)
{
    Blocks *blocks = memory_zeroed(1, sizeof *blocks + (kind_count + 1) * sizeof(BlockKind));
    if (!blocks)
        return NULL;
    blocks->cell = cell;
    blocks->store.kind_limit = kind_count;
    blocks->ops = (ShapeOps){.convex = piece_convex,
                             .triangulate = blocks_triangulate,
                             .free_data = blocks_free,
                             .visit_pieces = blocks_march,
                             .contents = piece_contents,
                             .surface = piece_surface,
                             .precedes = piece_precedes,
                             .reported_piece = reported_piece,
                             .present_bounds = present_bounds};
    return blocks;
}

void blocks_free(void *blocks)
{
    Blocks *own = blocks;
    for (unsigned kind = 1; kind <= own->store.kind_limit; kind++)
        kind_free(&own->kinds[kind]);
    block_store_free(&own->store);
    memory_free(own);
}

carom_shape *shape_from_blocks(Blocks *blocks)
{
    uint32_t contents = 0;
    for (const BlockKind *kind = blocks->kinds; kind <= blocks->kinds + blocks->store.kind_limit; kind++) {
        contents |= kind->contents;
        while (kind->parts.count > (size_t)1 << blocks->part_bits)
            blocks->part_bits++;
        for (size_t i = 0; i < kind->parts.count; i++)
            if (kind->parts.items[i].is_triangle)
                blocks->ops.triangle = piece_triangle;
    }
    blocks->store.chunk_limit = (UINT32_MAX / CHUNK_CELLS + 1) >> blocks->part_bits;
    carom_shape *shape =
        shape_create(SHAPE_COMPOSITE, &blocks->ops, vec_all(0), vec_all(blocks->cell * CELL_LIMIT), blocks);
    if (shape)
        shape->contents = contents;
    return shape;
}

/* The kinds' parts stay the original's. */
static void free_frozen(void *blocks)
{
    block_store_free(&((Blocks *)blocks)->store);
    memory_free(blocks);
}

carom_shape *blocks_freeze(carom_shape *original)
{
    const Blocks *blocks = original->data;
    size_t bytes = sizeof *blocks + (blocks->store.kind_limit + 1) * sizeof(BlockKind);
    Blocks *copy = memory_allocate(1, bytes);
    if (copy)
        memcpy(copy, blocks, bytes);
    if (!copy || !block_store_copy(&copy->store, &blocks->store)) {
        memory_free(copy);
        return NULL;
    }
    copy->ops.free_data = free_frozen;
    carom_shape *shape = shape_create(SHAPE_COMPOSITE, &copy->ops, original->center, original->half, copy);
    if (shape) {
        shape->contents = original->contents;
        shape->original = shape_retain(original);
    }
    return shape;
}

Blocks *shape_blocks(const carom_shape *shape)
{
    return shape->ops->visit_pieces == blocks_march ? shape->data : NULL;
}
