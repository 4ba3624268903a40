/* Builds a static BVH from the top down with the binned surface area heuristic (SAH). A node keeps splitting
 * its largest range of leaves in two until it has eight ranges. */
#include "broadphase/bvh.h"

#include "base/simd.h"

/* Deeper than HEURISTIC_DEPTH, ranges are halved whatever their boxes, which bounds the depth for any input.
 * A split is chosen from at most twice SAMPLE of the range's leaves. */
enum { BINS = 16, SAMPLE = 2048, HEURISTIC_DEPTH = BVH_DEPTH_LIMIT - 12 };

/* A box is an F8 laid out as a BvhLeaf, so that one `min` joins two. */
typedef struct {
    F8 box;
    BvhLeaf *leaves;
    size_t count;
} Range;

typedef struct {
    F8 box;
    size_t count;
} Bin;

typedef struct {
    float start[3], scale[3];
} Binning;

typedef struct {
    int axis, bin;
    float cost;
} Split;

INLINE F8 box_of(const BvhLeaf *leaf)
{
    return f8_load((const float *)(const void *)leaf);
}

/* Half the surface: in proportion to the chance that a ray meets the box. */
INLINE float area_of(F8 box)
{
    float lanes[8];
    f8_store(lanes, box);
    float x = lanes[0] + lanes[4], y = lanes[1] + lanes[5], z = lanes[2] + lanes[6];
    return x * y + y * z + z * x;
}

static BvhEntry entry_of(const BvhLeaf *leaf)
{
    const float *low = leaf->low, *negated = leaf->negated_high;
    return (BvhEntry){{{low[0], low[1], low[2]}, {-negated[0], -negated[1], -negated[2]}},
                      BVH_ITEM | leaf->item,
                      leaf->contents};
}

static Range range_of(BvhLeaf *leaves, size_t count)
{
    Range range = {f8_all(INFINITY), leaves, count};
    for (size_t i = 0; i < count; i++)
        range.box = f8_min(box_of(&leaves[i]), range.box);
    return range;
}

static Binning binning_for(const Range *range, size_t stride)
{
    FloatBox middles = FLOAT_BOX_EMPTY;
    for (size_t i = 0; i < range->count; i += stride) {
        FloatBox middle;
        for (int axis = 0; axis < 3; axis++)
            middle.low[axis] = middle.high[axis] =
                range->leaves[i].low[axis] - range->leaves[i].negated_high[axis];
        middles = float_box_join(middles, middle);
    }
    Binning binning;
    for (int axis = 0; axis < 3; axis++) {
        float width = middles.high[axis] - middles.low[axis];
        binning.start[axis] = middles.low[axis];
        binning.scale[axis] = width > 1e-12F ? (BINS - 0.01F) / width : 0;
    }
    return binning;
}

/* For a sampled leaf it is from 0 to below BINS. */
INLINE float place_of(const Binning *binning, const BvhLeaf *leaf, int axis)
{
    return (leaf->low[axis] - leaf->negated_high[axis] - binning->start[axis]) * binning->scale[axis];
}

INLINE float cost_of(Bin part)
{
    return area_of(part.box) * (float)part.count;
}

INLINE Bin bin_join(Bin a, Bin b)
{
    return (Bin){f8_min(a.box, b.box), a.count + b.count};
}

static void improve_split(Split *best, const Bin *bins, int axis)
{
    Bin above[BINS], sum = {f8_all(INFINITY), 0};
    for (int i = BINS - 1; i > 0; i--)
        above[i] = sum = bin_join(bins[i], sum);
    sum = (Bin){f8_all(INFINITY), 0};
    for (int i = 0; i + 1 < BINS && above[i + 1].count; i++) {
        if (bins[i].count == 0)
            continue;
        sum = bin_join(bins[i], sum);
        float cost = cost_of(sum) + cost_of(above[i + 1]);
        if (cost < best->cost)
            *best = (Split){axis, i, cost};
    }
}

