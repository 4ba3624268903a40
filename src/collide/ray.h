/* A ray against a triangle, by scalar triple products as in the Moller-Trumbore test. */
#ifndef CAROM_COLLIDE_RAY_H
#define CAROM_COLLIDE_RAY_H

#include "collide/sweep.h"

/* A triangle as a corner and the two sides from it. */
typedef struct {
    Vec corner, first, second;
} Sides;

/* Whether the line along `direction` through zero passes through the triangle; `facing` is the direction's
 * product with the cross product of the sides. Each edge is moved out by about `noise`, which is far more
 * than rounding can move it in: no line passes between neighbours, at a T-junction or between placed meshes.
 */
INLINE bool line_meets_triangle(Vec direction, Sides t, double facing, double noise)
{
    Vec swept = vec_cross(t.corner, vec_scale(direction, copysign(1, facing)));
    double of_first = vec_dot(swept, t.second), of_second = -vec_dot(swept, t.first);
    double inside = lesser(lesser(of_first, of_second), fabs(facing) - of_first - of_second);
    if (!UNLIKELY(fabs(inside) <= fabs(facing) * 0x1p-10))
        return inside > 0;
    double size = vec_largest(vec_max(vec_abs(t.first), vec_abs(t.second)));
    return inside >= -(noise * size * vec_largest(vec_abs(direction)));
}

INLINE ContactKind ray_triangle(const Sweep *sweep, const Vec corners[3], double limit, Contact *contact)
{
    Sides t = {vec_sub(corners[0], sweep->from), vec_sub(corners[1], corners[0]),
               vec_sub(corners[2], corners[0])};
    Vec across = vec_cross(t.first, t.second);
    double height = vec_dot(across, t.corner), facing = vec_dot(across, sweep->delta);
    bool reached = fabs(height) <= fabs(facing) * sweep->end;
    if (height * facing <= 0 || (reached && !line_meets_triangle(sweep->delta, t, facing, sweep->noise)))
        return CONTACT_NONE;
    double length = vec_length(across), beyond = fabs(height) - fabs(facing) * limit;
    if (fabs(height) <= sweep->noise * length || beyond >= sweep->skin * length)
        return CONTACT_NONE;
    double distance = fabs(height) / length, rate = fabs(facing) / length, time = height / facing;
    t.corner = vec_sub(t.corner, sweep->delta);
    if (!reached && (sweep->end < 1 || !sweep_closes(sweep, distance, rate) ||
                     !line_meets_triangle(across, t, length * length, sweep->noise)))
        return CONTACT_NONE;
    length = -copysign(length, facing);
    Vec normal = vec(across.x / length + 0, across.y / length + 0, across.z / length + 0);
    *contact = (Contact){time, time, sweep_stop(sweep, distance, rate), normal, NO_PLANE};
    return reached ? CONTACT_HIT : CONTACT_GAP;
}

#endif
