#include "world/attachment.h"

#include "world/body.h"

/* Poses that differ by less than this share of their size differ only by rounding. */
static const double ROUNDING = 0x1p-44;

static Vec turned(Quat rotation, Vec vector)
{
    Matrix matrix = matrix_from_quat(rotation);
    return matrix_apply(&matrix, vector);
}

/* Exact if either is no turn. */
static Quat combined(Quat outer, Quat inner)
{
    if (quat_is_identity(outer))
        return inner;
    return quat_is_identity(inner) ? outer : quat_unit(quat_multiply(outer, inner));
}

static Pose local_pose(const Pose *parent, const Pose *pose)
{
    Quat back = quat_inverse(parent->rotation);
    return (Pose){turned(back, vec_sub(pose->position, parent->position)),
                  pose_same_rotation(parent, pose) ? QUAT_IDENTITY : combined(back, pose->rotation)};
}

Pose attachment_pose(const carom_world *world, carom_body slot)
{
    const Joint *joint = family_joint(world, slot);
    const Pose *parent = &world_body(world, joint->parent)->pose;
    return (Pose){vec_add(parent->position, turned(parent->rotation, joint->local.position)),
                  combined(parent->rotation, joint->local.rotation)};
}

/* Only the part that has changed is taken, so that aiming a turret never shifts it. */
void attachment_note_move(carom_world *world, carom_body slot, const Pose *origin)
{
    const Body *body = world_body(world, slot);
    if (!body_is_attached(body))
        return;
    Joint *joint = family_joint(world, slot);
    Pose local = local_pose(&world_body(world, joint->parent)->pose, &body->pose);
    if (!vec_equal(origin->position, body->pose.position))
        joint->local.position = local.position;
    if (!pose_same_rotation(origin, &body->pose))
        joint->local.rotation = local.rotation;
}

static bool bring_along(carom_world *world, carom_body top)
{
    bool done = true;
    for (carom_body slot = top; (slot = family_next(world, top, slot)) != NO_BODY;)
        done &= body_relocate(world, slot, attachment_pose(world, slot));
    return done;
}

static bool recheck_all(carom_world *world, carom_body top)
{
    bool done = true;
    for (carom_body slot = top; slot != NO_BODY; slot = family_next(world, top, slot))
        done &= triggers_recheck(world, slot);
    return done;
}

bool attachments_follow_legs(carom_world *world, carom_body top, const Leg *legs, int count)
{
    const Pose *pose = &world_body(world, top)->pose;
    attachment_note_move(world, top, &(Pose){legs[0].from, pose->rotation});
    bool done = bring_along(world, top);
    for (carom_body slot = top; done && (slot = family_next(world, top, slot)) != NO_BODY;) {
        Vec end = world_body(world, slot)->pose.position;
        for (int i = 0; done && i < count; i++) {
            Leg leg = legs[i];
            leg.from = vec_add(end, vec_sub(leg.from, pose->position));
            leg.to = vec_add(end, vec_sub(leg.to, pose->position));
            done = triggers_follow(world, slot, leg);
        }
    }
    return done;
}

static bool follow_put(carom_world *world, carom_body top, const Pose *origin)
{
    const Pose *pose = &world_body(world, top)->pose;
    bool done = bring_along(world, top), on_the_spot = vec_equal(origin->position, pose->position);
    for (carom_body slot = top; done && (slot = family_next(world, top, slot)) != NO_BODY;)
        done = on_the_spot ? triggers_follow_swing(world, slot, origin, pose) : triggers_recheck(world, slot);
    return done;
}

bool attachments_follow_put(carom_world *world, carom_body top, const Pose *origin)
{
    attachment_note_move(world, top, origin);
    return follow_put(world, top, origin);
}

int carom_body_holds(const carom_world *world, carom_body slot, carom_body other)
{
    if (!family_shared(world_body(world, slot), world_body(world, other)))
        return slot == other;
    while (other != NO_BODY && other != slot)
        other = family_joint(world, other)->parent;
    return other == slot;
}

int carom_body_attach(carom_world *world, carom_body slot, carom_body parent)
{
    const Body *body = world_body(world, slot);
    if (parent == family_parent(world, body))
        return true;
    /* With this room, linking cannot fail. */
    if (parent != NO_BODY && !ARRAY_RESERVE(world->joints, world->joints.count + 2))
        return false;
    family_unlink(world, slot);
    if (parent != NO_BODY) {
        family_link(world, slot, parent, local_pose(&world_body(world, parent)->pose, &body->pose));
        family_label(world, slot, world_body(world, parent)->family);
    }
    return recheck_all(world, slot);
}

static bool differs_by_rounding(const Pose *a, const Pose *b, Vec arm)
{
    Quat turn = pose_turn(a, b);
    double size = vec_largest(vec_abs(a->position)) + vec_largest(vec_abs(arm));
    return vec_largest(vec_abs(vec_sub(a->position, b->position))) <= size * ROUNDING &&
           vec_largest(vec_abs(vec(turn.x, turn.y, turn.z))) <= ROUNDING;
}

int carom_body_set_local_pose(carom_world *world, carom_body slot, double x, double y, double z,
                              double turn_x, double turn_y, double turn_z, double turn_w)
{
    const Body *body = world_body(world, slot);
    if (!body_is_attached(body))
        return true;
    family_joint(world, slot)->local = (Pose){{x, y, z}, {turn_x, turn_y, turn_z, turn_w}};
    Pose origin = body->pose, pose = attachment_pose(world, slot);
    return differs_by_rounding(&origin, &pose, vec(x, y, z)) ||
           (body_relocate(world, slot, pose) && follow_put(world, slot, &origin) &&
            triggers_recheck(world, slot));
}

void carom_body_pose(const carom_world *world, carom_body slot, int32_t local, double *numbers)
{
    const Body *body = world_body(world, slot);
    memcpy(numbers, local && body_is_attached(body) ? &family_joint(world, slot)->local : &body->pose,
           sizeof(Pose));
}

carom_body carom_body_next_attached(const carom_world *world, carom_body top, carom_body slot)
{
    return family_next(world, top, slot);
}
