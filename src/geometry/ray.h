/* A point's sweep against a triangle. */
#ifndef CAROM_RAY_H
#define CAROM_RAY_H

#include "geometry/sweep.h"

/* Whether the line through zero along `direction` passes through the triangle. Two triangles that share an
 * edge compute the same product for it, but for the sign, so no line passes between them. Each edge is also
 * moved out by `noise`, which closes T-junctions and the joints of placed meshes. */
INLINE bool line_meets_triangle(Vec direction, Vec a, Vec b, Vec c, double facing, double noise)
{
    double sign = copysign(1, facing);
    double ab = sign * vec_dot(direction, vec_cross(a, b)), bc = sign * vec_dot(direction, vec_cross(b, c));
    double ca = sign * vec_dot(direction, vec_cross(c, a));
    double size = vec_largest(vec_max(vec_abs(vec_sub(b, a)), vec_abs(vec_sub(c, a))));
    double slack = lesser(noise * size * vec_largest(vec_abs(direction)), fabs(facing) * 0x1p-10);
    return lesser(lesser(ab, bc), ca) >= -slack;
}

INLINE ContactKind ray_triangle(const Sweep *sweep, const Vec corners[3], double limit, Contact *contact)
{
    Vec a = vec_sub(corners[0], sweep->from), b = vec_sub(corners[1], sweep->from);
    Vec c = vec_sub(corners[2], sweep->from);
    Vec across = vec_cross(vec_sub(corners[1], corners[0]), vec_sub(corners[2], corners[0]));
    double height = vec_dot(across, a), facing = vec_dot(across, sweep->delta), time = height / facing;
    if (!(time > 0 && time < INFINITY))
        return CONTACT_NONE;
    bool reached = time <= sweep->end;
    if (reached && !line_meets_triangle(sweep->delta, a, b, c, facing, sweep->noise))
        return CONTACT_NONE;
    double length = vec_length(across), distance = fabs(height) / length, rate = fabs(facing) / length;
    if (distance <= sweep->noise || distance - rate * limit >= sweep->skin)
        return CONTACT_NONE;
    if (!reached) {
        Vec end = sweep->delta;
        if (sweep->end < 1 || !sweep_closes(sweep, distance, rate) ||
            !line_meets_triangle(across, vec_sub(a, end), vec_sub(b, end), vec_sub(c, end), length * length,
                                 sweep->noise))
            return CONTACT_NONE;
    }
    length = -copysign(length, facing);
    Vec normal = vec(across.x / length + 0, across.y / length + 0, across.z / length + 0);
    *contact = (Contact){time, time, sweep_stop(sweep, distance, rate), normal, NO_PLANE};
    return reached ? CONTACT_HIT : CONTACT_GAP;
}

#endif
