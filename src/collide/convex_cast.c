#include "collide/convex_cast.h"

#include "collide/sat.h"
#include "collide/plane_clip.h"
#include "collide/distance.h"
#include "collide/round_cast.h"

Convex sweep_mover(const Sweep *sweep, double time)
{
    Convex mover = sweep->kind == MOVER_CONVEX ? *sweep->solid
                   : sweep->kind == MOVER_BOX  ? convex_box(vec_all(0), sweep->half)
                                               : convex_round(vec_all(0), 0);
    mover.origin = vec_along(vec_add(mover.origin, sweep->from), sweep->delta, time);
    return mover;
}

typedef struct {
    Vec shift;
    double most;
} Landing;

/* An AxisVisitor. */
static bool is_within(void *context, Vec normal, double distance)
{
    const Landing *landing = context;
    return distance + vec_dot(normal, landing->shift) <= landing->most;
}

/* Whether the mover, pressed straight toward the contact's plane from the end of its move, would sink into
 * the piece. Past a sharp edge it can be within a skin of a plane, inside all the others, and yet far from
 * the piece. */
static bool ends_over_face(const PlaneClip *clip, const Convex *mover, const Convex *piece)
{
    const Sweep *sweep = clip->sweep;
    double height = clip->distance - clip->rate * sweep->end + sweep->tolerance;
    Landing landing = {vec_along(vec_scale(sweep->delta, sweep->end), clip->contact.normal, -height),
                       sweep->noise - sweep->tolerance};
    return sat_all_axes(mover, piece, is_within, &landing);
}

/* Solids are a little larger for a point, so their sharp edges stick out of a wall that they are part of. A
 * point that runs along a seam meets them; its hit is put off by this many times the noise, which sinks them
 * again. */
static const double POINT_DELAY = 1.5;

static void rank_hit(const PlaneClip *clip, bool alone, Contact *contact)
{
    const Sweep *sweep = clip->sweep;
    double enter = contact->enter, delay = alone ? 0 : EDGE_DELAY * sweep->instant;
    if (clip->skims && enter > sweep->after)
        delay += POINT_DELAY * sweep->noise / clip->rate;
    contact->enter = lesser(enter + delay, sweep->end);
}

ContactKind convex_cast(const Sweep *sweep, const Convex *piece, double limit, Contact *contact)
{
    Convex mover = sweep_mover(sweep, 0);
    if (mover.radius + piece->radius > 0)
        return round_cast(sweep, &mover, piece, limit, contact);
    PlaneClip clip = clip_begin(sweep, limit);
    if (!sat_all_axes(&mover, piece, clip_plane, &clip))
        return CONTACT_NONE;
    *contact = clip.contact;
    if (contact->enter < 0)
        return CONTACT_HIT;
    contact->stop = sweep_stop(sweep, clip.distance, clip.rate);
    bool alone = clip.second < lesser(contact->enter, sweep->end) - sweep->instant;
    ContactKind kind = sweep_classify(sweep, contact, alone);
    if (sweep->tolerance > 0 && contact->enter >= sweep->after &&
        clip.runner_up > contact->enter - INTERNAL_EDGE_INSTANTS * sweep->instant)
        contact->leave = -INFINITY;
    if (kind == CONTACT_HIT)
        rank_hit(&clip, alone, contact);
    return kind == CONTACT_GAP && !ends_over_face(&clip, &mover, piece) ? CONTACT_PASSED : kind;
}

static bool holds(const Convex *piece, Vec point, double noise)
{
    for (uint32_t i = 0; i < piece->core->face_count; i++)
        if (plane_distance(convex_face(piece, i), point) > noise)
            return false;
    return piece->core->face_count > 0;
}

static Vec nearest_point(const Convex *mover, Vec shift, const Convex *piece, Vec normal)
{
    Proximity near = distance_between(mover, shift, piece, normal);
    return vec_along(near.point, near.normal, piece->radius);
}

Vec sweep_point(const Sweep *sweep, const Convex *piece, const Contact *contact)
{
    Vec normal = contact->normal;
    double stop = greater(contact->stop, 0), reach = convex_reach(piece, normal);
    Convex mover = sweep_mover(sweep, stop);
    Vec lowest = convex_middle_support(&mover, vec_negate(normal));
    Vec below = vec_along(lowest, normal, reach - vec_dot(lowest, normal));
    if (holds(piece, below, sweep->noise))
        return below;
    /* Cores that touch have no nearest points; a skin apart they do. */
    Vec lift = vec_scale(normal, mover.radius + piece->radius > 0 ? 0 : sweep->skin);
    Vec point = nearest_point(&mover, lift, piece, normal);
    if (vec_dot(point, normal) > reach - sweep->skin / 64)
        return point;
    /* The mover has been backed off to beside the piece, so its nearest point is on another side. */
    Vec onward = vec_scale(sweep->delta, lesser(contact->enter, 1) - stop);
    return nearest_point(&mover, vec_along(vec_add(onward, lift), normal, -vec_dot(onward, normal)), piece,
                         normal);
}
