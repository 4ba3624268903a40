/* A hull's solid is the Minkowski sum of the level, clip brushes included, and the reflected box. So the clip
 * brushes are found from what the visible solids leave unexplained:
 *
 * 1. Take each wall of the hull's empty space, and subtract the Minkowski sums of the visible solids. What is
 * left of a wall was made by a clip brush, and is called a seed.
 *
 * 2. For each seed, start from the slab that the box touches when its origin is on the seed. Carve away the
 * free space, which is all that the box can cover from within the hull. The piece that is left therefore
 * never stops the box where the hull does not.
 *
 * 3. Add such pieces until their Minkowski sums cover, or explain, the whole seed. Then merge them.
 *
 * A gap that is merely too small for the box has no seed, and stays open to smaller shapes. */
#include "formats/bsp/quake1_clip.h"

#include "formats/bsp/minkowski.h"

#include <stdlib.h>

/* Map units. Seeds lie this far inside the hull's wall, clear of the rounding of its planes. */
#define SEED_DEPTH 0.015
/* Map units. A solid explains a seed that is this near to it: the compiler rounded the swept planes. */
#define EXPLAIN_SLACK 0.01
/* Map units. A piece may reach this far into the free space. Less than SEED_DEPTH. */
#define CARVE_SLACK 0.004
/* Map units. The thickness of a slab: the hull says nothing of what lies behind a clip brush's surface. */
#define SLAB_DEPTH 32.0

enum { CARVE_DEPTH_LIMIT = 256 };

typedef struct {
    Winding winding;
    Plane wall; /* facing into the hull's solid */
    double area;
    size_t order;
} Seed;

typedef struct {
    Bsp *bsp;
    Bounds box, limits;
    Bounds reach;            /* the box, reflected through its origin */
    MinkowskiSet origins;    /* the hull's empty cells */
    MinkowskiSet free_space; /* what the box covers from those */
    MinkowskiSet explained;  /* the origins that solids and the pieces so far rule out */
    ARRAY(Seed) seeds;
    Windings parts;
    Planes scratch;
} Recovery;

static bool start_parts(Recovery *recovery, const Winding *winding)
{
    recovery->parts.count = 0;
    return bsp_need(recovery->bsp, ARRAY_PUSH(recovery->parts, *winding));
}

/* The box around all that the hull's box covers from a polygon. */
static Bounds covered_from(const Recovery *recovery, const Winding *winding)
{
    return bounds_sum(winding_bounds(winding), recovery->box);
}

static void find_seeds(Recovery *recovery, const Polytope *empty, uint32_t face)
{
    Bsp *bsp = recovery->bsp;
    Plane wall = empty->faces[face];
    Winding winding;
    winding_from_face(&winding, empty, face);
    for (size_t i = 0; i < winding.count; i++)
        winding.points[i] = vec_along(winding.points[i], wall.normal, SEED_DEPTH);
    if (!bounds_meet(covered_from(recovery, &winding), recovery->limits) || !start_parts(recovery, &winding))
        return;
    minkowski_set_subtract(bsp, &recovery->origins, &recovery->parts);
    minkowski_set_subtract(bsp, &recovery->explained, &recovery->parts);
    if (!bsp_within(bsp, recovery->seeds.count + recovery->parts.count, WINDING_COUNT_LIMIT,
                    "walls of clip brushes"))
        return;
    for (size_t i = 0; i < recovery->parts.count; i++) {
        const Winding *part = &recovery->parts.items[i];
        bsp_need(bsp,
                 ARRAY_PUSH(recovery->seeds, (Seed){*part, wall, winding_area(part), recovery->seeds.count}));
    }
}

/* Whether the piece stops the box somewhere on the seed. */
static bool explains(Recovery *recovery, const Polytope *piece, const Winding *seed)
{
    Planes *planes = &recovery->scratch;
    planes->count = 0;
    return minkowski_sum_planes(recovery->bsp, piece, recovery->reach, planes) &&
           minkowski_overlaps_polygon(recovery->bsp, (MinkowskiSum){planes->items, planes->count}, seed);
}

/* The plane of the Minkowski sum that cuts the smallest share of its depth off the solid, or NULL if the
 * solid is wholly inside. */
static const Plane *shallowest_cut(MinkowskiSum swept, const Polytope *solid)
{
    const Plane *best = NULL;
    double least_loss = INFINITY;
    for (const Plane *plane = swept.planes; plane < swept.planes + swept.count; plane++) {
        CellExtent extent = cell_extent(solid, *plane);
        if (extent.most <= SEED_DEPTH)
            continue;
        double loss = -extent.least / (extent.most - extent.least);
        if (loss < least_loss) {
            least_loss = loss;
            best = plane;
        }
    }
    return best;
}

/* Takes over the solid, and gives a convex part of it that is outside the free space and explains some of the
 * seed, or NULL. It is a depth-first search with backtracking. The solid is already outside the free space's
 * Minkowski sums before number `from`. */
