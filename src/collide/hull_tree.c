/* Node 1 is a tree's root, and the children of node n are 2n and 2n + 1. Each has half of its parent's run of
 * the tree's order. */
#include "collide/hull_tree.h"

#include "base/memory.h"
#include "base/simd.h"
#include "collide/quickhull.h"

#include <stdlib.h>

enum { LEAST_CORNERS = 65, LEAF_SIZE = 16 };

/* A hull has under three edges a corner, and a leaf is at least half full. */
enum { MOST_NODES = 2 * 3 * HULL_CORNER_LIMIT / (LEAF_SIZE / 2) };

/* Discs are grown by this share of their coordinates, which covers the rounding of their test. */
static const double DISC_SLACK = 0x1p-40;

/* Arcs this many radians apart count as crossing, since a merged face is not quite square to its edges. */
static const double ARC_SLACK = 1e-3;

typedef struct {
    Vec center, axis;
    double radius, half_thickness;
} Disc;

/* Around the chords of some arcs. */
typedef struct {
    Vec center, half;
} ArcBox;

struct HullTree {
    Disc *discs;
    ArcBox *boxes, *chords; /* of the nodes, and of each edge in the order of `edges` */
    uint16_t *corners, *edges;
};

typedef struct {
    uint16_t node, first, count;
} Run;

INLINE Run half_of(Run run, size_t which)
{
    size_t lower = run.count / 2;
    return (Run){(uint16_t)(2 * (size_t)run.node + which), (uint16_t)(run.first + which * lower),
                 (uint16_t)(lower + (which & run.count))};
}

static size_t node_count(size_t items)
{
    size_t nodes = 2;
    for (; items > LEAF_SIZE; items -= items / 2)
        nodes *= 2;
    return nodes;
}

size_t hull_tree_bytes(size_t vertex_count, size_t edge_count)
{
    if (vertex_count < LEAST_CORNERS)
        return 0;
    return sizeof(HullTree) + node_count(vertex_count) * sizeof(Disc) +
           (node_count(edge_count) + edge_count) * sizeof(ArcBox) +
           (vertex_count + edge_count) * sizeof(uint16_t);
}

/* A corner and the sum of the normals around it, or the middle of an edge's chord and half of that chord. */
typedef struct {
    Vec point, direction;
    double key;
    uint16_t number;
} Item;

static int by_key(const void *first, const void *second)
{
    const Item *a = first, *b = second;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key) : a->number - b->number;
}

static Bounds bounds_of(const Item *items, size_t count)
{
    Bounds bounds = BOUNDS_EMPTY;
    for (size_t i = 0; i < count; i++)
        bounds = bounds_add(bounds, items[i].point);
    return bounds;
}

typedef void NodeFitter(HullTree *tree, size_t node, const Item *items, size_t count);

static void fit_disc(HullTree *tree, size_t node, const Item *items, size_t count)
{
    Bounds bounds = bounds_of(items, count);
    Disc disc = {.center = bounds_center(bounds)};
    for (size_t i = 0; i < count; i++)
        disc.axis = vec_add(disc.axis, items[i].direction);
    disc.axis = vec_length(disc.axis) > DISC_SLACK ? vec_unit(disc.axis) : vec(0, 0, 1);
    for (size_t i = 0; i < count; i++) {
        Vec out = vec_sub(items[i].point, disc.center);
        disc.half_thickness = greater(disc.half_thickness, fabs(vec_dot(out, disc.axis)));
        disc.radius = greater(disc.radius, vec_length(vec_cross(out, disc.axis)));
    }
    double slack = DISC_SLACK * vec_largest(vec_max(vec_abs(bounds.low), vec_abs(bounds.high)));
    disc.half_thickness += slack;
    disc.radius += slack;
    tree->discs[node] = disc;
}

static void fit_box(HullTree *tree, size_t node, const Item *items, size_t count)
{
    Bounds bounds = BOUNDS_EMPTY;
    for (size_t i = 0; i < count; i++)
        bounds = bounds_join(bounds, bounds_around(items[i].point, vec_abs(items[i].direction)));
    tree->boxes[node] = (ArcBox){bounds_center(bounds), vec_add(bounds_half(bounds), vec_all(ARC_SLACK))};
}

/* NOLINTNEXTLINE(misc-no-recursion): each call has half of the items */
static void build(HullTree *tree, Item *all, Run run, NodeFitter *fit)
{
    Item *items = all + run.first;
    fit(tree, run.node, items, run.count);
    if (run.count <= LEAF_SIZE)
        return;
    Vec half = bounds_half(bounds_of(items, run.count));
    int widest = half.x == vec_largest(half) ? 0 : half.y >= half.z ? 1 : 2;
    for (size_t i = 0; i < run.count; i++)
        items[i].key = vec_at(items[i].point, widest);
    qsort(items, run.count, sizeof *items, by_key);
    build(tree, all, half_of(run, 0), fit);
    build(tree, all, half_of(run, 1), fit);
}

static void build_corners(HullTree *tree, const Polytope *hull, Item *items)
{
    for (uint32_t i = 0; i < hull->vertex_count; i++)
        items[i] = (Item){.point = hull->vertices[i], .number = (uint16_t)i};
    for (const Edge *edge = hull->edges; edge < hull->edges + hull->edge_count; edge++) {
        Vec normals = vec_add(hull->faces[edge->left].normal, hull->faces[edge->right].normal);
        items[edge->from].direction = vec_add(items[edge->from].direction, normals);
        items[edge->to].direction = vec_add(items[edge->to].direction, normals);
    }
    build(tree, items, (Run){1, 0, (uint16_t)hull->vertex_count}, fit_disc);
    for (uint32_t i = 0; i < hull->vertex_count; i++)
        tree->corners[i] = items[i].number;
}

