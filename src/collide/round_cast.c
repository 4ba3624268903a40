/* Clipping the move against the piece's faces settles most cases. At edges and corners it is conservative
 * advancement: measure the distance of the cores with GJK, move on by that distance over the closing speed,
 * and repeat. That is Newton's method on a distance that is convex in time, so it never steps past a contact.
 */
#include "collide/round_cast.h"

#include "collide/sat.h"
#include "collide/plane_clip.h"
#include "collide/distance.h"

/* A grazing approach halves its gap each step. On reaching the cap the mover counts as there. */
enum { STEP_LIMIT = 64 };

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
        if (gap <= sweep->noise * ROUND_PRECISION)
            break;
        measure(a, a->time + gap / a->rate);
    }
    return true;
}

/* When the mover comes out of the piece: conservative advancement, backward from the end. */
static double leave_time(Approach a)
{
    measure(&a, a.sweep->end);
    if (a.distance < -a.tolerance)
        return INFINITY;
    for (int step = 0; step < STEP_LIMIT && a.rate < 0 && a.time > 0; step++) {
        double gap = a.distance + a.tolerance;
        if (gap <= a.sweep->noise * ROUND_PRECISION)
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
static ContactKind over_face(PlaneClip *clip, const Convex *mover, const Convex *piece, double last)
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
    if (sweep->end < 1 && from > 0)
        clip->contact.stop = from;
    return from > to ? CONTACT_NONE : to < last ? CONTACT_PASSED : CONTACT_GAP;
}

/* On a flat one the skin comes off along the normal. */
static bool stop_flat(const Approach *a, Contact *contact)
{
    Vec normal = a->normal;
    if (!snap_to_face(a->piece, 1, &normal) && !snap_to_face(a->mover, -1, &normal))
        return false;
    contact->stop = sweep_stop(a->sweep, a->distance + a->rate * a->time, greater(a->rate, a->sweep->noise));
    contact->normal = normal;
    return true;
}

static bool starts_inside(const Approach *a)
{
    const Sweep *sweep = a->sweep;
    bool on_surface = sweep->tolerance < 0 && a->distance >= -sweep->noise && fabs(a->rate) > sweep->noise;
    return a->time == 0 && a->distance < -a->tolerance && !on_surface;
}

static bool ends_closing_within_skin(Approach a)
{
    measure(&a, a.sweep->end);
    return a.distance < a.sweep->skin - a.sweep->noise && a.rate > a.sweep->noise;
}

/* `start` is no later than when the mover comes within the skin. */
static ContactKind sweep_cores(Approach *a, double start, double limit, Contact *contact)
{
    const Sweep *sweep = a->sweep;
    measure(a, start);
    if (starts_inside(a)) {
        contact->enter = -INFINITY;
        return CONTACT_HIT;
    }
    bool within = a->distance - sweep->skin <= sweep->noise;
    if (within ? !sweep_closes(sweep, a->distance + a->tolerance, a->rate) : !advance(a, sweep->skin, limit))
        return CONTACT_NONE;
    contact->stop = round_stop(sweep, a->time, a->distance);
    contact->normal = a->normal;
    bool strikes = advance(a, -a->tolerance, limit);
    contact->enter = strikes ? a->time : INFINITY;
    if (strikes && !stop_flat(a, contact))
        contact->enter += EDGE_DELAY * sweep->instant;
    if (strikes && a->time <= sweep->end) {
        contact->enter = lesser(contact->enter, sweep->end);
        return CONTACT_HIT;
    }
    /* A sweep that is cut short asks what else is too near, even if the mover would pass it. */
    bool counts = (strikes || sweep->end < 1) && contact->stop < sweep->end && ends_closing_within_skin(*a);
    return counts ? CONTACT_GAP : CONTACT_PASSED;
}

ContactKind round_cast(const Sweep *sweep, const Convex *mover, const Convex *piece, double limit,
                       Contact *contact)
{
    PlaneClip clip = clip_begin(sweep, limit);
    if (!sat_face_axes(mover, piece, clip_plane, &clip) || clip.arrive > clip.depart)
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
    Approach approach = {sweep, mover, piece, radius,         lesser(sweep->tolerance, radius / 2),
                         0,     0,     0,     contact->normal};
    if (kind < CONTACT_GAP) {
        Contact curved = clip.contact;
        ContactKind found = sweep_cores(&approach, clip.arrive, limit, &curved);
        if (found > kind) {
            kind = found;
            *contact = curved;
        }
    }
    if (kind == CONTACT_HIT && contact->enter < sweep->after)
        contact->leave = leave_time(approach);
    return kind;
}
