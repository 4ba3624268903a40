#include "broadphase/dynamic_tree.h"

#include "base/simd.h"

enum { OVERFULL = BVH_WIDTH + 1, LEAST_AFTER_SPLIT = 3 };

static uint32_t place_of(const DynamicTree *tree, uint32_t item)
{
    return item < tree->item_places.count ? tree->item_places.items[item] : 0;
}

static BvhEntry entry_at(const DynamicTree *tree, uint32_t place)
{
    return node_entry(&tree->bvh.nodes[place / BVH_WIDTH], place % BVH_WIDTH);
}

static void set_entry(DynamicTree *tree, uint32_t place, BvhEntry entry)
{
    node_set(&tree->bvh.nodes[place / BVH_WIDTH], place % BVH_WIDTH, entry);
    if (entry.child & BVH_ITEM)
        tree->item_places.items[entry.child & ~BVH_ITEM] = place + 1;
    else if (entry.contents)
        tree->node_places.items[entry.child] = place;
}

static void fill_node(DynamicTree *tree, uint32_t node, const BvhEntry *entries, unsigned count)
{
    for (unsigned lane = 0; lane < BVH_WIDTH; lane++)
        set_entry(tree, node * BVH_WIDTH + lane, lane < count ? entries[lane] : BVH_ENTRY_UNUSED);
}

static uint32_t new_node(DynamicTree *tree, const BvhEntry *entries, unsigned count)
{
    uint32_t node = tree->first_free ? tree->first_free - 1 : tree->bvh.count++;
    if (tree->first_free)
        tree->first_free = tree->node_places.items[node];
    fill_node(tree, node, entries, count);
    return node;
}

static void free_node(DynamicTree *tree, uint32_t node)
{
    tree->node_places.items[node] = tree->first_free;
    tree->first_free = node + 1;
}

/* Brings the boxes above a changed node up to date, and frees nodes that are left empty. */
static void refit(DynamicTree *tree, uint32_t node)
{
    for (;;) {
        BvhEntry summary = bvh_summary(&tree->bvh, node);
        bool is_root = node == tree->bvh.root;
        uint32_t place = is_root ? 0 : tree->node_places.items[node];
        if (!summary.contents)
            free_node(tree, node);
        if (is_root) {
            tree->bvh.contents = summary.contents;
            tree->height = summary.contents ? tree->height : 0;
            return;
        }
        BvhEntry before = entry_at(tree, place);
        if (before.contents == summary.contents && float_box_holds(before.box, summary.box) &&
            float_box_holds(summary.box, before.box))
            return;
        set_entry(tree, place, summary.contents ? summary : BVH_ENTRY_UNUSED);
        node = place / BVH_WIDTH;
    }
}

static void sort_along(BvhEntry *entries, int axis)
{
    for (int i = 1; i < OVERFULL; i++) {
        BvhEntry entry = entries[i];
        float middle = entry.box.low[axis] + entry.box.high[axis];
        int j = i;
        for (; j > 0 && entries[j - 1].box.low[axis] + entries[j - 1].box.high[axis] > middle; j--)
            entries[j] = entries[j - 1];
        entries[j] = entry;
    }
}

/* The cost of a box is the square of its girth, the sum of its sides, which favours cubes. Surface area would
 * let a flat or thin world grow long strips. */
static float box_cost(FloatBox box)
{
    float girth = (box.high[0] - box.low[0]) + (box.high[1] - box.low[1]) + (box.high[2] - box.low[2]);
    return girth * girth;
}

static float joined_cost(const BvhEntry *entries, unsigned count)
{
    FloatBox box = entries[0].box;
    for (unsigned i = 1; i < count; i++)
        box = float_box_join(box, entries[i].box);
    return box_cost(box);
}

/* Splits an overfull node much as the R*-tree does: sorts the entries along each axis, and takes the cheapest
 * cut. Leaves them in that order, and gives how many come before the cut. */
static unsigned choose_split(BvhEntry *entries)
{
    int best_axis = 0;
    unsigned best_count = OVERFULL / 2;
    float least = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        sort_along(entries, axis);
        for (unsigned count = LEAST_AFTER_SPLIT; count <= OVERFULL - LEAST_AFTER_SPLIT; count++) {
            float cost = joined_cost(entries, count) + joined_cost(entries + count, OVERFULL - count);
            if (cost < least) {
                least = cost;
                best_axis = axis;
                best_count = count;
            }
        }
    }
    sort_along(entries, best_axis);
    return best_count;
}

/* NOLINTNEXTLINE(misc-no-recursion): once a level, up to BVH_DEPTH_LIMIT */
static void add_to_node(DynamicTree *tree, uint32_t node, BvhEntry entry)
{
    BvhEntry entries[OVERFULL];
    for (unsigned lane = 0; lane < BVH_WIDTH; lane++) {
        entries[lane] = node_entry(&tree->bvh.nodes[node], lane);
        if (!entries[lane].contents) {
            set_entry(tree, node * BVH_WIDTH + lane, entry);
            refit(tree, node);
            return;
        }
    }
    entries[BVH_WIDTH] = entry;
    unsigned staying = choose_split(entries);
    fill_node(tree, node, entries, staying);
    uint32_t sibling = new_node(tree, entries + staying, OVERFULL - staying);
    BvhEntry halves[] = {bvh_summary(&tree->bvh, node), bvh_summary(&tree->bvh, sibling)};
    if (node == tree->bvh.root) {
        tree->bvh.root = new_node(tree, halves, 2);
        tree->height++;
        refit(tree, tree->bvh.root);
        return;
    }
    uint32_t place = tree->node_places.items[node];
    set_entry(tree, place, halves[0]);
    add_to_node(tree, place / BVH_WIDTH, halves[1]);
}

