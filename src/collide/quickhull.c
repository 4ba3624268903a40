/* Quickhull. Its one question, whether a point lies outside a facet, is answered exactly in integers, so no
 * arrangement of points can tear or fold the surface. Each point waits in the list of one facet that it lies
 * outside; the farthest of a list replaces all the facets that it sees with a cone. */
#include "collide/quickhull.h"

/* Differences of 30 bits make normals of 61, which fit an int64_t. */
static const double GRID_SIZE = 0x1p30;

/* A cloud smaller than this, in units, is one point. It keeps squared areas far from underflow. */
static const double LEAST_SIZE = 1e-30;

/* Points that are corners for a while may be covered later, so more than the limit are let in. */
enum { STEP_LIMIT = 4 * HULL_CORNER_LIMIT };

typedef struct {
    Quickhull *quickhull;
    ARRAY(uint32_t) seen; /* the facets that the new corner sees */
    ARRAY(uint32_t) cone;
    ARRAY(uint32_t) spare; /* removed facets, whose room can be used again */
    ARRAY(uint32_t) pending;
} Growth;

/* The steps are a power of two, so that round coordinates stay exact, and with them flat faces. */
static bool snap_to_grid(Quickhull *quickhull, const Vec *points, size_t count)
{
    Bounds bounds = BOUNDS_EMPTY;
    for (size_t i = 0; i < count; i++)
        bounds = bounds_add(bounds, points[i]);
    double size = vec_largest(vec_sub(bounds.high, bounds.low)), scale = 1;
    if (size < LEAST_SIZE)
        return false;
    while (size * scale < GRID_SIZE)
        scale *= 2;
    while (size * scale >= GRID_SIZE)
        scale /= 2;
    quickhull->step = 1 / scale;
    quickhull->size = size * scale;
    for (size_t i = 0; i < count; i++) {
        Vec at = vec_along(vec_all(0.5), vec_sub(points[i], bounds.low), scale);
        quickhull->points[i] =
            (QuickhullPoint){{floor(at.x), floor(at.y), floor(at.z)}, QUICKHULL_NONE, QUICKHULL_NONE};
    }
    return true;
}

static void grid_difference(const Quickhull *quickhull, uint32_t from, uint32_t to, int64_t difference[3])
{
    Vec step = vec_sub(quickhull->points[to].grid, quickhull->points[from].grid);
    difference[0] = (int64_t)step.x;
    difference[1] = (int64_t)step.y;
    difference[2] = (int64_t)step.z;
}

static Facet facet_through(const Quickhull *quickhull, uint32_t a, uint32_t b, uint32_t c)
{
    int64_t u[3], v[3];
    grid_difference(quickhull, a, b, u);
    grid_difference(quickhull, a, c, v);
    return (Facet){
        .corners = {a, b, c},
        .normal = {u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]},
        .outside = QUICKHULL_NONE};
}

/* The point's height over the facet, times the normal's length. The sign is exact: the sum, of 93 bits, is
 * kept in two parts, and the lower is made too small to outweigh the upper. */
static double height_over(const Quickhull *quickhull, const Facet *facet, uint32_t point)
{
    const int64_t split = (int64_t)1 << 31;
    int64_t step[3], upper = 0, lower = 0;
    grid_difference(quickhull, facet->corners[0], point, step);
    for (int i = 0; i < 3; i++) {
        upper += facet->normal[i] / split * step[i];
        lower += facet->normal[i] % split * step[i];
    }
    upper += lower / split;
    return (double)upper * (double)split + (double)(lower % split);
}

/* The point farthest from the origin, once the parts along the directions so far are taken out. */
static uint32_t farthest_point(const Quickhull *quickhull, size_t count, Vec origin, const Vec *directions,
                               int known, Vec *away)
{
    uint32_t farthest = 0;
    *away = vec_all(0);
    for (uint32_t i = 0; i < count; i++) {
        Vec rest = vec_sub(quickhull->points[i].grid, origin);
        for (int k = 0; k < known; k++)
            rest = vec_along(rest, directions[k], -vec_dot(rest, directions[k]));
        if (vec_dot(rest, rest) > vec_dot(*away, *away)) {
            *away = rest;
            farthest = i;
        }
    }
    return farthest;
}

