/* A position with a rotation, and the way from one to another. */
#ifndef CAROM_WORLD_POSE_H
#define CAROM_WORLD_POSE_H

#include "base/vec.h"

typedef struct {
    Vec position;
    Quat rotation;
} Pose;

INLINE bool pose_same_rotation(const Pose *first, const Pose *second)
{
    Quat a = first->rotation, b = second->rotation;
    return a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w;
}

INLINE bool pose_equal(const Pose *a, const Pose *b)
{
    return vec_equal(a->position, b->position) && pose_same_rotation(a, b);
}

/* The turn from one to the other, in the world's axes. */
static inline Quat pose_turn(const Pose *from, const Pose *to)
{
    return pose_same_rotation(from, to) ? QUAT_IDENTITY
                                        : quat_multiply(to->rotation, quat_inverse(from->rotation));
}

/* Where a point ends up that is fixed to a body. */
static inline Vec pose_carry(Vec point, const Pose *from, const Pose *to)
{
    if (pose_same_rotation(from, to))
        return vec_add(point, vec_sub(to->position, from->position));
    Matrix turn = matrix_from_quat(pose_turn(from, to));
    return vec_add(to->position, matrix_apply(&turn, vec_sub(point, from->position)));
}

/* Into how many steps to cut a turn, so that in each a chord can stand for an arc: about two degrees. */
INLINE int pose_steps(Quat turn)
{
    const double sine_of_half_step = 0x1p-6;
    return 1 + (int)(vec_length(vec(turn.x, turn.y, turn.z)) / sine_of_half_step);
}

/* The pose after a share of a displacement and a turn. */
static inline Pose pose_along(const Pose *origin, Vec displacement, Quat turn, double share)
{
    Pose pose = {vec_along(origin->position, displacement, share), origin->rotation};
    if (!quat_is_identity(turn)) {
        double rest = turn.w < 0 ? share - 1 : 1 - share;
        Quat part = {turn.x * share, turn.y * share, turn.z * share, turn.w * share + rest};
        pose.rotation = quat_unit(quat_multiply(part, origin->rotation));
    }
    return pose;
}

#endif
