/* The graph. Its nodes are places where the shape stands, one or so for each storey of each column of a
 * grid. They are sorted by column and then from the top down, so a node's neighbours have numbers near its
 * own, and a plain walk to one is two bytes: the difference. Its cost is worked out when it is needed. All
 * other links are listed.
 *
 * Costs are whole numbers, so sums do not depend on their order and equal paths tie exactly. */
#ifndef CAROM_NAV_GRAPH_H
#define CAROM_NAV_GRAPH_H

#include "base/wire.h"
#include "nav/scout.h"

#define NO_NODE UINT32_MAX

/* The cost of a spacing, and of the diagonal of a square. Their ratio is within 0.03% of the root of two. */
enum { COST_STRAIGHT = 29, COST_DIAGONAL = 41, COST_LIMIT = 1 << 26, COST_CLOSED = 1 << 30 };

/* The eight ways out of a column: first along the axes, and each two apart from its opposite. */
enum { WAYS = 8, AXIAL_WAYS = 4 };
extern const int WAY_I[WAYS], WAY_J[WAYS];

/* More would take minutes and gigabytes, and mostly means that the units are wrong. */
enum { MOST_COLUMNS = 1 << 24 };

/* A rectangle of columns. Column (i, j) spans from i to i + 1 spacings along x, and likewise along y. */
typedef struct {
    int64_t i0, j0, i1, j1;
} Patch;

typedef struct {
    int64_t i, j;
} Square;

enum {
    NODE_BRINK = 1, /* a drop, a steep slope or a zone is very near: see footing.h */
    NODE_ASIDE = 2, /* it is not in the middle of its column */
    NODE_WET = 4,
    NODE_RESTLESS = 8,
    NODE_HARMFUL = 16,
    NODE_UNSAFE = 32, /* it has no footing, or is on a floor that turns too fast, and so has no links */
    NODE_ON_LIFT = 64,
    NODE_ASIDE_Y = 128 /* it is aside along y, not x */
};

/* The parts of a spacing in which a node's way aside is counted. */
enum { ASIDE_PARTS = 32768 };

/* The cost of coming to a node is multiplied by its weight. An update leaves unknown the weights of the nodes
 * that it has found anew, which counts as one. */
enum { WEIGHT_UNKNOWN = 0, WEIGHT_ONE = 16, WEIGHT_CLOSED = UINT16_MAX };

typedef struct {
    double z;
    int16_t steps[WAYS]; /* zero where there is no plain walk */
    uint32_t column;     /* counted through the graph's patch, row by row */
    uint32_t first_link; /* its links end where the next node's start */
    int16_t aside;
    uint16_t storey; /* the number of its span in the column, if it is in the middle */
    uint16_t weight;
    uint8_t flags;
    uint8_t sight; /* in columns: how far off the world was looked at for its links; 255 is any distance */
} Node;

/* How a waypoint is reached. Some kinds are only those of links, and some only of what lies on a link. */
typedef enum {
    KIND_WALK,
    KIND_DROP,
    KIND_JUMP,
    KIND_SWIM,
    KIND_CLIMB,
    KIND_PAD,
    KIND_TELEPORT,
    KIND_LIFT,
    KIND_LEAP,  /* a jump with a run-up */
    KIND_HATCH, /* a drop through a trapdoor */
    KIND_RUN,
    KIND_ENTER,
    KIND_COAST,
    KIND_CARRIER, /* these three are no places, and only name an entity */
    KIND_DOOR,
    KIND_GATE,
    KIND_ADDED /* a user's link, whose number is in `via` */
} Kind;

typedef struct {
    Vec at;
    int64_t entity; /* an id, or zero */
    uint32_t kind;
    bool last;  /* of its link */
    bool exact; /* in a route: a follower must not cut the corner */
} Waypoint;

typedef ARRAY(Waypoint) Waypoints;

enum { VIA_LIMIT = 1 << 27 };

typedef struct {
    uint32_t to, cost;
    uint32_t kind : 5;
    uint32_t via : 27; /* the first of its waypoints before the end, plus 1; or zero */
} Link;

typedef struct {
    double spacing;
    Patch patch;
    uint32_t count;
    Node *nodes; /* with one more at the end, for its `first_link` */
    ARRAY(Link) links;
    Waypoints vias;
    Wire survey; /* see survey.h */
} Graph;

void graph_free(Graph *graph);

/* clang-format off */
INLINE bool patch_is_empty(Patch a) { return a.i1 < a.i0 || a.j1 < a.j0; }
INLINE int64_t patch_row(Patch a) { return a.j1 - a.j0 + 1; }
INLINE size_t patch_size(Patch a) { return patch_is_empty(a) ? 0 : (size_t)((a.i1 - a.i0 + 1) * patch_row(a)); }
INLINE bool patch_has(Patch a, Square c) { return c.i >= a.i0 && c.i <= a.i1 && c.j >= a.j0 && c.j <= a.j1; }
INLINE uint32_t patch_index(Patch a, Square c) { return (uint32_t)((c.i - a.i0) * patch_row(a) + c.j - a.j0); }
INLINE Patch patch_grow(Patch a, int64_t by) { return patch_is_empty(a) ? a : (Patch){a.i0 - by, a.j0 - by, a.i1 + by, a.j1 + by}; }
INLINE Square column_toward(Square c, int way, int64_t count) { return (Square){c.i + count * WAY_I[way], c.j + count * WAY_J[way]}; }
INLINE Vec column_middle(Square c, double spacing, double z) { return vec(((double)c.i + 0.5) * spacing, ((double)c.j + 0.5) * spacing, z); }
/* clang-format on */

