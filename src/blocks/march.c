/* Finds the blocks that a swept box meets. Nodes, chunks and bricks are all 4 by 4 by 4, and are crossed in
 * the same way: slice by slice along the axis of the longest travel, with the lanes that the box covers in
 * each slice as a mask. Empty space is thus passed at the largest scale at which it is empty, and a hit ends
 * the march. */
#include "blocks/blocks.h"

/* The box is widened by this many cells, and by this share of its coordinates, against rounding. */
static const double MARGIN = 1e-6, MARGIN_SHARE = 1e-14;

/* Lengths are in cells. */
typedef struct {
    const Blocks *blocks;
    const PieceQuery *query;
    double low[3], high[3], delta[3]; /* the box at time 0, and its travel */
    int major;
    double speed, pace; /* along the major axis: cells in a unit of time, and time in a cell with a sign */
    bool descending;    /* within a slice, the higher lanes are the nearer */
} March;

/* What is being crossed: a node, a chunk, or one brick of a chunk. */
typedef struct {
    const Branch *branch;
    Cell corner;
    int shift;
} Level;

/* For each axis, the lanes that are below 0, 1, 2, 3 and 4 on it. */
static const uint64_t BELOW[3][5] = {
    {0, 0x1111111111111111U, 0x3333333333333333U, 0x7777777777777777U, UINT64_MAX},
    {0, 0x000f000f000f000fU, 0x00ff00ff00ff00ffU, 0x0fff0fff0fff0fffU, UINT64_MAX},
    {0, 0x000000000000ffffU, 0x00000000ffffffffU, 0x0000ffffffffffffU, UINT64_MAX}};

/* The lanes within the box around all that the mover covers in a span of time. */
INLINE uint64_t lanes_covered(const March *march, const Level *level, Interval span)
{
    uint64_t lanes = UINT64_MAX;
    double side = 4 << level->shift;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        double first = march->delta[axis] * span.low, last = march->delta[axis] * span.high;
        double low = march->low[axis] + lesser(first, last) - level->corner.at[axis];
        double high = march->high[axis] + greater(first, last) - level->corner.at[axis];
        if (high < 0 || low >= side)
            return 0;
        lanes &= ~BELOW[axis][(int32_t)greater(low, 0) >> level->shift] &
                 BELOW[axis][((int32_t)lesser(high, side - 1) >> level->shift) + 1];
    }
    return lanes;
}

static void visit_parts(const March *march, const Chunk *chunk, unsigned index, Interval span)
{
    const PieceQuery *query = march->query;
    const SweptAabb *swept = &query->swept;
    const BlockKind *kind = &march->blocks->kinds[chunk_kind(chunk, index)];
    Vec from = vec_sub(swept->from, blocks_point(march->blocks, index_cell(chunk->corner, index)));
    Vec first = vec_along(from, swept->delta, span.low), last = vec_along(from, swept->delta, span.high);
    Bounds reach = bounds_grow((Bounds){vec_min(first, last), vec_max(first, last)},
                               vec_add(swept->half, vec_all(MARGIN * march->blocks->cell)));
    for (uint32_t part = 0; part < kind->parts.count; part++)
        if (bounds_meet(reach, kind->parts.items[part].bounds))
            query->visitor(query->context, blocks_piece(march->blocks, chunk, index, part));
}

/* For a cell, or for a brick or chunk of one kind that starts at the index. False if that has to be taken
 * apart, because its blocks are not cubes. */
INLINE bool visit_whole(const March *march, const Chunk *chunk, unsigned index)
{
    const BlockKind *kind = &march->blocks->kinds[chunk_kind(chunk, index)];
    if (!(kind->contents & march->query->mask))
        return true;
    if (!kind->shape)
        march->query->visitor(march->query->context, blocks_piece(march->blocks, chunk, index, 0));
    return !kind->shape;
}

/* NOLINTBEGIN(misc-no-recursion): as deep as the tree */

static void cross(const March *march, const Level *level, Interval span);

INLINE void enter_lane(const March *march, const Level *level, unsigned lane, Interval span)
{
    const Branch *branch = level->branch;
    if (level->shift == CELL_SHIFT) {
        unsigned index = cell_lane(level->corner, BRICK_SHIFT) * LANES + lane;
        if (!visit_whole(march, (const Chunk *)branch, index))
            visit_parts(march, (const Chunk *)branch, index, span);
        return;
    }
    if (level->shift == BRICK_SHIFT) {
        const Chunk *chunk = (const Chunk *)branch;
        if (!chunk_is_mixed(chunk, lane) && visit_whole(march, chunk, lane * LANES))
            return;
    } else {
        branch = ((const TreeNode *)branch)->children[lane];
        const Chunk *chunk = (const Chunk *)branch;
        if (level->shift == CHUNK_SHIFT && chunk->uniform && visit_whole(march, chunk, 0))
            return;
    }
    cross(march, &(Level){branch, lane_corner(level->corner, lane, level->shift), level->shift - 2}, span);
}