/* The child that grows least in cost; of those that need not grow, the smallest. */
static uint32_t best_child(const BvhNode *node, FloatBox box)
{
    F8 girth = f8_all(0), grown = f8_all(0); /* both negated */
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        F8 low = f8_load(node->sides[0][axis]), high = f8_load(node->sides[1][axis]);
        girth = f8_sub(girth, f8_sub(high, low));
        grown =
            f8_sub(grown, f8_sub(f8_max(high, f8_all(box.high[axis])), f8_min(low, f8_all(box.low[axis]))));
    }
    float costs[BVH_WIDTH], least = INFINITY;
    f8_store(costs, f8_sub(f8_mul(grown, grown), f8_mul(f8_mul(girth, girth), f8_all(0.99F))));
    uint32_t best = 0;
    for (unsigned lane = 0; lane < BVH_WIDTH; lane++) {
        float cost = node->contents[lane] ? costs[lane] : INFINITY;
        best = cost < least ? node->children[lane] : best;
        least = cost < least ? cost : least;
    }
    return best;
}

static bool make_room(DynamicTree *tree, uint32_t item)
{
    size_t nodes = (size_t)tree->bvh.count + tree->height + 1, items = (size_t)item + 1;
    if (tree->height + 1 >= BVH_DEPTH_LIMIT || !bvh_reserve(&tree->bvh, nodes) ||
        !ARRAY_RESERVE(tree->node_places, nodes) || !ARRAY_RESERVE(tree->item_places, items))
        return false;
    while (tree->item_places.count < items)
        tree->item_places.items[tree->item_places.count++] = 0;
    return true;
}

/* A put splits at most one node on each level. Also, a split leaves two nodes with room for two entries or
 * more, so over many puts there are no more splits than nodes and puts together. */
bool dynamic_tree_reserve(DynamicTree *tree, size_t puts, size_t item_limit)
{
    size_t by_level = puts * BVH_DEPTH_LIMIT, by_room = tree->bvh.count + puts;
    size_t nodes = tree->bvh.count + (by_level < by_room ? by_level : by_room) + (size_t)2 * BVH_DEPTH_LIMIT;
    return bvh_reserve(&tree->bvh, nodes) && ARRAY_RESERVE(tree->node_places, nodes) &&
           ARRAY_RESERVE(tree->item_places, item_limit);
}

BvhEntry dynamic_tree_entry(const DynamicTree *tree, uint32_t item)
{
    uint32_t place = place_of(tree, item);
    return place ? entry_at(tree, place - 1) : BVH_ENTRY_UNUSED;
}

bool dynamic_tree_put(DynamicTree *tree, uint32_t item, FloatBox box, uint32_t contents)
{
    if (!make_room(tree, item))
        return false;
    BvhEntry entry = {box, BVH_ITEM | item, contents};
    uint32_t place = place_of(tree, item), node = (place - 1) / BVH_WIDTH;
    if (place &&
        (tree->height == 1 || float_box_holds(entry_at(tree, tree->node_places.items[node]).box, box))) {
        set_entry(tree, place - 1, entry);
        refit(tree, node);
        return true;
    }
    dynamic_tree_remove(tree, item);
    if (tree->height == 0) {
        tree->bvh.root = new_node(tree, NULL, 0);
        tree->height = 1;
    }
    node = tree->bvh.root;
    for (uint32_t level = 1; level < tree->height; level++)
        node = best_child(&tree->bvh.nodes[node], box);
    add_to_node(tree, node, entry);
    tree->count++;
    tree->item_sum += item;
    return true;
}

static void drop_lone_roots(DynamicTree *tree)
{
    while (tree->height > 1) {
        const BvhNode *root = &tree->bvh.nodes[tree->bvh.root];
        uint32_t used = 0, child = 0;
        for (unsigned lane = 0; lane < BVH_WIDTH; lane++) {
            used += root->contents[lane] != 0;
            child |= root->children[lane];
        }
        if (used > 1)
            return;
        free_node(tree, tree->bvh.root);
        tree->bvh.root = child;
        tree->height--;
    }
}

void dynamic_tree_remove(DynamicTree *tree, uint32_t item)
{
    uint32_t place = place_of(tree, item);
    if (!place)
        return;
    tree->item_places.items[item] = 0;
    tree->count--;
    tree->item_sum -= item;
    set_entry(tree, place - 1, BVH_ENTRY_UNUSED);
    refit(tree, (place - 1) / BVH_WIDTH);
    drop_lone_roots(tree);
}

bool dynamic_tree_covers(const DynamicTree *tree, uint32_t item, FloatBox box, uint32_t contents)
{
    uint32_t place = place_of(tree, item);
    if (!place)
        return false;
    BvhEntry entry = entry_at(tree, place - 1);
    return entry.contents == contents && float_box_holds(entry.box, box);
}

void dynamic_tree_free(DynamicTree *tree)
{
    bvh_free(&tree->bvh);
    ARRAY_FREE(tree->node_places);
    ARRAY_FREE(tree->item_places);
}
