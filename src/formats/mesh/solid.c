#include "formats/mesh/solid.h"

#include "collide/hull.h"
#include "formats/mesh/carve.h"

/* Each triangle that is looked at is compared with every face, so of a larger mesh only so many are. */
enum { SAMPLE_LIMIT = 4096 };

/* A share of the hull's size or area. It covers the rounding of 32-bit files and the merging of faces. */
static const double TOLERANCE = 1e-5;

/* A part of a normal below this is what rounding left of a quarter turn. Kept, it would slant a floor. */
static const double NOISE = 1e-6;

typedef struct {
    MapBuilder *builder;
    const Solid *solid;
    const Cloud *cloud;
    const Polytope *hull;
    size_t step;   /* from one triangle of the sample to the next */
    double facing; /* -1 if the triangles were mirrored, and else 1 */
} Fit;

void cloud_free(Cloud *cloud)
{
    ARRAY_FREE(cloud->points);
    ARRAY_FREE(cloud->surfaces);
}

static bool place_points(MapBuilder *builder, Vec *points, size_t count, const Solid *solid)
{
    for (size_t i = 0; i < count; i++) {
        points[i] = vec_add(matrix_apply(&solid->matrix, points[i]), solid->shift);
        if (!vec_in_range(points[i]))
            return error_set(builder_error(builder),
                             "a vertex is not finite, or lies more than 1e15 units from zero");
    }
    return true;
}

static void box_corners(const Cloud *cloud, Vec corners[8])
{
    Bounds box = BOUNDS_EMPTY;
    for (size_t i = 0; i < cloud->points.count; i++)
        box = bounds_add(box, cloud->points.items[i]);
    for (int i = 0; i < 8; i++)
        corners[i] = vec(i & 1 ? box.high.x : box.low.x, i & 2 ? box.high.y : box.low.y,
                         i & 4 ? box.high.z : box.low.z);
}

/* Points out of the triangle's front, and is twice as long as its area. */
static Vec triangle_normal(const Fit *fit, size_t triangle)
{
    const Vec *at = &fit->cloud->points.items[3 * triangle];
    return vec_scale(vec_cross(vec_sub(at[1], at[0]), vec_sub(at[2], at[0])), fit->facing);
}

static Vec triangle_center(const Fit *fit, size_t triangle)
{
    const Vec *at = &fit->cloud->points.items[3 * triangle];
    return vec_scale(vec_add(vec_add(at[0], at[1]), at[2]), 1.0 / 3);
}

static double depth_inside(const Polytope *hull, Vec point)
{
    double depth = INFINITY;
    for (uint32_t i = 0; i < hull->face_count; i++)
        depth = lesser(depth, hull->faces[i].offset - vec_dot(hull->faces[i].normal, point));
    return depth;
}

static bool has_hollow(const Fit *fit)
{
    Bounds bounds = polytope_bounds(fit->hull);
    double slack = TOLERANCE * vec_largest(vec_sub(bounds.high, bounds.low));
    for (size_t i = 0; i < fit->cloud->surfaces.count; i += fit->step) {
        if (depth_inside(fit->hull, triangle_center(fit, i)) > slack)
            return true;
    }
    return false;
}

static double doubled_area(const Polytope *hull)
{
    double area = 0;
    for (uint32_t i = 0; i < hull->edge_count; i++) {
        Edge edge = hull->edges[i];
        Vec swept = vec_cross(vec_sub(hull->vertices[edge.from], hull->vertices[0]),
                              vec_sub(hull->vertices[edge.to], hull->vertices[0]));
        area += vec_dot(swept, vec_sub(hull->faces[edge.left].normal, hull->faces[edge.right].normal));
    }
    return area;
}

/* For triangles that lie on the hull: whether they face out and leave no gap. A room faces in. */
static bool covers_hull(const Fit *fit)
{
    Vec middle = carve_middle(fit->hull);
    double area = 0, whole = doubled_area(fit->hull);
    for (size_t i = 0; i < fit->cloud->surfaces.count; i++) {
        Vec normal = triangle_normal(fit, i);
        area += vec_dot(normal, vec_sub(triangle_center(fit, i), middle)) > 0 ? vec_length(normal) : 0;
    }
    return fabs(area - whole) <= TOLERANCE * whole;
}

static bool has_one_surface(const Cloud *cloud)
{
    for (size_t i = 1; i < cloud->surfaces.count; i++) {
        if (cloud->surfaces.items[i] != cloud->surfaces.items[0])
            return false;
    }
    return true;
}