static void enter_lanes(const March *march, const Level *level, uint64_t lanes, Interval span)
{
    while (lanes && span.low <= *march->query->limit) {
        unsigned lane = march->descending ? LANES - 1 - (unsigned)__builtin_clzll(lanes) : lowest_lane(lanes);
        lanes ^= (uint64_t)1 << lane;
        enter_lane(march, level, lane, span);
    }
}

/* The part of a span in which the box is in one slice. */
INLINE Interval slice_span(const March *march, const Level *level, int slice, Interval span)
{
    int axis = march->major;
    double low = level->corner.at[axis] + (slice << level->shift), high = low + (1 << level->shift);
    double a = (low - march->high[axis]) * march->pace, b = (high - march->low[axis]) * march->pace;
    return (Interval){greater(span.low, lesser(a, b)),
                      lesser(lesser(span.high, *march->query->limit), greater(a, b))};
}

static void cross(const March *march, const Level *level, Interval span)
{
    span.high = lesser(span.high, *march->query->limit);
    uint64_t lanes = lanes_covered(march, level, span);
    lanes &= level->shift == CELL_SHIFT ? UINT64_MAX : level->branch->occupied;
    if (march->speed * (span.high - span.low) <= 1 << level->shift) {
        enter_lanes(march, level, lanes, span);
        return;
    }
    for (int step = 0; lanes && step < 4; step++) {
        int slice = march->pace > 0 ? step : 3 - step;
        uint64_t sliced = lanes & BELOW[march->major][slice + 1] & ~BELOW[march->major][slice];
        if (!sliced)
            continue;
        lanes ^= sliced;
        Interval part = slice_span(march, level, slice, span);
        if (part.low <= part.high)
            enter_lanes(march, level, sliced & lanes_covered(march, level, part), part);
    }
}

/* NOLINTEND(misc-no-recursion) */

/* Most moves are short, and lie within one lane of the upper nodes. This goes down through those in whole
 * numbers. False if it comes to an empty lane. */
INLINE bool skip_upper_nodes(const March *march, Level *level)
{
    const double last = (4 << ROOT_SHIFT) - 1;
    Cell low;
    int32_t spread = 0, outside = 0;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        double travel = march->delta[axis] * *march->query->limit;
        low.at[axis] = (int32_t)clamp(march->low[axis] + lesser(travel, 0), 0, last);
        spread |= low.at[axis] ^ (int32_t)clamp(march->high[axis] + greater(travel, 0), 0, last);
        outside |= low.at[axis] ^ level->corner.at[axis];
    }
    if (outside >> (level->shift + 2))
        return true;
    for (; level->branch && level->shift > CHUNK_SHIFT && !(spread >> level->shift); level->shift -= 2) {
        unsigned lane = cell_lane(low, level->shift);
        level->branch = ((const TreeNode *)level->branch)->children[lane];
        level->corner = lane_corner(level->corner, lane, level->shift);
    }
    return level->branch != NULL;
}

void blocks_march(const carom_shape *shape, const PieceQuery *query)
{
    const Blocks *blocks = shape->data;
    const BlockStore *store = &blocks->store;
    if (!store->top || !(shape->contents & query->mask))
        return;
    March march = {.blocks = blocks, .query = query};
    double scale = 1 / blocks->cell;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        double from = vec_at(query->swept.from, axis) * scale,
               delta = vec_at(query->swept.delta, axis) * scale;
        double half =
            vec_at(query->swept.half, axis) * scale + MARGIN + (fabs(from) + fabs(delta)) * MARGIN_SHARE;
        march.low[axis] = from - half + CELL_BIAS;
        march.high[axis] = from + half + CELL_BIAS;
        march.delta[axis] = delta;
        if (fabs(delta) > march.speed) {
            march.major = axis;
            march.speed = fabs(delta);
        }
    }
    march.pace = march.speed > 0 ? 1 / march.delta[march.major] : 0;
    march.descending = march.delta[march.major == 2 ? 1 : 2] < 0;
    Level level = {&store->top->branch, store->top_corner, store->top_shift};
    if (skip_upper_nodes(&march, &level))
        cross(&march, &level, (Interval){lesser(query->start, *query->limit), *query->limit});
}
