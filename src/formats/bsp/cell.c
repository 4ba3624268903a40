#include "formats/bsp/cell.h"

/* Map units. A solid that reaches no farther than this past a plane lies behind it: planes are stored in 32
 * bits, so those that met in one edge of the source miss each other by about this much. */
#define PLANE_SLACK 0.002
/* Copies of a plane differ only by the rounding of doubles, in their normals and in their offsets. */
#define SAME_NORMAL 1e-9
#define SAME_OFFSET 1e-6

bool planes_coincide(Plane a, Plane b)
{
    return fabs(a.offset - b.offset) <= SAME_OFFSET &&
           vec_largest(vec_abs(vec_sub(a.normal, b.normal))) <= SAME_NORMAL;
}

void planes_of_box(Bounds box, Plane planes[6])
{
    for (int axis = 0; axis < 3; axis++) {
        planes[axis] = (Plane){vec_axis(axis, -1), 0 - vec_at(box.low, axis)};
        planes[axis + 3] = (Plane){vec_axis(axis, 1), vec_at(box.high, axis)};
    }
}

CellExtent points_extent(const Vec *points, size_t count, Plane plane)
{
    CellExtent extent = {INFINITY, -INFINITY};
    for (size_t i = 0; i < count; i++) {
        double distance = plane_distance(plane, points[i]);
        extent = (CellExtent){lesser(extent.least, distance), greater(extent.most, distance)};
    }
    return extent;
}

static bool within_face_limit(Bsp *bsp, size_t count)
{
    return count <= POLYTOPE_PLANE_LIMIT ||
           bsp_fail(bsp, "a piece of the map has more sides than the limit of %d", POLYTOPE_PLANE_LIMIT);
}

Polytope *cell_from_planes(Bsp *bsp, const Plane *planes, size_t count)
{
    Polytope *solid = NULL;
    if (!within_face_limit(bsp, count) || !bsp_spend(bsp, 8 * count * count))
        return NULL;
    PolytopeStatus status = polytope_from_planes(planes, count, &solid);
    bsp_need(bsp, status != POLYTOPE_NO_MEMORY);
    return status == POLYTOPE_MADE ? solid : NULL;
}

Polytope *cell_within(Bsp *bsp, const Polytope *solid, const Plane *planes, size_t count)
{
    Plane all[POLYTOPE_PLANE_LIMIT];
    if (!within_face_limit(bsp, solid->face_count + count))
        return NULL;
    memcpy(all, solid->faces, solid->face_count * sizeof(Plane));
    memcpy(all + solid->face_count, planes, count * sizeof(Plane));
    return cell_from_planes(bsp, all, solid->face_count + count);
}

void cell_split(Bsp *bsp, Polytope *solid, Plane plane, Polytope **front, Polytope **back)
{
    CellExtent extent = cell_extent(solid, plane);
    *front = *back = NULL;
    if (extent.most <= PLANE_SLACK) {
        *back = solid;
    } else if (extent.least >= -PLANE_SLACK) {
        *front = solid;
    } else {
        Plane reversed = plane_reversed(plane);
        *front = cell_within(bsp, solid, &reversed, 1);
        *back = cell_within(bsp, solid, &plane, 1);
        memory_free(solid);
    }
}

void cells_add(Bsp *bsp, Cells *cells, Polytope *solid, uint32_t contents)
{
    if (solid && bsp_within(bsp, cells->list.count + 1, BUILDER_BRUSH_LIMIT, "pieces of one model") &&
        bsp_need(bsp, ARRAY_RESERVE(cells->list, cells->list.count + 1)) &&
        list_bvh_add(bsp, &cells->bvh, polytope_bounds(solid)))
        cells->list.items[cells->list.count++] = (Cell){solid, contents};
    else
        memory_free(solid);
}

void cells_free(Cells *cells)
{
    for (size_t i = 0; i < cells->list.count; i++)
        memory_free(cells->list.items[i].solid);
    ARRAY_FREE(cells->list);
    list_bvh_free(&cells->bvh);
}

static bool lies_behind(const Polytope *solid, Plane plane)
{
    return cell_extent(solid, plane).most <= PLANE_SLACK;
}