/* That of the triangle which faces most nearly along the direction. */
static uint32_t surface_toward(const Fit *fit, Vec direction)
{
    uint32_t surface = BUILDER_NO_SURFACE;
    double best = -INFINITY;
    for (size_t i = 0; i < fit->cloud->surfaces.count; i += fit->step) {
        Vec normal = triangle_normal(fit, i);
        double length = vec_length(normal);
        if (length > 0 && vec_dot(normal, direction) / length > best) {
            best = vec_dot(normal, direction) / length;
            surface = fit->cloud->surfaces.items[i];
        }
    }
    return surface;
}

static double without_noise(double part)
{
    return fabs(part) < NOISE ? 0 : part;
}

static Plane side_toward(const Polytope *hull, Vec normal)
{
    normal = vec_unit(vec(without_noise(normal.x), without_noise(normal.y), without_noise(normal.z)));
    Plane side = {normal, -INFINITY};
    for (uint32_t i = 0; i < hull->vertex_count; i++)
        side.offset = greater(side.offset, vec_dot(normal, hull->vertices[i]));
    return side;
}

/* The context is a Fit. */
static bool add_brush(void *context, const Plane *planes, size_t count)
{
    const Fit *fit = context;
    uint32_t surfaces[POLYTOPE_PLANE_LIMIT];
    for (size_t i = 0; i < count; i++)
        surfaces[i] = surface_toward(fit, planes[i].normal);
    BuilderBrush brush = {
        .planes = planes, .surfaces = surfaces, .count = count, .contents = fit->solid->contents};
    return builder_brush(fit->builder, fit->solid->model, &brush);
}

static bool add_whole_hull(Fit *fit)
{
    Plane planes[POLYTOPE_PLANE_LIMIT];
    for (uint32_t i = 0; i < fit->hull->face_count; i++)
        planes[i] = side_toward(fit->hull, fit->hull->faces[i].normal);
    return add_brush(fit, planes, fit->hull->face_count);
}

static SolidOutcome add_brushes(Fit *fit)
{
    if (fit->hull->face_count > POLYTOPE_PLANE_LIMIT)
        return SOLID_INTRICATE;
    bool hollow = has_hollow(fit);
    if (fit->solid->form == SOLID_EXACT && (hollow || !covers_hull(fit)))
        return SOLID_INEXACT;
    if (fit->solid->form == SOLID_VOLUME && hollow) {
        CarveStatus status = carve(fit->cloud->points.items, fit->cloud->surfaces.count, add_brush, fit);
        if (status == CARVE_NO_MEMORY)
            error_no_memory(builder_error(fit->builder));
        if (status != CARVE_OPEN && status != CARVE_INTRICATE)
            return status == CARVE_DONE ? SOLID_CARVED : SOLID_FAILED;
    }
    if (!add_whole_hull(fit))
        return SOLID_FAILED;
    return hollow ? SOLID_FILLED : SOLID_MADE;
}

static SolidOutcome add_hull(MapBuilder *builder, const Cloud *cloud, const Solid *solid, const Vec *points,
                             size_t count)
{
    Polytope *hull = NULL;
    HullStatus status = hull_from_points(points, count, &hull);
    if (status == HULL_NO_MEMORY) {
        error_no_memory(builder_error(builder));
        return SOLID_FAILED;
    }
    if (status != HULL_MADE)
        return status == HULL_FLAT ? SOLID_FLAT : SOLID_INTRICATE;
    Fit fit = {builder,
               solid,
               cloud,
               hull,
               cloud->surfaces.count / SAMPLE_LIMIT + 1,
               matrix_determinant(&solid->matrix) < 0 ? -1 : 1};
    SolidOutcome outcome = add_brushes(&fit);
    memory_free(hull);
    return outcome;
}

SolidOutcome solid_add(MapBuilder *builder, Cloud *cloud, const Solid *solid)
{
    if (cloud->points.count == 0)
        return SOLID_FLAT;
    if (solid->form == SOLID_EXACT && (cloud->surfaces.count >= SAMPLE_LIMIT || !has_one_surface(cloud)))
        return SOLID_INEXACT;
    Vec corners[8];
    box_corners(cloud, corners);
    if (!place_points(builder, cloud->points.items, cloud->points.count, solid))
        return SOLID_FAILED;
    if (solid->form != SOLID_BOX)
        return add_hull(builder, cloud, solid, cloud->points.items, cloud->points.count);
    return place_points(builder, corners, 8, solid) ? add_hull(builder, cloud, solid, corners, 8)
                                                    : SOLID_FAILED;
}
