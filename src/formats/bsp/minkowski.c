#include "formats/bsp/minkowski.h"

/* Map units. Narrower polygons come from the rounding of the file's planes, not from its author. */
#define SLIVER_WIDTH 0.01
/* A face whose normal has less than this along an axis is parallel to it, and is itself the bevel there. */
#define PARALLEL 1e-6

/* Adds the plane, moved out by the box's support distance along its normal. */
static bool add_plane(Planes *planes, Vec normal, double offset, Bounds box)
{
    double reach = vec_dot(normal, bounds_center(box)) + vec_dot(vec_abs(normal), bounds_half(box));
    return ARRAY_PUSH(*planes, (Plane){normal, offset + reach});
}

static bool is_axial(Vec normal)
{
    return vec_largest(vec_abs(normal)) == 1;
}

/* A bevel is a face of the Minkowski sum that neither the solid nor the box has. One arises where an edge of
 * the solid is on its silhouette along an axis: the box's edge along that axis sweeps it into a face. */
static bool add_bevels(Planes *planes, const Polytope *solid, Edge edge, Bounds box)
{
    Vec left = solid->faces[edge.left].normal, right = solid->faces[edge.right].normal;
    for (int axis = 0; axis < 3; axis++) {
        double a = vec_at(left, axis), b = vec_at(right, axis);
        if (lesser(a, b) > -PARALLEL || greater(a, b) < PARALLEL)
            continue;
        Vec normal = vec_unit(vec_along(vec_scale(left, fabs(b)), right, fabs(a)));
        if (!is_axial(normal) && !add_plane(planes, normal, cell_extent(solid, (Plane){normal, 0}).most, box))
            return false;
    }
    return true;
}

bool minkowski_sum_planes(Bsp *bsp, const Polytope *solid, Bounds box, Planes *planes)
{
    Plane sides[6];
    planes_of_box(polytope_bounds(solid), sides);
    bool added = bsp_spend(bsp, (uint64_t)solid->edge_count * solid->vertex_count);
    for (int i = 0; added && i < 6; i++)
        added = add_plane(planes, sides[i].normal, sides[i].offset, box);
    for (const Plane *face = solid->faces; added && face < solid->faces + solid->face_count; face++)
        added = is_axial(face->normal) || add_plane(planes, face->normal, face->offset, box);
    for (uint32_t i = 0; added && i < solid->edge_count; i++)
        added = add_bevels(planes, solid, solid->edges[i], box);
    return bsp_need(bsp, added);
}

bool minkowski_overlaps_polygon(Bsp *bsp, MinkowskiSum swept, const Winding *winding)
{
    if (!bsp_spend(bsp, swept.count * winding->count))
        return false;
    for (size_t i = 0; i < swept.count; i++)
        if (points_extent(winding->points, winding->count, swept.planes[i]).least > 0)
            return false;
    Winding part = *winding;
    for (size_t i = 0; i < swept.count; i++)
        winding_cut(&part, swept.planes[i], NULL);
    return winding_is_wider(&part, SLIVER_WIDTH);
}

void minkowski_set_add(Bsp *bsp, MinkowskiSet *set, const Polytope *solid, Bounds box)
{
    if (minkowski_sum_planes(bsp, solid, box, &set->planes) &&
        bsp_need(bsp, ARRAY_PUSH(set->ends, set->planes.count)))
        list_bvh_add(bsp, &set->bvh, bounds_sum(polytope_bounds(solid), box));
}

void minkowski_set_add_cells(Bsp *bsp, MinkowskiSet *set, const Cells *cells, uint32_t contents, Bounds box)
{
    for (size_t i = 0; i < cells->list.count; i++)
        if (cells->list.items[i].solid && (cells->list.items[i].contents & contents))
            minkowski_set_add(bsp, set, cells->list.items[i].solid, box);
}

MinkowskiSum minkowski_set_at(const MinkowskiSet *set, size_t at)
{
    size_t first = at > 0 ? set->ends.items[at - 1] : 0;
    return (MinkowskiSum){set->planes.items + first, set->ends.items[at] - first};
}

void minkowski_set_free(MinkowskiSet *set)
{
    ARRAY_FREE(set->planes);
    ARRAY_FREE(set->ends);
    list_bvh_free(&set->bvh);
}

static bool shares_volume(Bsp *bsp, MinkowskiSum swept, const Polytope *solid)
{
    if (!bsp_spend(bsp, swept.count * solid->vertex_count))
        return false;
    for (size_t i = 0; i < swept.count; i++)
        if (cell_extent(solid, swept.planes[i]).least >= 0)
            return false;
    Polytope *common = cell_within(bsp, solid, swept.planes, swept.count);
    bool shares = common != NULL;
    memory_free(common);
    return shares;
}

bool minkowski_set_find(Bsp *bsp, const MinkowskiSet *set, const Polytope *solid, size_t *at)
{
    for (Bounds near = polytope_bounds(solid); list_bvh_find(bsp, &set->bvh, near, at); ++*at)
        if (shares_volume(bsp, minkowski_set_at(set, *at), solid))
            return true;
    return false;
}

/* Removes a polygon from the list, and appends its parts that lie outside the Minkowski sum. */
static void cut_away(Bsp *bsp, MinkowskiSum swept, Windings *windings, size_t at)
{
    Winding rest;
    for (size_t i = 0; i < swept.count; i++) {
        winding_cut(&windings->items[at], swept.planes[i], &rest);
        if (winding_is_wider(&rest, SLIVER_WIDTH) &&
            bsp_within(bsp, windings->count + 1, WINDING_COUNT_LIMIT, "parts of one wall of a hull"))
            bsp_need(bsp, ARRAY_PUSH(*windings, rest));
    }
    windings->items[at] = windings->items[--windings->count];
}

static Bounds bounds_of_all(const Windings *windings)
{
    Bounds bounds = BOUNDS_EMPTY;
    for (size_t i = 0; i < windings->count; i++)
        bounds = bounds_join(bounds, winding_bounds(&windings->items[i]));
    return bounds;
}

void minkowski_set_subtract(Bsp *bsp, const MinkowskiSet *set, Windings *windings)
{
    for (size_t at = 0; windings->count > 0 && list_bvh_find(bsp, &set->bvh, bounds_of_all(windings), &at);
         at++) {
        MinkowskiSum swept = minkowski_set_at(set, at);
        for (size_t i = windings->count; i-- > 0;)
            if (minkowski_overlaps_polygon(bsp, swept, &windings->items[i]))
                cut_away(bsp, swept, windings, i);
    }
}
