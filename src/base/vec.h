/* Vectors, planes, boxes and matrices, in doubles. Only + - * / and sqrt are used: those round alike on
 * every machine. */
#ifndef CAROM_VEC_H
#define CAROM_VEC_H

#include "base/base.h"

typedef carom_vec3 Vec;
typedef carom_quat Quat;

/* The inside is where dot(normal, point) <= offset. The normal has unit length. */
typedef struct {
    Vec normal;
    double offset;
} Plane;

typedef struct {
    Vec low, high;
} Bounds;

/* Columns: the images of the three axes. */
typedef struct {
    Vec x, y, z;
} Matrix;

#define BOUNDS_EMPTY ((Bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})
#define MATRIX_IDENTITY ((Matrix){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}})
#define QUAT_IDENTITY ((Quat){0, 0, 0, 1})

/* clang-format off */
INLINE double lesser(double a, double b) { return a < b ? a : b; }
INLINE double greater(double a, double b) { return a > b ? a : b; }
INLINE double clamp(double value, double low, double high) { return lesser(greater(value, low), high); }

INLINE Vec vec(double x, double y, double z) { return (Vec){x, y, z}; }
INLINE Vec vec_all(double value) { return vec(value, value, value); }
INLINE Vec vec_axis(int axis, double length) { return vec(axis == 0 ? length : 0, axis == 1 ? length : 0, axis == 2 ? length : 0); }
INLINE double vec_at(Vec a, int axis) { return axis == 0 ? a.x : axis == 1 ? a.y : a.z; }
INLINE Vec vec_add(Vec a, Vec b) { return vec(a.x + b.x, a.y + b.y, a.z + b.z); }
INLINE Vec vec_sub(Vec a, Vec b) { return vec(a.x - b.x, a.y - b.y, a.z - b.z); }
INLINE Vec vec_mul(Vec a, Vec b) { return vec(a.x * b.x, a.y * b.y, a.z * b.z); }
INLINE Vec vec_scale(Vec a, double by) { return vec(a.x * by, a.y * by, a.z * by); }
INLINE Vec vec_along(Vec a, Vec direction, double by) { return vec_add(a, vec_scale(direction, by)); }
INLINE Vec vec_negate(Vec a) { return vec(0 - a.x, 0 - a.y, 0 - a.z); }
INLINE Vec vec_abs(Vec a) { return vec(fabs(a.x), fabs(a.y), fabs(a.z)); }
INLINE Vec vec_min(Vec a, Vec b) { return vec(lesser(a.x, b.x), lesser(a.y, b.y), lesser(a.z, b.z)); }
INLINE Vec vec_max(Vec a, Vec b) { return vec(greater(a.x, b.x), greater(a.y, b.y), greater(a.z, b.z)); }
INLINE double vec_largest(Vec a) { return greater(greater(a.x, a.y), a.z); }
INLINE double vec_smallest(Vec a) { return lesser(lesser(a.x, a.y), a.z); }
INLINE double vec_dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
INLINE Vec vec_cross(Vec a, Vec b) { return vec(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x); }
INLINE double vec_length(Vec a) { return sqrt(vec_dot(a, a)); }
INLINE bool vec_equal(Vec a, Vec b) { return a.x == b.x && a.y == b.y && a.z == b.z; }
/* False for NaN, for infinity and past the coordinate limit. */
INLINE bool vec_in_range(Vec a) { return fabs(a.x) + fabs(a.y) + fabs(a.z) <= COORDINATE_LIMIT; }

INLINE double plane_distance(Plane plane, Vec point) { return vec_dot(plane.normal, point) - plane.offset; }

