/* All is done in the frame of the first box, where its own axes are x, y and z.
 *
 * The axis square to two nearly parallel edges is short, and its direction mostly rounding. That does no
 * harm, since any direction may be tried, provided that both boxes are truly projected on it. So the usual
 * shortcut, which reads the second box's reach off the matrix, is not taken, and no padding is needed. */
#include "collide/obb.h"

/* An overlap below this share of the sizes and coordinates, some 64 roundings, is touching. */
static const double TOUCH_SHARE = 0x1p-46;

/* Edges whose sine is below this are parallel but for rounding, and name no axis worth reporting. */
static const double PARALLEL_SINE = 1e-13;

typedef struct {
    Vec offset; /* from the first center to the second */
    Matrix axes;
    Vec own_half, other_half;
} Pair;

INLINE Vec local_offset(const Obb *a, const Obb *b)
{
    return matrix_apply_transposed(&a->axes, vec_sub(b->center, a->center));
}

INLINE Matrix local_axes(const Obb *a, const Obb *b)
{
    return (Matrix){matrix_apply_transposed(&a->axes, b->axes.x),
                    matrix_apply_transposed(&a->axes, b->axes.y),
                    matrix_apply_transposed(&a->axes, b->axes.z)};
}

INLINE double touch_depth(const Obb *a, const Obb *b)
{
    Vec size = vec_add(vec_add(a->half, b->half), vec_add(vec_abs(a->center), vec_abs(b->center)));
    return (size.x + size.y + size.z) * TOUCH_SHARE;
}

INLINE double widest_face_gap(const Pair *pair)
{
    Matrix spread = matrix_abs(&pair->axes);
    Vec own =
        vec_sub(vec_abs(pair->offset), vec_add(pair->own_half, matrix_apply(&spread, pair->other_half)));
    Vec other = vec_sub(vec_abs(matrix_apply_transposed(&pair->axes, pair->offset)),
                        vec_add(pair->other_half, matrix_apply_transposed(&spread, pair->own_half)));
    return vec_largest(vec_max(own, other));
}

/* The gaps on the three axes square to an edge of the second box, each times its axis's length. The box's
 * other edges are `u` and `v`. */
INLINE Vec edge_gaps(const Pair *pair, Vec edge, Vec u, double u_half, Vec v, double v_half)
{
    Vec e = vec_abs(edge), h = pair->own_half;
    Vec reach = vec(h.y * e.z + h.z * e.y, h.z * e.x + h.x * e.z, h.x * e.y + h.y * e.x);
    reach =
        vec_along(vec_along(reach, vec_abs(vec_cross(edge, u)), u_half), vec_abs(vec_cross(edge, v)), v_half);
    return vec_sub(vec_abs(vec_cross(edge, pair->offset)), reach);
}

INLINE double widest_edge_gap(const Pair *pair)
{
    const Matrix *m = &pair->axes;
    Vec h = pair->other_half;
    Vec gaps =
        vec_max(edge_gaps(pair, m->x, m->y, h.y, m->z, h.z), edge_gaps(pair, m->y, m->z, h.z, m->x, h.x));
    return vec_largest(vec_max(gaps, edge_gaps(pair, m->z, m->x, h.x, m->y, h.y)));
}

/* How deep the second box holds the point of the first that is nearest to its center. */
INLINE double nearest_point_depth(const Obb *a, const Obb *b, Vec offset)
{
    Vec beyond = vec_sub(offset, vec_min(vec_max(offset, vec_negate(a->half)), a->half));
    return vec_smallest(
        vec_sub(b->half, vec_abs(matrix_apply_transposed(&b->axes, matrix_apply(&a->axes, beyond)))));
}

/* The first box is shrunk by the depth that is still touching. An axis of no length then parts nothing. */
static NOINLINE bool no_axis_parts(const Obb *a, const Obb *b)
{
    double depth = touch_depth(a, b);
    Vec offset = local_offset(a, b);
    if (nearest_point_depth(a, b, offset) > 2 * depth)
        return true;
    Pair pair = {offset, local_axes(a, b), vec_sub(a->half, vec_all(depth)), b->half};
    return widest_face_gap(&pair) < 0 && widest_edge_gap(&pair) <= 0;
}

bool obb_intersects(const Obb *a, const Obb *b)
{
    return !obb_spheres_apart(a->center, a->half, b->center, b->half) && no_axis_parts(a, b);
}

typedef struct {
    Vec axis;
    double gap;
    double margin; /* by which a later axis must be better, so that rounding does not decide a tie */
} Widest;

static void try_axis(const Pair *pair, Vec direction, Widest *widest)
{
    if (vec_length(direction) < PARALLEL_SINE)
        return;
    Vec axis = vec_unit(direction);
    double apart = vec_dot(axis, pair->offset);
    double gap = fabs(apart) - vec_dot(vec_abs(axis), pair->own_half) -
                 vec_dot(vec_abs(matrix_apply_transposed(&pair->axes, axis)), pair->other_half);
    if (gap > widest->gap + widest->margin) {
        widest->gap = gap;
        widest->axis = apart > 0 ? vec_negate(axis) : axis;
    }
}

double obb_separation(const Obb *a, const Obb *b, Vec *normal)
{
    Pair pair = {local_offset(a, b), local_axes(a, b), a->half, b->half};
    Vec edges[] = {pair.axes.x, pair.axes.y, pair.axes.z};
    Widest widest = {.gap = -INFINITY, .margin = touch_depth(a, b) / 4};
    for (int i = 0; i < 3; i++)
        try_axis(&pair, vec_axis(i, 1), &widest);
    for (int i = 0; i < 3; i++)
        try_axis(&pair, edges[i], &widest);
    for (int i = 0; i < 9; i++)
        try_axis(&pair, vec_cross(vec_axis(i / 3, 1), edges[i % 3]), &widest);
    *normal = vec_add(matrix_apply(&a->axes, widest.axis), vec_all(0));
    return widest.gap < 0 && !obb_intersects(a, b) ? 0 : widest.gap;
}
