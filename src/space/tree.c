/* Building a fixed tree: a node splits its widest range of entries in two, by the surface area heuristic
 * over bins, until it has eight. */
#include "space/tree.h"

#include "base/memory.h"

/* Below this depth ranges are halved whatever their boxes, which bounds the depth for any input. */
enum { BINS = 16, HEURISTIC_DEPTH = TREE_DEPTH_LIMIT - 12 };

typedef struct {
    TreeEntry *entries;
    size_t count;
    FloatBox box;
} Range;

typedef struct {
    FloatBox box;
    size_t count;
} Bin;

typedef struct {
    float start[3], scale[3];
} Binning;

typedef struct {
    int axis, bin;
    float cost;
    FloatBox below, above;
} Split;

bool tree_reserve(Tree *tree, size_t capacity)
{
    if (capacity <= tree->capacity)
        return true;
    capacity += tree->capacity / 2;
    TreeNode *nodes = memory_aligned(capacity, sizeof *nodes);
    if (!nodes)
        return false;
    if (tree->count)
        memcpy(nodes, tree->nodes, tree->count * sizeof *nodes);
    memory_free(tree->nodes);
    tree->nodes = nodes;
    tree->capacity = (uint32_t)capacity;
    return true;
}

void tree_free(Tree *tree)
{
    memory_free(tree->nodes);
    *tree = (Tree){0};
}

TreeEntry tree_summary(const Tree *tree, uint32_t node)
{
    TreeEntry summary = {FLOAT_BOX_EMPTY, node, 0};
    for (unsigned lane = 0; lane < TREE_WIDTH; lane++) {
        TreeEntry entry = node_entry(&tree->nodes[node], lane);
        summary.box = float_box_join(summary.box, entry.box);
        summary.contents |= entry.contents;
    }
    return summary;
}

static Range range_of(TreeEntry *entries, size_t count)
{
    Range range = {entries, count, FLOAT_BOX_EMPTY};
    for (size_t i = 0; i < count; i++)
        range.box = float_box_join(range.box, entries[i].box);
    return range;
}

static Binning binning_for(Range range)
{
    FloatBox centers = FLOAT_BOX_EMPTY;
    for (size_t i = 0; i < range.count; i++) {
        FloatBox box = range.entries[i].box;
        for (int axis = 0; axis < 3; axis++)
            box.low[axis] = box.high[axis] = box.low[axis] + box.high[axis];
        centers = float_box_join(centers, box);
    }
    Binning binning;
    for (int axis = 0; axis < 3; axis++) {
        float width = centers.high[axis] - centers.low[axis];
        binning.start[axis] = centers.low[axis];
        binning.scale[axis] = width > 1e-30F ? (BINS - 0.01F) / width : 0;
    }
    return binning;
}

INLINE int bin_of(const Binning *binning, const FloatBox *box, int axis)
{
    return (int)((box->low[axis] + box->high[axis] - binning->start[axis]) * binning->scale[axis]);
}

/* Entries are tested a node at a time, so a part costs by the nodes that it fills. */
static float cost_of(Bin part)
{
    size_t nodes = (part.count + TREE_WIDTH - 1) / TREE_WIDTH;
    return float_box_area(part.box) * (float)nodes;
}

static void improve_split(Split *best, const Bin *bins, int axis)
{
    Bin above[BINS], sum = {FLOAT_BOX_EMPTY, 0};
    for (int i = BINS - 1; i > 0; i--)
        above[i] = sum = (Bin){float_box_join(sum.box, bins[i].box), sum.count + bins[i].count};
    sum = (Bin){FLOAT_BOX_EMPTY, 0};
    for (int i = 0; i + 1 < BINS; i++) {
        if (bins[i].count == 0 || above[i + 1].count == 0)
            continue;
        sum = (Bin){float_box_join(sum.box, bins[i].box), sum.count + bins[i].count};
        float cost = cost_of(sum) + cost_of(above[i + 1]);
        if (cost < best->cost)
            *best = (Split){axis, i, cost, sum.box, above[i + 1].box};
    }
}

