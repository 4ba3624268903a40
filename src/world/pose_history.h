/* Where bodies were in past ticks, for lag compensation. A body gets a pose history when it first moves with
 * contents in a world that keeps history. Its box in the dynamic tree then covers all those poses, so a query
 * into the past uses the same trees. A move between two ticks belongs to the later. */
#ifndef CAROM_WORLD_POSE_HISTORY_H
#define CAROM_WORLD_POSE_HISTORY_H

#include "world/world.h"

/* Call it before the body's pose changes. */
bool pose_history_record(const carom_world *world, Body *body);

INLINE size_t pose_history_size(const carom_world *world)
{
    return sizeof(PoseHistory) + ((size_t)world->history + 1) * sizeof(Pose);
}

/* A pose history for this world, not yet filled. NULL when memory runs out. */
PoseHistory *pose_history_create(const carom_world *world);

/* Bounds that hold the body at the pose's position, however it is turned. */
Bounds pose_history_reach(const carom_world *world, const Body *body, const Pose *pose);
Bounds pose_history_bounds(const carom_world *world, const Body *body);

/* True once in each length of the history. The body's box in the tree is then made anew, which sheds the
 * poses that have dropped out. */
INLINE bool pose_history_has_turned_over(const carom_world *world, const Body *body)
{
    return body->poses && (body->poses->last + body->id) % (world->history + 1) == 0;
}

/* The tick may be fractional, and is clamped to the history. False if the body did not exist yet. */
bool pose_history_pose(const carom_world *world, const Body *body, double tick, Pose *pose);

/* Where a pose history keeps the pose of a tick. */
Pose *pose_history_place(const carom_world *world, PoseHistory *history, int64_t tick);

#endif
