/* Builds a static BVH from the top down with the binned surface area heuristic (SAH). A node keeps splitting
 * its largest range of leaves in two until it has eight ranges. A range of up to eight marked leaves becomes
 * one item, and since that costs the same however full it is, the heuristic counts such leaves in eights. */
#include "broadphase/bvh.h"

#include "base/simd.h"

/* Deeper than HEURISTIC_DEPTH, ranges are halved whatever their boxes, which bounds the depth for any input.
 * A split is chosen from at most twice SAMPLE of the range's leaves. */
enum { BINS = 16, SAMPLE = 2048, HEURISTIC_DEPTH = BVH_DEPTH_LIMIT - 12 };

/* For its memory, a group costs this share of the average group's area on top of its own. More makes them
 * fuller, and less makes them tighter. */
static const float GROUP_TOLL = 1;

/* A box is an F8 laid out as a BvhLeaf, so that one `min` joins two. */
typedef struct {
    F8 box;
    BvhLeaf *leaves;
    size_t count;
    uint32_t grouped; /* not zero if all its leaves are marked */
} Range;

typedef struct {
    Bvh *bvh;
    BvhGrouper *grouper;
    void *context;
} Builder;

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

static Range range_of(BvhLeaf *leaves, size_t count)
{
    Range range = {f8_all(INFINITY), leaves, count, BVH_GROUPED};
    for (size_t i = 0; i < count; i++) {
        range.box = f8_min(box_of(&leaves[i]), range.box);
        range.grouped &= leaves[i].item;
    }
    return range;
}

/* The fewest items that a count of leaves can become. */
INLINE size_t items_in(size_t count, bool grouped)
{
    return grouped ? (count + BVH_WIDTH - 1) / BVH_WIDTH : count;
}

INLINE size_t range_items(const Range *range)
{
    return items_in(range->count, range->grouped);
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

INLINE float cost_of(Bin part, bool grouped, float toll)
{
    return (area_of(part.box) + toll) * (float)items_in(part.count, grouped);
}

INLINE Bin bin_join(Bin a, Bin b)
{
    return (Bin){f8_min(a.box, b.box), a.count + b.count};
}

static void improve_split(Split *best, const Bin *bins, int axis, const Range *range)
{
    bool grouped = range->grouped;
    float toll = grouped ? GROUP_TOLL * area_of(range->box) / (float)range_items(range) : 0;
    Bin above[BINS], sum = {f8_all(INFINITY), 0};
    for (int i = BINS - 1; i > 0; i--)
        above[i] = sum = bin_join(bins[i], sum);
    sum = (Bin){f8_all(INFINITY), 0};
    for (int i = 0; i + 1 < BINS && above[i + 1].count; i++) {
        if (bins[i].count == 0)
            continue;
        sum = bin_join(bins[i], sum);
        float cost = cost_of(sum, grouped, toll) + cost_of(above[i + 1], grouped, toll);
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
        improve_split(&best, bins[axis], axis, range);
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

/* Takes one unmarked leaf out of a small range, and gives it. */
static Range peel(Range *range)
{
    BvhLeaf *leaves = range->leaves, *taken = leaves;
    while (taken->item & BVH_GROUPED)
        taken++;
    BvhLeaf leaf = *taken;
    *taken = leaves[0];
    leaves[0] = leaf;
    *range = range_of(leaves + 1, range->count - 1);
    return range_of(leaves, 1);
}

/* The widest range worth opening: one too large for a node, or one whose items all fit in the free lanes. */
static int range_to_open(const Range *ranges, size_t count, bool by_heuristic)
{
    int best = -1;
    float most = -1;
    for (size_t i = 0; i < count; i++) {
        size_t size = range_items(&ranges[i]);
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
        ranges[count++] =
            range->count > BVH_WIDTH ? split_range(range, depth < HEURISTIC_DEPTH) : peel(range);
    }
    return count;
}

static bool build_item(const Builder *builder, const Range *range, BvhEntry *entry)
{
    float box[8];
    f8_store(box, range->box);
    *entry = (BvhEntry){{{box[0], box[1], box[2]}, {-box[4], -box[5], -box[6]}}, range->leaves->item, 0};
    for (size_t i = 0; i < range->count; i++)
        entry->contents |= range->leaves[i].contents;
    bool built = !range->grouped ||
                 builder->grouper(builder->context, range->leaves, range->count, entry->box, &entry->child);
    entry->child |= BVH_ITEM;
    return built;
}

/* NOLINTNEXTLINE(misc-no-recursion): once a level, up to BVH_DEPTH_LIMIT */
static bool build_node(const Builder *builder, Range whole, int depth, BvhEntry *summary)
{
    Bvh *bvh = builder->bvh;
    if (!bvh_reserve(bvh, bvh->count + (size_t)1))
        return false;
    uint32_t node = bvh->count++;
    Range ranges[BVH_WIDTH];
    size_t count = divide(whole, depth, ranges);
    for (unsigned lane = 0; lane < BVH_WIDTH; lane++) {
        BvhEntry entry = BVH_ENTRY_UNUSED;
        if (lane < count &&
            !(range_items(&ranges[lane]) == 1 ? build_item(builder, &ranges[lane], &entry)
                                              : build_node(builder, ranges[lane], depth + 1, &entry)))
            return false;
        node_set(&bvh->nodes[node], lane, entry);
    }
    *summary = bvh_summary(bvh, node);
    return true;
}

bool bvh_build(Bvh *bvh, BvhLeaf *leaves, size_t count, BvhGrouper *grouper, void *context)
{
    if (count == 0)
        return true;
    Range whole = range_of(leaves, count);
    BvhEntry summary;
    if (!bvh_reserve(bvh, range_items(&whole) / 3 + 1) ||
        !build_node(&(Builder){bvh, grouper, context}, whole, 0, &summary))
        return false;
    bvh->contents = summary.contents;
    return bvh_trim(bvh);
}
