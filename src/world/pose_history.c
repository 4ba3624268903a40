#include "world/pose_history.h"

#include "world/body_shape.h"

Pose *pose_history_place(const carom_world *world, PoseHistory *history, int64_t tick)
{
    int64_t length = world->history + 1;
    return &history->ring[(tick % length + length) % length];
}

PoseHistory *pose_history_create(const carom_world *world)
{
    return memory_allocate(1, pose_history_size(world));
}

bool pose_history_record(const carom_world *world, Body *body)
{
    int64_t finished = world->tick - world->ticking, first = finished - world->history;
    if (!body->poses && !body_contents(body))
        return true;
    if (body->poses && body->poses->last >= first)
        first = body->poses->last + 1;
    if (!body->poses)
        body->poses = pose_history_create(world);
    if (!body->poses)
        return false;
    for (int64_t tick = first; tick <= finished; tick++)
        *pose_history_place(world, body->poses, tick) = body->pose;
    body->poses->last = finished;
    return true;
}

Bounds pose_history_reach(const carom_world *world, const Body *body, const Pose *pose)
{
    const carom_shape *shape = body->shape;
    if (!shape || !shape_can_turn(shape))
        return body_bounds(world, body, pose);
    double radius = (vec_length(shape->center) + vec_length(shape->half)) * vec_largest(vec_abs(body->scale));
    return bounds_around(pose->position, vec_all(radius));
}

Bounds pose_history_bounds(const carom_world *world, const Body *body)
{
    Bounds path = BOUNDS_EMPTY;
    for (int i = 0; i <= world->history; i++)
        path = bounds_add(path, body->poses->ring[i].position);
    Bounds reach = pose_history_reach(world, body, &(Pose){{0, 0, 0}, QUAT_IDENTITY});
    return (Bounds){vec_add(path.low, reach.low), vec_add(path.high, reach.high)};
}

static const Pose *pose_at(const carom_world *world, const Body *body, int64_t tick)
{
    return body->poses && tick <= body->poses->last ? pose_history_place(world, body->poses, tick)
                                                    : &body->pose;
}

/* Rotations are blended by nlerp, which needs no trigonometry and differs little from slerp within a tick. */
static Pose blend(const Pose *from, const Pose *to, double share)
{
    Quat a = from->rotation, b = to->rotation;
    double of_a = 1 - share, of_b = copysign(share, a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w);
    bool same = a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w;
    Quat sum = {a.x * of_a + b.x * of_b, a.y * of_a + b.y * of_b, a.z * of_a + b.z * of_b,
                a.w * of_a + b.w * of_b};
    return (Pose){vec_along(from->position, vec_sub(to->position, from->position), share),
                  same ? a : quat_unit(sum)};
}

bool pose_history_pose(const carom_world *world, const Body *body, double tick, Pose *pose)
{
    double now = (double)world->tick;
    tick = clamp(tick, greater(now - world->history, 0), now);
    double whole = floor(tick);
    if (tick == now)
        *pose = body->pose;
    else if (tick == whole)
        *pose = *pose_at(world, body, (int64_t)whole);
    else
        *pose = blend(pose_at(world, body, (int64_t)whole), pose_at(world, body, (int64_t)whole + 1),
                      tick - whole);
    return tick >= (double)body->born;
}