static Split choose_split(const Range *range, size_t stride, const Binning *binning)
{
    Bin bins[3][BINS];
    for (int i = 0; i < 3 * BINS; i++)
        bins[i / BINS][i % BINS] = (Bin){f8_all(INFINITY), 0};
    for (size_t i = 0; i < range->count; i += stride) {
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            Bin *bin = &bins[axis][(int)place_of(binning, &range->leaves[i], axis)];
            *bin = bin_join((Bin){box_of(&range->leaves[i]), 1}, *bin);
        }
    }
    Split best = {.axis = -1, .cost = INFINITY};
    for (int axis = 0; axis < 3; axis++)
        improve_split(&best, bins[axis], axis);
    return best;
}

static size_t partition(const Range *range, const Binning *binning, Split split)
{
    BvhLeaf *leaves = range->leaves;
    size_t below = 0;
    for (size_t i = 0; i < range->count; i++) {
        BvhLeaf leaf = leaves[i];
        leaves[i] = leaves[below];
        leaves[below] = leaf;
        below += place_of(binning, &leaf, split.axis) < (float)(split.bin + 1);
    }
    return below;
}

/* Leaves the first part in `range` and gives the second. */
static Range split_range(Range *range, bool by_heuristic)
{
    Range whole = *range;
    size_t stride = whole.count / SAMPLE | 1;
    Binning binning = binning_for(&whole, stride);
    Split split = by_heuristic ? choose_split(&whole, stride, &binning) : (Split){.axis = -1};
    *range = range_of(whole.leaves, split.axis < 0 ? whole.count / 2 : partition(&whole, &binning, split));
    return range_of(whole.leaves + range->count, whole.count - range->count);
}

/* The widest range worth opening: one too large for a node, or one whose leaves all fit in the free lanes. */
static int range_to_open(const Range *ranges, size_t count, bool by_heuristic)
{
    int best = -1;
    float most = -1;
    for (size_t i = 0; i < count; i++) {
        size_t size = ranges[i].count;
        float weight = by_heuristic ? area_of(ranges[i].box) : (float)size;
        if (size > 1 && (size > BVH_WIDTH || count + size - 1 <= BVH_WIDTH) && weight > most) {
            most = weight;
            best = (int)i;
        }
    }
    return best;
}

static size_t divide(Range whole, int depth, Range *ranges)
{
    size_t count = 1;
    ranges[0] = whole;
    while (count < BVH_WIDTH) {
        int chosen = range_to_open(ranges, count, depth < HEURISTIC_DEPTH);
        if (chosen < 0)
            break;
        Range *range = &ranges[chosen];
        if (range->count > BVH_WIDTH) {
            ranges[count++] = split_range(range, depth < HEURISTIC_DEPTH);
            continue;
        }
        for (size_t i = 1; i < range->count; i++)
            ranges[count++] = range_of(range->leaves + i, 1);
        *range = range_of(range->leaves, 1);
    }
    return count;
}

/* NOLINTNEXTLINE(misc-no-recursion): once a level, up to BVH_DEPTH_LIMIT */
static bool build_node(Bvh *bvh, Range whole, int depth, BvhEntry *summary)
{
    if (!bvh_reserve(bvh, bvh->count + (size_t)1))
        return false;
    uint32_t node = bvh->count++;
    Range ranges[BVH_WIDTH];
    size_t count = divide(whole, depth, ranges);
    for (unsigned lane = 0; lane < BVH_WIDTH; lane++) {
        BvhEntry entry = lane < count ? entry_of(ranges[lane].leaves) : BVH_ENTRY_UNUSED;
        if (lane < count && ranges[lane].count > 1 && !build_node(bvh, ranges[lane], depth + 1, &entry))
            return false;
        node_set(&bvh->nodes[node], lane, entry);
    }
    *summary = bvh_summary(bvh, node);
    return true;
}

bool bvh_build(Bvh *bvh, BvhLeaf *leaves, size_t count)
{
    BvhEntry summary = {0};
    if (count && !(bvh_reserve(bvh, count / 5 + 1) && build_node(bvh, range_of(leaves, count), 0, &summary)))
        return false;
    bvh->contents = summary.contents;
    return true;
}