/* False if the cloud is flat. */
static bool find_tetrahedron(Quickhull *quickhull, size_t count, uint32_t corners[4])
{
    Vec directions[3], away;
    corners[0] = farthest_point(quickhull, count, quickhull->points[0].grid, NULL, 0, &away);
    for (int known = 0; known < 3; known++) {
        corners[known + 1] =
            farthest_point(quickhull, count, quickhull->points[corners[0]].grid, directions, known, &away);
        directions[known] = vec_unit(away);
    }
    quickhull->thickness = vec_length(away);
    return quickhull->thickness > quickhull->size * QUICKHULL_FLAT_SHARE;
}

/* Lists the point with the first facet of the cone that it lies outside. If there is none, it is covered. */
static void assign(Growth *growth, uint32_t point)
{
    Quickhull *quickhull = growth->quickhull;
    for (size_t i = 0; i < growth->cone.count; i++) {
        Facet *facet = &quickhull->facets.items[growth->cone.items[i]];
        if (height_over(quickhull, facet, point) > 0) {
            quickhull->points[point].next = facet->outside;
            facet->outside = point;
            return;
        }
    }
}

static bool add_to_cone(Growth *growth, Facet facet, uint32_t *number)
{
    Quickhull *quickhull = growth->quickhull;
    *number = growth->spare.count > 0 ? growth->spare.items[--growth->spare.count]
                                      : (uint32_t)quickhull->facets.count;
    if (*number == quickhull->facets.count && !ARRAY_PUSH(quickhull->facets, facet))
        return false;
    quickhull->facets.items[*number] = facet;
    return ARRAY_PUSH(growth->cone, *number) && ARRAY_PUSH(growth->pending, *number);
}

static bool begin(Growth *growth, size_t count, const uint32_t found[4])
{
    static const uint8_t corners[4][3] = {{0, 1, 2}, {1, 0, 3}, {2, 1, 3}, {0, 2, 3}};
    static const uint32_t neighbours[4][3] = {{1, 2, 3}, {0, 3, 2}, {0, 1, 3}, {0, 2, 1}};
    Facet base = facet_through(growth->quickhull, found[0], found[1], found[2]);
    bool inside_out = height_over(growth->quickhull, &base, found[3]) > 0;
    uint32_t at[4] = {found[inside_out], found[!inside_out], found[2], found[3]}, number;
    for (int i = 0; i < 4; i++) {
        Facet facet =
            facet_through(growth->quickhull, at[corners[i][0]], at[corners[i][1]], at[corners[i][2]]);
        memcpy(facet.neighbours, neighbours[i], sizeof facet.neighbours);
        if (!add_to_cone(growth, facet, &number))
            return false;
    }
    for (size_t point = count; point-- > 0;)
        assign(growth, (uint32_t)point);
    return true;
}

static uint32_t highest_outside(const Quickhull *quickhull, const Facet *facet)
{
    uint32_t highest = facet->outside;
    double most = 0;
    for (uint32_t point = facet->outside; point != QUICKHULL_NONE; point = quickhull->points[point].next) {
        double height = height_over(quickhull, facet, point);
        highest = height > most ? point : highest;
        most = greater(height, most);
    }
    return highest;
}

static bool remove_seen(Growth *growth, uint32_t first, uint32_t apex)
{
    Facet *facets = growth->quickhull->facets.items;
    growth->seen.count = 0;
    if (!ARRAY_RESERVE(growth->seen, growth->quickhull->facets.count))
        return false;
    facets[first].removed = true;
    growth->seen.items[growth->seen.count++] = first;
    for (size_t i = 0; i < 3 * growth->seen.count; i++) {
        uint32_t next = facets[growth->seen.items[i / 3]].neighbours[i % 3];
        if (!facets[next].removed && height_over(growth->quickhull, &facets[next], apex) > 0) {
            facets[next].removed = true;
            growth->seen.items[growth->seen.count++] = next;
        }
    }
    return true;
}