static void build_edges(HullTree *tree, const Polytope *hull, Item *items)
{
    for (uint32_t i = 0; i < hull->edge_count; i++) {
        Bounds chord = {hull->faces[hull->edges[i].left].normal, hull->faces[hull->edges[i].right].normal};
        items[i] = (Item){bounds_center(chord), bounds_half(chord), 0, (uint16_t)i};
    }
    build(tree, items, (Run){1, 0, (uint16_t)hull->edge_count}, fit_box);
    for (uint32_t i = 0; i < hull->edge_count; i++) {
        tree->edges[i] = items[i].number;
        tree->chords[i] = (ArcBox){items[i].point, vec_add(vec_abs(items[i].direction), vec_all(ARC_SLACK))};
    }
}

bool hull_tree_build(Polytope *hull, void *room)
{
    if (hull->vertex_count < LEAST_CORNERS)
        return true;
    /* A closed solid has no fewer edges than corners. */
    Item *items = memory_allocate(hull->edge_count, sizeof *items);
    if (!items)
        return false;
    HullTree *tree = room;
    tree->discs = (Disc *)(tree + 1);
    tree->boxes = (ArcBox *)(tree->discs + node_count(hull->vertex_count));
    tree->chords = tree->boxes + node_count(hull->edge_count);
    tree->corners = (uint16_t *)(tree->chords + hull->edge_count);
    tree->edges = tree->corners + hull->vertex_count;
    build_corners(tree, hull, items);
    build_edges(tree, hull, items);
    memory_free(items);
    hull->tree = tree;
    return true;
}

/* `square` is the direction's squared length, a little enlarged so that rounding cannot shrink the result. */
INLINE double disc_reach(const Disc *disc, Vec direction, double square)
{
    double along = vec_dot(disc->axis, direction);
    return vec_dot(disc->center, direction) + fabs(along) * disc->half_thickness +
           sqrt(square - along * along) * disc->radius;
}

typedef struct {
    const Polytope *hull;
    Vec direction;
    double square;
} Support;

/* Branch and bound: the more promising half goes first, and may show that the other need not be opened. */
/* NOLINTNEXTLINE(misc-no-recursion): each call has half of the items */
static double reach_of_run(const Support *support, Run run, double most)
{
    const HullTree *tree = support->hull->tree;
    Vec direction = support->direction;
    if (run.count <= LEAF_SIZE) {
        for (size_t i = run.first; i < (size_t)run.first + run.count; i++)
            most = greater(most, vec_dot(support->hull->vertices[tree->corners[i]], direction));
        return most;
    }
    const double bounds[] = {disc_reach(&tree->discs[2 * (size_t)run.node], direction, support->square),
                             disc_reach(&tree->discs[2 * (size_t)run.node + 1], direction, support->square)};
    size_t better = bounds[1] > bounds[0];
    Run sooner = half_of(run, better), later = half_of(run, 1 - better);
    if (bounds[better] > most)
        most = reach_of_run(support, sooner, most);
    return bounds[1 - better] > most ? reach_of_run(support, later, most) : most;
}

double hull_tree_reach(const Polytope *hull, Vec direction)
{
    Support support = {hull, direction, vec_dot(direction, direction) * (1 + DISC_SLACK)};
    return reach_of_run(&support, (Run){1, 0, (uint16_t)hull->vertex_count}, -INFINITY);
}

/* An arc as four planes through zero, none of which may have a box wholly behind it. */
typedef struct {
    Vec4 normals, spreads;
} Wedge;

INLINE bool box_meets(const ArcBox *box, const Wedge *wedge)
{
    D4 reach = d4_add(vec4_dot(wedge->normals, vec4_all(box->center)),
                      vec4_dot(wedge->spreads, vec4_all(box->half)));
    return !d4_bits(d4_gt(d4_all(0), reach));
}

/* Breadth first, without a branch that depends on the boxes. No tree has more nodes than the queue has room.
 */
bool hull_tree_crossings(const Polytope *hull, const GaussArc *arc, EdgeVisitor *visit, void *context)
{
    const HullTree *tree = hull->tree;
    Vec axis = arc->axis, a = arc->sides[0], b = arc->sides[1];
    Vec4 normals = {d4(axis.x, -axis.x, a.x, b.x), d4(axis.y, -axis.y, a.y, b.y),
                    d4(axis.z, -axis.z, a.z, b.z)};
    Wedge wedge = {normals, {d4_abs(normals.x), d4_abs(normals.y), d4_abs(normals.z)}};
    Run queue[MOST_NODES];
    size_t queued = 1;
    queue[0] = (Run){1, 0, (uint16_t)hull->edge_count};
    for (size_t next = 0; next < queued; next++) {
        Run run = queue[next];
        if (run.count > LEAF_SIZE) {
            for (size_t which = 0; which < 2; which++) {
                queue[queued] = half_of(run, which);
                queued += box_meets(&tree->boxes[queue[queued].node], &wedge);
            }
            continue;
        }
        for (size_t i = run.first; i < (size_t)run.first + run.count; i++)
            if (box_meets(&tree->chords[i], &wedge) && !visit(context, tree->edges[i]))
                return false;
    }
    return true;
}