#define PATCH_EMPTY ((Patch){0, 0, -1, -1})

INLINE Square patch_column(Patch patch, uint32_t index)
{
    uint32_t row = (uint32_t)patch_row(patch);
    return (Square){patch.i0 + index / row, patch.j0 + index % row};
}

Patch patch_add(Patch patch, Square column);

/* No column's number is farther from zero. */
#define COLUMN_LIMIT 0x1p52

Square column_at(Vec point, double spacing);

INLINE Vec node_place(const Node *node, Square column, double spacing)
{
    Vec at = column_middle(column, spacing, node->z);
    double aside = node->aside * (spacing / ASIDE_PARTS);
    return node->flags & NODE_ASIDE_Y ? vec(at.x, at.y + aside, at.z) : vec(at.x + aside, at.y, at.z);
}

INLINE Square graph_column(const Graph *graph, uint32_t node)
{
    return patch_column(graph->patch, graph->nodes[node].column);
}

INLINE Vec graph_place(const Graph *graph, uint32_t node)
{
    return node_place(&graph->nodes[node], graph_column(graph, node), graph->spacing);
}

typedef struct {
    uint32_t first, end;
} NodeRange;

/* The nodes of the columns from one to `more` columns further along y. */
NodeRange graph_nodes_in(const Graph *graph, Square column, int64_t more);

typedef struct {
    double distance;
    uint32_t node;
} NearNode;

/* Lists at most `room` nodes that can have links, within some columns of a point, nearest first. */
size_t graph_around(const Graph *graph, Vec point, int64_t rings, NearNode *list, size_t room);

/* What it costs to come to a node, beyond the distance. */
INLINE uint32_t node_toll(const Node *node)
{
    uint32_t flags = node->flags;
    if (!(flags & (NODE_BRINK | NODE_ASIDE | NODE_WET | NODE_RESTLESS | NODE_HARMFUL)))
        return 0;
    /* In spacings: the detour that is worth making to keep off each kind of place. */
    uint32_t spacings = (flags & NODE_BRINK ? 3 : 0) + (flags & NODE_WET ? 1 : 0) +
                        (flags & NODE_RESTLESS ? 12 : 0) + (flags & NODE_HARMFUL ? 100 : 0);
    return spacings * COST_STRAIGHT + (flags & NODE_ASIDE ? (COST_STRAIGHT + 1) / 2 : 0);
}

INLINE uint32_t graph_cost_of(const Graph *graph, double length)
{
    return (uint32_t)clamp(length / graph->spacing * COST_STRAIGHT + 0.5, 1, COST_LIMIT);
}

uint32_t graph_aside_cost(const Graph *graph, const Node *from, const Node *to, int way);

/* The cost of a plain walk. */
INLINE uint32_t graph_step_cost(const Graph *graph, const Node *from, const Node *to, int way)
{
    if (UNLIKELY(from->aside | to->aside))
        return graph_aside_cost(graph, from, to, way) + node_toll(to);
    if (from->z == to->z)
        return (way < AXIAL_WAYS ? COST_STRAIGHT : COST_DIAGONAL) + node_toll(to);
    double rise = (to->z - from->z) / graph->spacing, square = (way < AXIAL_WAYS ? 1 : 2) + rise * rise;
    return (uint32_t)lesser(sqrt(square) * COST_STRAIGHT + 0.5, COST_LIMIT) + node_toll(to);
}

/* A cost with the weight of the node that it leads to. One who is in a closed area may go on to leave it. */
INLINE uint32_t graph_weigh(const Node *from, const Node *to, uint32_t cost)
{
    if (to->weight <= WEIGHT_ONE)
        return cost;
    if (to->weight == WEIGHT_CLOSED && from->weight != WEIGHT_CLOSED)
        return COST_CLOSED;
    uint64_t weighed = (uint64_t)cost * to->weight / WEIGHT_ONE;
    return weighed < COST_LIMIT ? (uint32_t)weighed : COST_LIMIT;
}

/* A link's waypoints before its end: the first or NULL, and the next or NULL. */
INLINE const Waypoint *graph_via(const Graph *graph, const Link *link)
{
    return link->via && link->kind != KIND_ADDED ? &graph->vias.items[link->via - 1] : NULL;
}

INLINE const Waypoint *via_next(const Waypoint *via)
{
    return via->last ? NULL : via + 1;
}

/* Adds a user's link, after the node's others. False when memory runs out. */
bool graph_add_link(Graph *graph, uint32_t from, Link link);

#endif