static Split choose_split(Range range, const Binning *binning)
{
    Bin bins[3][BINS];
    for (int i = 0; i < BINS; i++)
        bins[0][i] = bins[1][i] = bins[2][i] = (Bin){FLOAT_BOX_EMPTY, 0};
    for (size_t i = 0; i < range.count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            Bin *bin = &bins[axis][bin_of(binning, &range.entries[i].box, axis)];
            *bin = (Bin){float_box_join(bin->box, range.entries[i].box), bin->count + 1};
        }
    }
    Split best = {.axis = -1, .cost = INFINITY};
    for (int axis = 0; axis < 3; axis++)
        improve_split(&best, bins[axis], axis);
    return best;
}

/* Leaves the first part in `range` and gives the second. */
static Range split_range(Range *range, bool by_heuristic)
{
    Range whole = *range;
    Binning binning = binning_for(whole);
    Split split = by_heuristic ? choose_split(whole, &binning) : (Split){.axis = -1};
    if (split.axis < 0) {
        *range = range_of(whole.entries, whole.count / 2);
        return range_of(whole.entries + range->count, whole.count - range->count);
    }
    size_t below = 0;
    for (size_t i = 0; i < whole.count; i++) {
        TreeEntry entry = whole.entries[i];
        whole.entries[i] = whole.entries[below];
        whole.entries[below] = entry;
        below += bin_of(&binning, &entry.box, split.axis) <= split.bin;
    }
    *range = (Range){whole.entries, below, split.below};
    return (Range){whole.entries + below, whole.count - below, split.above};
}

/* The widest range worth opening: one too large for a node, or one whose entries all fit in the free lanes. */
static int range_to_open(const Range *ranges, size_t count, bool by_heuristic)
{
    int best = -1;
    float most = -1;
    for (size_t i = 0; i < count; i++) {
        size_t size = ranges[i].count;
        float weight = by_heuristic ? float_box_area(ranges[i].box) : (float)size;
        if (size > 1 && (size > TREE_WIDTH || count + size - 1 <= TREE_WIDTH) && weight > most) {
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
    while (count < TREE_WIDTH) {
        int chosen = range_to_open(ranges, count, depth < HEURISTIC_DEPTH);
        if (chosen < 0)
            break;
        Range *range = &ranges[chosen];
        if (range->count > TREE_WIDTH) {
            ranges[count++] = split_range(range, depth < HEURISTIC_DEPTH);
            continue;
        }
        for (size_t i = 1; i < range->count; i++)
            ranges[count++] = range_of(range->entries + i, 1);
        *range = range_of(range->entries, 1);
    }
    return count;
}

static bool build_node(Tree *tree, Range whole, int depth, TreeEntry *summary)
{
    if (!tree_reserve(tree, tree->count + (size_t)1))
        return false;
    uint32_t node = tree->count++;
    Range ranges[TREE_WIDTH];
    size_t count = divide(whole, depth, ranges);
    for (unsigned lane = 0; lane < TREE_WIDTH; lane++) {
        TreeEntry entry = lane < count ? ranges[lane].entries[0] : TREE_ENTRY_UNUSED;
        if (lane < count && ranges[lane].count > 1 && !build_node(tree, ranges[lane], depth + 1, &entry))
            return false;
        node_set(&tree->nodes[node], lane, entry);
    }
    *summary = tree_summary(tree, node);
    return true;
}

bool tree_build(Tree *tree, TreeEntry *entries, size_t count)
{
    TreeEntry summary = {0};
    if (count && !(tree_reserve(tree, count / 5 + 1) && build_node(tree, range_of(entries, count), 0, &summary)))
        return false;
    tree->contents = summary.contents;
    return true;
}
