#include "collide/plane_clip.h"

/* Planes within about a degree of each other are one surface, not a corner. */
static const double ALIKE_COSINE = 0.9999;

/* Nearer than this, they are one plane that was found twice. */
static const double SAME_COSINE = 1 - 1e-12;

/* Of planes crossed in the same instant the first given keeps the normal, so faces go before edges. */
static void enter_plane(PlaneClip *clip, Vec normal, double distance, double rate, double time)
{
    Contact *contact = &clip->contact;
    double cosine = vec_dot(normal, contact->normal);
    if (cosine < SAME_COSINE)
        clip->runner_up = greater(clip->runner_up, lesser(time, contact->enter));
    if (cosine < ALIKE_COSINE)
        clip->second = greater(clip->second, lesser(time, contact->enter));
    if (time > contact->enter + clip->sweep->instant) {
        contact->normal = normal;
        clip->distance = distance;
        clip->rate = rate;
    }
    contact->enter = greater(contact->enter, time);
}

bool clip_plane(void *context, Vec normal, double distance)
{
    PlaneClip *clip = context;
    const Sweep *sweep = clip->sweep;
    double gap = distance + sweep->tolerance, rate = -vec_dot(normal, sweep->delta);
    /* A point that starts on a plane and crosses it is outside, whichever way it goes. */
    if (sweep->tolerance < 0 && fabs(distance) <= sweep->noise) {
        gap = fabs(rate) > sweep->noise ? 0 : gap;
        clip->skims |= fabs(rate) <= sweep->noise;
    }
    if (sweep_closes(sweep, gap, rate)) {
        if (distance - rate * clip->limit >= sweep->skin)
            return false;
        enter_plane(clip, normal, distance, rate, gap / rate);
        clip->arrive = greater(clip->arrive, sweep_stop(sweep, distance, rate));
    } else if (gap >= 0) {
        return false;
    } else if (rate < 0) {
        clip->contact.leave = lesser(clip->contact.leave, gap / rate);
        clip->depart = lesser(clip->depart, (distance - sweep->skin) / rate);
    }
    return true;
}