INLINE Bounds bounds_around(Vec center, Vec half) { return (Bounds){vec_sub(center, half), vec_add(center, half)}; }
INLINE Bounds bounds_add(Bounds a, Vec point) { return (Bounds){vec_min(a.low, point), vec_max(a.high, point)}; }
INLINE Bounds bounds_join(Bounds a, Bounds b) { return (Bounds){vec_min(a.low, b.low), vec_max(a.high, b.high)}; }
INLINE Bounds bounds_grow(Bounds a, Vec by) { return (Bounds){vec_sub(a.low, by), vec_add(a.high, by)}; }
INLINE Bounds bounds_shift(Bounds a, Vec by) { return (Bounds){vec_add(a.low, by), vec_add(a.high, by)}; }
INLINE Vec bounds_center(Bounds a) { return vec_scale(vec_add(a.low, a.high), 0.5); }
INLINE Vec bounds_half(Bounds a) { return vec_scale(vec_sub(a.high, a.low), 0.5); }
INLINE bool bounds_is_empty(Bounds a) { return a.low.x > a.high.x; }
INLINE bool bounds_meet(Bounds a, Bounds b) { return vec_largest(vec_max(vec_sub(a.low, b.high), vec_sub(b.low, a.high))) <= 0; }

INLINE Vec matrix_apply(const Matrix *m, Vec a) { return vec_along(vec_along(vec_scale(m->x, a.x), m->y, a.y), m->z, a.z); }
INLINE Vec matrix_apply_transposed(const Matrix *m, Vec a) { return vec(vec_dot(m->x, a), vec_dot(m->y, a), vec_dot(m->z, a)); }
INLINE Matrix matrix_abs(const Matrix *m) { return (Matrix){vec_abs(m->x), vec_abs(m->y), vec_abs(m->z)}; }
INLINE Matrix matrix_scale(const Matrix *m, Vec by) { return (Matrix){vec_scale(m->x, by.x), vec_scale(m->y, by.y), vec_scale(m->z, by.z)}; }
INLINE Matrix matrix_multiply(const Matrix *a, const Matrix *b) { return (Matrix){matrix_apply(a, b->x), matrix_apply(a, b->y), matrix_apply(a, b->z)}; }
INLINE double matrix_determinant(const Matrix *m) { return vec_dot(m->x, vec_cross(m->y, m->z)); }

INLINE bool quat_is_identity(Quat q) { return q.x == 0 && q.y == 0 && q.z == 0; }
INLINE Quat quat_inverse(Quat q) { return (Quat){-q.x, -q.y, -q.z, q.w}; }
/* clang-format on */

/* Zero stays zero. Dividing, not multiplying by an inverse, keeps an axis exactly an axis. */
INLINE Vec vec_unit(Vec a)
{
    double length = vec_length(a);
    return length > 0 ? vec(a.x / length, a.y / length, a.z / length) : a;
}

INLINE Quat quat_unit(Quat q)
{
    double length = sqrt(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    return (Quat){q.x / length, q.y / length, q.z / length, q.w / length};
}

/* The rotation `b`, then `a`. */
INLINE Quat quat_multiply(Quat a, Quat b)
{
    return (Quat){
        a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
        a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

INLINE Matrix matrix_from_quat(Quat q)
{
    double x = q.x, y = q.y, z = q.z, w = q.w;
    return (Matrix){{1 - 2 * (y * y + z * z), 2 * (x * y + w * z), 2 * (x * z - w * y)},
                    {2 * (x * y - w * z), 1 - 2 * (x * x + z * z), 2 * (y * z + w * x)},
                    {2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)}};
}

/* The transposed inverse, which carries normals. The matrix must not be singular. */
INLINE Matrix matrix_for_normals(const Matrix *m)
{
    Matrix cofactors = {vec_cross(m->y, m->z), vec_cross(m->z, m->x), vec_cross(m->x, m->y)};
    return matrix_scale(&cofactors, vec_all(1 / vec_dot(m->x, cofactors.x)));
}

/* The box around `bounds` after the matrix and then the shift. */
INLINE Bounds bounds_transform(Bounds bounds, const Matrix *m, Vec shift)
{
    Matrix spread = matrix_abs(m);
    return bounds_around(vec_add(matrix_apply(m, bounds_center(bounds)), shift),
                         matrix_apply(&spread, bounds_half(bounds)));
}

#endif