/* Stands a facet on a side of a removed one, if a facet that stays lies across. The point at which the side
 * starts is marked with the new facet, for `close_cone`. */
static bool raise_on_side(Growth *growth, Facet removed, size_t side, uint32_t apex)
{
    Quickhull *quickhull = growth->quickhull;
    uint32_t from = removed.corners[side], to = removed.corners[(side + 1) % 3],
             across = removed.neighbours[side];
    if (quickhull->facets.items[across].removed)
        return true;
    Facet facet = facet_through(quickhull, from, to, apex);
    facet.neighbours[0] = across;
    if (!add_to_cone(growth, facet, &quickhull->points[from].mark))
        return false;
    Facet *staying = &quickhull->facets.items[across];
    for (int i = 0; i < 3; i++)
        if (staying->corners[i] == to)
            staying->neighbours[i] = quickhull->points[from].mark;
    return true;
}

static void close_cone(Growth *growth)
{
    Facet *facets = growth->quickhull->facets.items;
    for (size_t i = 0; i < growth->cone.count; i++) {
        uint32_t own = growth->cone.items[i], next = growth->quickhull->points[facets[own].corners[1]].mark;
        facets[own].neighbours[1] = next;
        facets[next].neighbours[2] = own;
    }
}

static bool hand_over_points(Growth *growth)
{
    for (size_t i = 0; i < growth->seen.count; i++) {
        Facet *facet = &growth->quickhull->facets.items[growth->seen.items[i]];
        while (facet->outside != QUICKHULL_NONE) {
            uint32_t point = facet->outside;
            facet->outside = growth->quickhull->points[point].next;
            assign(growth, point);
        }
        if (!ARRAY_PUSH(growth->spare, growth->seen.items[i]))
            return false;
    }
    return true;
}

static bool grow(Growth *growth, uint32_t facet)
{
    Quickhull *quickhull = growth->quickhull;
    uint32_t apex = highest_outside(quickhull, &quickhull->facets.items[facet]);
    if (!remove_seen(growth, facet, apex))
        return false;
    growth->cone.count = 0;
    for (size_t i = 0; i < 3 * growth->seen.count; i++)
        if (!raise_on_side(growth, quickhull->facets.items[growth->seen.items[i / 3]], i % 3, apex))
            return false;
    close_cone(growth);
    return hand_over_points(growth);
}

static HullStatus grow_all(Growth *growth)
{
    size_t steps = 0;
    for (size_t i = 0; i < growth->pending.count; i++) {
        uint32_t facet = growth->pending.items[i];
        if (growth->quickhull->facets.items[facet].outside == QUICKHULL_NONE)
            continue;
        if (++steps > STEP_LIMIT)
            return HULL_TOO_MANY_CORNERS;
        if (!grow(growth, facet))
            return HULL_NO_MEMORY;
    }
    return HULL_MADE;
}

HullStatus quickhull_run(Quickhull *quickhull, const Vec *points, size_t count)
{
    *quickhull = (Quickhull){
        .points = count < QUICKHULL_NONE ? memory_allocate(count, sizeof *quickhull->points) : NULL};
    if (!quickhull->points)
        return HULL_NO_MEMORY;
    uint32_t corners[4];
    if (count < 4 || !snap_to_grid(quickhull, points, count) || !find_tetrahedron(quickhull, count, corners))
        return HULL_FLAT;
    Growth growth = {.quickhull = quickhull};
    HullStatus status = begin(&growth, count, corners) ? grow_all(&growth) : HULL_NO_MEMORY;
    ARRAY_FREE(growth.seen);
    ARRAY_FREE(growth.cone);
    ARRAY_FREE(growth.spare);
    ARRAY_FREE(growth.pending);
    return status;
}

void quickhull_free(Quickhull *quickhull)
{
    memory_free(quickhull->points);
    ARRAY_FREE(quickhull->facets);
}
