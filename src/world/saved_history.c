#include "world/saved_history.h"

#include "world/body.h"
#include "world/pose_history.h"

/* Poses are stored newest first. Each starts with flags for the parts that differ from the pose a tick later,
 * and only those parts follow. */
enum { MOVED = 1, TURNED = 2, POSE_BYTES = 1 + 7 * 8 };

/* A body can be carried a little past the limit on arguments. */
static const double POSITION_LIMIT = 10 * COORDINATE_LIMIT;

/* How far from 1 the squared length of a rotation may be. */
static const double UNIT_SLACK = 1e-12;

static void put_vec(Wire *wire, Vec value)
{
    for (int axis = 0; axis < 3; axis++)
        wire_put_word(wire, wire_bits(vec_at(value, axis)), 8);
}

static void put_pose(Wire *wire, const Pose *pose, const Pose *later)
{
    Quat a = pose->rotation, b = later->rotation;
    bool moved = !vec_equal(pose->position, later->position);
    bool turned = a.x != b.x || a.y != b.y || a.z != b.z || a.w != b.w;
    wire_put_word(wire, (moved ? MOVED : 0) | (turned ? TURNED : 0), 1);
    if (moved)
        put_vec(wire, pose->position);
    if (turned) {
        put_vec(wire, vec(a.x, a.y, a.z));
        wire_put_word(wire, wire_bits(a.w), 8);
    }
}

/* Writes the age of the newest pose plus 1 (0 stands for no history), the count of poses, and the poses. */
static void put_pose_history(const carom_world *world, const Body *body, Wire *wire)
{
    int64_t last = body->poses->last, first = world->tick - world->history;
    wire_put_count(wire, (uint64_t)(world->tick - last) + 1);
    wire_put_count(wire, last < first ? 0 : (uint64_t)(last - first) + 1);
    const Pose *later = &body->pose;
    for (int64_t tick = last; tick >= first; tick--) {
        const Pose *pose = pose_history_place(world, body->poses, tick);
        put_pose(wire, pose, later);
        later = pose;
    }
}

/* A body that was made in the same tick as the one before it, and has no pose history, takes no room: it
 * is only counted among those skipped before the next body that is written. */
bool saved_history_write(const carom_world *world, const BodyList *bodies, Wire *wire)
{
    size_t skipped = 0, most = 4 * (size_t)WIRE_NUMBER + ((size_t)world->history + 1) * POSE_BYTES;
    int64_t born = 0;
    for (size_t i = 0; i < bodies->count; i++) {
        const Body *body = world_body(world, bodies->items[i]);
        if (body->born == born && !body->poses) {
            skipped++;
            continue;
        }
        if (!wire_reserve(wire, most))
            return false;
        born = body->born;
        wire_put_count(wire, skipped);
        wire_put_count(wire, (uint64_t)born);
        skipped = 0;
        if (body->poses)
            put_pose_history(world, body, wire);
        else
            wire_put_count(wire, 0);
    }
    return true;
}

static Vec read_vec(WireReader *reader)
{
    double x = wire_double(reader), y = wire_double(reader), z = wire_double(reader);
    reader->broken |= !(fabs(x) + fabs(y) + fabs(z) <= POSITION_LIMIT);
    return vec(x, y, z);
}

static void read_pose(WireReader *reader, Pose *pose)
{
    uint64_t parts = wire_word(reader, 1);
    reader->broken |= parts > (MOVED | TURNED);
    if (parts & MOVED)
        pose->position = read_vec(reader);
    if (parts & TURNED) {
        Vec axis = read_vec(reader);
        double w = wire_double(reader);
        reader->broken |= !(fabs(vec_dot(axis, axis) + w * w - 1) <= UNIT_SLACK);
        pose->rotation = (Quat){axis.x, axis.y, axis.z, w};
    }
}

/* Ticks that are kept but were not stored get the oldest pose that was. False when memory runs out. */
static bool read_pose_history(carom_world *world, carom_body slot, int64_t last, WireReader *reader)
{
    Body *body = world_body(world, slot);
    uint64_t stored = wire_count(reader), kept = world->history ? (uint64_t)world->history + 1 : 0;
    if (kept) {
        body->poses = pose_history_create(world);
        if (!body->poses)
            return false;
        body->poses->last = last;
    }
    Pose pose = body->pose;
    for (uint64_t age = 0; (age < stored || age < kept) && !reader->broken; age++) {
        if (age < stored)
            read_pose(reader, &pose);
        if (age < kept)
            *pose_history_place(world, body->poses, last - (int64_t)age) = pose;
    }
    return reader->broken || !kept || body_link(world, slot);
}

HistoryStatus saved_history_read(carom_world *world, const BodyList *bodies, WireReader *reader)
{
    size_t next = 0;
    uint64_t born = 0, now = (uint64_t)world->tick;
    while (reader->at < reader->end && !reader->broken) {
        uint64_t skipped = wire_count(reader);
        if (skipped >= bodies->count - next)
            return HISTORY_DAMAGED;
        for (; skipped; skipped--)
            world_body(world, bodies->items[next++])->born = (int64_t)born;
        born = wire_count(reader);
        uint64_t history = wire_count(reader);
        if (born > now || history > now + 1)
            return HISTORY_DAMAGED;
        carom_body slot = bodies->items[next++];
        world_body(world, slot)->born = (int64_t)born;
        if (history && !read_pose_history(world, slot, (int64_t)(now + 1 - history), reader))
            return HISTORY_NO_MEMORY;
    }
    while (next < bodies->count)
        world_body(world, bodies->items[next++])->born = (int64_t)born;
    return reader->broken ? HISTORY_DAMAGED : HISTORY_READ;
}