/* NOLINTNEXTLINE(misc-no-recursion): CARVE_DEPTH_LIMIT bounds the depth. */
static Polytope *carve(Recovery *recovery, Polytope *solid, size_t from, const Winding *seed, int depth)
{
    Bsp *bsp = recovery->bsp;
    Polytope *found = NULL;
    while (solid && !found && depth < CARVE_DEPTH_LIMIT && explains(recovery, solid, seed)) {
        if (!minkowski_set_find(bsp, &recovery->free_space, solid, &from))
            return solid;
        const Plane *cut = shallowest_cut(minkowski_set_at(&recovery->free_space, from), solid);
        if (!cut)
            break;
        Polytope *outside;
        cell_split(bsp, solid, plane_moved(*cut, CARVE_SLACK), &outside, &solid);
        found = carve(recovery, outside, from + 1, seed, ++depth);
    }
    memory_free(solid);
    return found;
}

/* The layer, SLAB_DEPTH thick, that the box touches while its origin moves over the seed. */
static Polytope *make_slab(Recovery *recovery, Plane wall, const Winding *seed)
{
    Vec center = bounds_center(recovery->box), half = bounds_half(recovery->box);
    Plane touched = plane_moved(wall, vec_dot(wall.normal, center) + vec_dot(vec_abs(wall.normal), half));
    Bounds around = covered_from(recovery, seed);
    around = bounds_join(around, bounds_shift(around, vec_scale(wall.normal, SLAB_DEPTH)));
    around = (Bounds){vec_max(around.low, recovery->limits.low), vec_min(around.high, recovery->limits.high)};
    Plane planes[8] = {plane_reversed(touched), plane_moved(touched, SLAB_DEPTH)};
    planes_of_box(around, planes + 2);
    return cell_from_planes(recovery->bsp, planes, COUNT_OF(planes));
}

static Bounds slack_reach(const Recovery *recovery)
{
    return bounds_grow(recovery->reach, vec_all(EXPLAIN_SLACK));
}

/* What no piece can explain is a flaw of the compiler's sweep, such as a missing bevel, and is left. */
static void explain_seed(Recovery *recovery, const Seed *seed, Cells *clips)
{
    Bsp *bsp = recovery->bsp;
    Windings *parts = &recovery->parts;
    if (!start_parts(recovery, &seed->winding))
        return;
    minkowski_set_subtract(bsp, &recovery->explained, parts);
    while (parts->count > 0 && !bsp->failed) {
        const Winding *part = &parts->items[parts->count - 1];
        Polytope *piece = carve(recovery, make_slab(recovery, seed->wall, &seed->winding), 0, part, 0);
        if (!piece) {
            parts->count--;
            continue;
        }
        minkowski_set_add(bsp, &recovery->explained, piece, slack_reach(recovery));
        cells_add(bsp, clips, piece, QUAKE1_CLIP);
        minkowski_set_subtract(bsp, &recovery->explained, parts);
    }
}

/* Large seeds give large pieces, which explain the small seeds around them. */
static int largest_first(const void *first, const void *second)
{
    const Seed *a = first, *b = second;
    if (a->area != b->area)
        return a->area > b->area ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

static Polytope *join_outside_free_space(Bsp *bsp, const Polytope *a, const Polytope *b, void *free_space)
{
    Polytope *joined = cell_envelope(bsp, a, b);
    size_t from = 0;
    if (!joined || !minkowski_set_find(bsp, free_space, joined, &from))
        return joined;
    memory_free(joined);
    return NULL;
}

static void explain_seeds(Recovery *recovery, const ClipHull *hull, Cells *clips)
{
    minkowski_set_add_cells(recovery->bsp, &recovery->free_space, &hull->empty, CAROM_ALL,
                            bounds_grow(hull->box, vec_all(-CARVE_SLACK)));
    qsort(recovery->seeds.items, recovery->seeds.count, sizeof(Seed), largest_first);
    for (size_t i = 0; i < recovery->seeds.count; i++)
        explain_seed(recovery, &recovery->seeds.items[i], clips);
    cells_merge(recovery->bsp, clips, join_outside_free_space, &recovery->free_space);
}

void quake1_recover_clips(Bsp *bsp, const ClipHull *hull, const Cells *cells, Bounds limits, Cells *clips)
{
    Recovery recovery = {bsp, hull->box, limits,
                         .reach = {vec_negate(hull->box.high), vec_negate(hull->box.low)}};
    minkowski_set_add_cells(bsp, &recovery.origins, &hull->empty, CAROM_ALL, (Bounds){0});
    minkowski_set_add_cells(bsp, &recovery.explained, cells, CAROM_SHOT, slack_reach(&recovery));
    for (size_t i = 0; i < hull->empty.list.count; i++) {
        const Polytope *empty = hull->empty.list.items[i].solid;
        for (uint32_t face = 0; empty && face < empty->face_count && bsp_spend(bsp, empty->edge_count);
             face++)
            find_seeds(&recovery, empty, face);
    }
    if (recovery.seeds.count > 0)
        explain_seeds(&recovery, hull, clips);
    minkowski_set_free(&recovery.origins);
    minkowski_set_free(&recovery.free_space);
    minkowski_set_free(&recovery.explained);
    ARRAY_FREE(recovery.seeds);
    ARRAY_FREE(recovery.parts);
    ARRAY_FREE(recovery.scratch);
}
