#include "geometry/sweep.h"

#include "geometry/axes.h"
#include "geometry/clip.h"
#include "geometry/distance.h"
#include "geometry/round.h"

Convex sweep_mover(const Sweep *sweep, double time)
{
    Convex mover = sweep->kind == MOVER_OTHER ? *sweep->solid
                   : sweep->kind == MOVER_BOX ? convex_box(vec_all(0), sweep->half)
                                              : convex_round(vec_all(0), 0);
    mover.origin = vec_along(vec_add(mover.origin, sweep->from), sweep->delta, time);
    return mover;
}

ContactKind sweep_convex(const Sweep *sweep, const Convex *piece, double limit, Contact *contact)
{
    Convex mover = sweep_mover(sweep, 0);
    if (mover.radius + piece->radius > 0)
        return round_sweep(sweep, &mover, piece, limit, contact);
    Clip clip = clip_begin(sweep, limit);
    if (!axes_of_pair(&mover, piece, clip_plane, &clip))
        return CONTACT_NONE;
    *contact = clip.contact;
    if (contact->enter < 0)
        return CONTACT_HIT;
    contact->stop = sweep_stop(sweep, clip.distance, clip.rate);
    bool alone = clip.second < lesser(contact->enter, sweep->end) - sweep->instant;
    ContactKind kind = sweep_classify(sweep, contact, alone);
    if (kind == CONTACT_HIT && !alone)
        contact->enter = lesser(contact->enter + CORNER_DELAY * sweep->instant, sweep->end);
    return kind;
}

static bool holds(const Convex *piece, Vec point, double noise)
{
    for (uint32_t i = 0; i < piece->core->face_count; i++)
        if (plane_distance(convex_face(piece, i), point) > noise)
            return false;
    return piece->core->face_count > 0;
}

Vec sweep_point(const Sweep *sweep, const Convex *piece, const Contact *contact)
{
    Vec normal = contact->normal;
    Convex mover = sweep_mover(sweep, greater(contact->stop, 0));
    Vec lowest = convex_middle_support(&mover, vec_negate(normal));
    Vec below = vec_along(lowest, normal, convex_reach(piece, normal) - vec_dot(lowest, normal));
    if (holds(piece, below, sweep->noise))
        return below;
    /* Cores that touch have no nearest points; a skin apart they do. */
    Vec lift = vec_scale(normal, mover.radius + piece->radius > 0 ? 0 : sweep->skin);
    Proximity near = distance_between(&mover, lift, piece, normal);
    return vec_along(near.point, near.normal, piece->radius);
}
