#include "formats/zone.h"

/* Map units. Narrower polygons come from the rounding of the file's planes, not from its author. */
#define SLIVER_WIDTH 0.01
/* A face whose normal has less than this along an axis is parallel to it, and is itself the bevel there. */
#define PARALLEL 1e-6

static bool add_plane(Planes *planes, Vec normal, double offset, Bounds box)
{
    double reach = vec_dot(normal, bounds_center(box)) + vec_dot(vec_abs(normal), bounds_half(box));
    return ARRAY_PUSH(*planes, (Plane){normal, offset + reach});
}

static bool is_axial(Vec normal)
{
    return vec_largest(vec_abs(normal)) == 1;
}

/* Where an edge is on the outline seen along an axis, the box's edge along that axis sweeps out a face. */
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

bool zone_planes(Bsp *bsp, const Polytope *solid, Bounds box, Planes *planes)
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

bool zone_holds_part(Bsp *bsp, Zone zone, const Winding *winding)
{
    if (!bsp_spend(bsp, zone.count * winding->count))
        return false;
    for (size_t i = 0; i < zone.count; i++)
        if (points_extent(winding->points, winding->count, zone.planes[i]).least > 0)
            return false;
    Winding part = *winding;
    for (size_t i = 0; i < zone.count; i++)
        winding_cut(&part, zone.planes[i], NULL);
    return winding_is_wider(&part, SLIVER_WIDTH);
}

void zones_add(Bsp *bsp, Zones *zones, const Polytope *solid, Bounds box)
{
    if (zone_planes(bsp, solid, box, &zones->planes) &&
        bsp_need(bsp, ARRAY_PUSH(zones->ends, zones->planes.count)))
        box_index_add(bsp, &zones->index, bounds_sum(polytope_bounds(solid), box));
}

void zones_add_cells(Bsp *bsp, Zones *zones, const Cells *cells, uint32_t contents, Bounds box)
{
    for (size_t i = 0; i < cells->list.count; i++)
        if (cells->list.items[i].solid && (cells->list.items[i].contents & contents))
            zones_add(bsp, zones, cells->list.items[i].solid, box);
}

Zone zones_at(const Zones *zones, size_t at)
{
    size_t first = at > 0 ? zones->ends.items[at - 1] : 0;
    return (Zone){zones->planes.items + first, zones->ends.items[at] - first};
}

void zones_free(Zones *zones)
{
    ARRAY_FREE(zones->planes);
    ARRAY_FREE(zones->ends);
    box_index_free(&zones->index);
}

static bool shares_volume(Bsp *bsp, Zone zone, const Polytope *solid)
{
    if (!bsp_spend(bsp, zone.count * solid->vertex_count))
        return false;
    for (size_t i = 0; i < zone.count; i++)
        if (cell_extent(solid, zone.planes[i]).least >= 0)
            return false;
    Polytope *common = cell_within(bsp, solid, zone.planes, zone.count);
    bool shares = common != NULL;
    memory_free(common);
    return shares;
}

bool zones_find(Bsp *bsp, const Zones *zones, const Polytope *solid, size_t *at)
{
    for (Bounds near = polytope_bounds(solid); box_index_find(bsp, &zones->index, near, at); ++*at)
        if (shares_volume(bsp, zones_at(zones, *at), solid))
            return true;
    return false;
}

/* Cuts a polygon of the list down to nothing, and appends its parts outside the zone. */
static void cut_away(Bsp *bsp, Zone zone, Windings *windings, size_t at)
{
    Winding rest;
    for (size_t i = 0; i < zone.count; i++) {
        winding_cut(&windings->items[at], zone.planes[i], &rest);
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

void zones_subtract(Bsp *bsp, const Zones *zones, Windings *windings)
{
    for (size_t at = 0;
         windings->count > 0 && box_index_find(bsp, &zones->index, bounds_of_all(windings), &at); at++) {
        Zone zone = zones_at(zones, at);
        for (size_t i = windings->count; i-- > 0;)
            if (zone_holds_part(bsp, zone, &windings->items[i]))
                cut_away(bsp, zone, windings, i);
    }
}