static Polytope *moved(Bsp *bsp, const Polytope *solid, Vec by)
{
    Plane planes[POLYTOPE_PLANE_LIMIT];
    for (uint32_t i = 0; i < solid->face_count; i++)
        planes[i] = plane_moved(solid->faces[i], vec_dot(solid->faces[i].normal, by));
    return cell_from_planes(bsp, planes, solid->face_count);
}

/* Takes over the solid. */
static Polytope *confined(Bsp *bsp, Polytope *solid, Plane side)
{
    if (!solid || lies_behind(solid, side))
        return solid;
    CellExtent extent = cell_extent(solid, side);
    Polytope *within = extent.least < -PLANE_SLACK ? cell_within(bsp, solid, &side, 1)
                                                   : moved(bsp, solid, vec_scale(side.normal, -extent.most));
    memory_free(solid);
    return within;
}

void cells_confine(Bsp *bsp, Cells *cells, Bounds box)
{
    Plane sides[6];
    planes_of_box(box, sides);
    for (size_t i = 0; i < cells->list.count; i++) {
        Polytope **solid = &cells->list.items[i].solid;
        for (size_t side = 0; side < COUNT_OF(sides); side++)
            *solid = confined(bsp, *solid, sides[side]);
        list_bvh_set(&cells->bvh, i, *solid ? polytope_bounds(*solid) : BOUNDS_EMPTY);
    }
}

/* Appends the faces of `solid` that have `other` behind them, and gives the new count. */
static size_t keep_common_faces(const Polytope *solid, const Polytope *other, Plane *planes, size_t count)
{
    for (uint32_t face = 0; face < solid->face_count; face++)
        if (lies_behind(other, solid->faces[face]))
            planes[count++] = solid->faces[face];
    return count;
}

Polytope *cell_envelope(Bsp *bsp, const Polytope *a, const Polytope *b)
{
    Plane planes[POLYTOPE_PLANE_LIMIT];
    if (a->face_count + b->face_count + 6 > POLYTOPE_PLANE_LIMIT)
        return NULL;
    size_t count = keep_common_faces(b, a, planes, keep_common_faces(a, b, planes, 0));
    planes_of_box(bounds_join(polytope_bounds(a), polytope_bounds(b)), planes + count);
    return cell_from_planes(bsp, planes, count + 6);
}

/* The face of `solid` that `other` reaches past, if there is exactly one. */
static const Plane *only_face_passed(const Polytope *solid, const Polytope *other)
{
    const Plane *passed = NULL;
    for (uint32_t face = 0; face < solid->face_count; face++) {
        if (lies_behind(other, solid->faces[face]))
            continue;
        if (passed)
            return NULL;
        passed = &solid->faces[face];
    }
    return passed;
}

Polytope *cell_union(Bsp *bsp, const Polytope *a, const Polytope *b, void *context)
{
    (void)context;
    const Plane *from_a = only_face_passed(a, b), *from_b = from_a ? only_face_passed(b, a) : NULL;
    return from_b && planes_coincide(*from_a, plane_reversed(*from_b)) ? cell_envelope(bsp, a, b) : NULL;
}

static bool merge_a_neighbour(Bsp *bsp, Cells *cells, size_t at, CellJoin *join, void *context)
{
    Cell *cell = &cells->list.items[at];
    Bounds near = bounds_grow(polytope_bounds(cell->solid), vec_all(PLANE_SLACK));
    for (size_t i = 0; list_bvh_find(bsp, &cells->bvh, near, &i); i++) {
        Cell *other = &cells->list.items[i];
        if (i == at || other->contents != cell->contents ||
            !bsp_spend(bsp, (uint64_t)cell->solid->face_count * other->solid->vertex_count))
            continue;
        Polytope *joined = join(bsp, cell->solid, other->solid, context);
        if (!joined)
            continue;
        memory_free(cell->solid);
        memory_free(other->solid);
        cell->solid = joined;
        other->solid = NULL;
        list_bvh_set(&cells->bvh, at, polytope_bounds(joined));
        list_bvh_set(&cells->bvh, i, BOUNDS_EMPTY);
        return true;
    }
    return false;
}

void cells_merge(Bsp *bsp, Cells *cells, CellJoin *join, void *context)
{
    for (size_t at = 0; at < cells->list.count; at++)
        while (cells->list.items[at].solid && merge_a_neighbour(bsp, cells, at, join, context))
            continue;
}
