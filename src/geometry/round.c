/* The piece's faces settle most cases. At edges and corners the distance of the cores decides: it is convex
 * in time, so Newton's method reaches the contact from before it and never steps past. */
#include "geometry/round.h"

#include "geometry/axes.h"
#include "geometry/clip.h"
#include "geometry/distance.h"

/* A grazing approach halves its gap each step. On reaching the cap the mover counts as there. */
enum { STEP_LIMIT = 64 };

/* A normal this near a face's is that face's. */
static const double FACE_COSINE = 1 - 1e-14;

/* Newton's method stops within this share of the sweep's noise. */
static const double PRECISION = 1.0 / 64;

typedef struct {
    const Sweep *sweep;
    const Convex *mover, *piece;
    double radius;    /* the distance of the cores when the solids touch */
    double tolerance; /* the sweep's, unless the solids are too small for that */
    double time, distance, rate;
    Vec normal;
} Approach;

static void measure(Approach *a, double time)
{
    Proximity near = distance_between(a->mover, vec_scale(a->sweep->delta, time), a->piece, a->normal);
    a->time = time;
    a->distance = near.distance - a->radius;
    a->normal = near.normal;
    a->rate = -vec_dot(near.normal, a->sweep->delta);
}

/* Moves on from the measured time until the distance is `goal`. False if it stops falling first, or is
 * still a skin or more at `limit`. */
static bool advance(Approach *a, double goal, double limit)
{
    const Sweep *sweep = a->sweep;
    for (int step = 0; step < STEP_LIMIT; step++) {
        double gap = a->distance - goal;
        if (!sweep_closes(sweep, gap, a->rate))
            return gap < 0 && step > 0;
        if (a->distance - a->rate * (limit - a->time) >= sweep->skin)
            return false;
        if (gap <= sweep->noise * PRECISION)
            break;
        measure(a, a->time + gap / a->rate);
    }
    return true;
}

/* The same search, backward from the end. */
static double leave_time(Approach a)
{
    measure(&a, a.sweep->end);
    if (a.distance < -a.tolerance)
        return INFINITY;
    for (int step = 0; step < STEP_LIMIT && a.rate < 0 && a.time > 0; step++) {
        double gap = a.distance + a.tolerance;
        if (gap <= a.sweep->noise * PRECISION)
            break;
        measure(&a, greater(a.time + gap / a.rate, 0));
    }
    return a.time;
}

static bool snap_to_face(const Convex *solid, double sign, Vec *normal)
{
    for (uint32_t i = 0; i < solid->core->face_count; i++) {
        Vec face = vec_scale(convex_face(solid, i).normal, sign);
        if (vec_dot(face, *normal) > FACE_COSINE) {
            *normal = vec_add(face, vec_all(0));
            return true;
        }
    }
    return false;
}

/* Whether the mover is over the face it is closing on: at the time `last`, or only before. */
static ContactKind over_face(Clip *clip, const Convex *mover, const Convex *piece, double last)
{
    const Sweep *sweep = clip->sweep;
    Vec normal = clip->contact.normal, lowest = convex_middle_support(mover, vec_negate(normal));
    Vec shadow = vec_along(lowest, normal, -(clip->distance + mover->radius));
    Vec drift = vec_along(sweep->delta, normal, clip->rate);
    double from = greater(clip->contact.stop, 0), to = last;
    for (uint32_t i = 0; i < piece->core->face_count && from <= to; i++) {
        Plane side = convex_face(piece, i);
        double outside = plane_distance(side, shadow) - sweep->noise, rate = vec_dot(side.normal, drift);
        if (rate > 0)
            to = lesser(to, -outside / rate);
        else if (rate < 0)
            from = greater(from, -outside / rate);
        else if (outside > 0)
            return CONTACT_NONE;
    }
    if (sweep->end < 1)
        clip->contact.stop = from;
    return from > to ? CONTACT_NONE : to < last ? CONTACT_PASSED : CONTACT_GAP;
}

/* On a flat contact the skin comes off along the normal. On a curved one the mover stops where the distance
 * is the skin, with the normal there. */
static void back_off(Approach a, Contact *contact)
{
    const Sweep *sweep = a.sweep;
    contact->enter = a.time;
    contact->stop = sweep_stop(sweep, a.distance + a.rate * a.time, greater(a.rate, sweep->noise));
    contact->normal = a.normal;
    if (snap_to_face(a.piece, 1, &contact->normal) || snap_to_face(a.mover, -1, &contact->normal))
        return;
    measure(&a, greater(contact->stop, 0));
    if (a.distance - sweep->skin > sweep->noise)
        advance(&a, sweep->skin, INFINITY);
    contact->enter += CORNER_DELAY * sweep->instant;
    contact->stop = a.time > 0 ? a.time + CORNER_DELAY * sweep->instant : 0;
    contact->normal = a.normal;
}

static ContactKind sweep_cores(Approach *a, double start, double limit, Contact *contact)
{
    const Sweep *sweep = a->sweep;
    measure(a, start);
    bool on_surface = sweep->tolerance < 0 && a->distance >= -sweep->noise && fabs(a->rate) > sweep->noise;
    if (start == 0 && a->distance < -a->tolerance && !on_surface) {
        contact->enter = -INFINITY;
        return CONTACT_HIT;
    }
    if (!advance(a, -a->tolerance, limit))
        return CONTACT_NONE;
    back_off(*a, contact);
    if (a->time <= sweep->end) {
        contact->enter = lesser(contact->enter, sweep->end);
        return CONTACT_HIT;
    }
    /* Only faces count in a search that is cut short, which is all that CONTACT_PASSED can foretell. */
    Approach at_end = *a;
    measure(&at_end, 1);
    return sweep->end == 1 && at_end.distance < sweep->skin && contact->stop < 1 ? CONTACT_GAP : CONTACT_NONE;
}

ContactKind round_sweep(const Sweep *sweep, const Convex *mover, const Convex *piece, double limit,
                        Contact *contact)
{
    Clip clip = clip_begin(sweep, limit);
    if (!axes_of_faces(mover, piece, clip_plane, &clip))
        return CONTACT_NONE;
    ContactKind kind = CONTACT_NONE;
    if (clip.contact.enter >= 0) {
        clip.contact.stop = sweep_stop(sweep, clip.distance, clip.rate);
        kind = over_face(&clip, mover, piece, lesser(clip.contact.enter, sweep->end));
        if (kind == CONTACT_GAP && clip.contact.enter <= sweep->end)
            kind = CONTACT_HIT;
    }
    *contact = clip.contact;
    double radius = mover->radius + piece->radius;
    Approach approach = {
        sweep, mover, piece, radius, lesser(sweep->tolerance, radius / 2), .normal = contact->normal};
    if (kind < CONTACT_GAP && clip.contact.enter <= clip.contact.leave) {
        Contact curved = clip.contact;
        ContactKind found = sweep_cores(&approach, greater(clip.contact.enter, 0), limit, &curved);
        if (found != CONTACT_NONE) {
            kind = found;
            *contact = curved;
        }
    }
    if (kind == CONTACT_HIT && contact->enter < sweep->after)
        contact->leave = leave_time(approach);
    return kind;
}
