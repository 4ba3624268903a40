/* A capsule against the edges and corners of a triangle. Each step measures the distance in closed form, and
 * moves to when the two nearest features (an end or the side, a corner or an edge) would meet, which is the
 * answer unless others have become nearer. It settles misses and plain hits, and leaves to round_cast
 * whatever involves the face, starts inside, or comes within the skin and does not strike. */
#ifndef CAROM_COLLIDE_CAPSULE_TRIANGLE_H
#define CAROM_COLLIDE_CAPSULE_TRIANGLE_H

#include "collide/round_cast.h"
#include "collide/sweep_wide.h"
#include "collide/triangle_rim.h"

/* Only a grazing approach takes more. */
enum { CAPSULE_STEP_LIMIT = 12 };

/* The squared speed of the nearest features relative to each other. Sliding along a line does not count. */
INLINE double features_speed(const Rim *rim, const RimGap *near, Vec delta, double rate)
{
    bool on_edge =
        near->on_edge > 0 && near->on_edge<1, on_side = near->on_segment> 0 && near->on_segment < 1;
    D4 edge = d4_mul(vec4_dot(rim->edges->way, vec4_all(delta)), vec4_dot(rim->per_way, vec4_all(delta)));
    double side = 2 * vec_dot(rim->reach, delta) * lane_of(vec4_dot(rim->per_axis, vec4_all(delta)), 0);
    const double sliding[] = {0, lane_of(edge, near->edge), side, INFINITY};
    return greater(vec_dot(delta, delta) - sliding[on_edge + 2 * on_side], rate * rate);
}

/* The time until a distance that falls at `rate` has fallen by `gap`, or is least if it never does. */
INLINE double time_to_close(double distance, double gap, double rate, double squared_speed)
{
    double closing = distance * rate, excess = gap * (2 * distance - gap);
    double discriminant = closing * closing - squared_speed * excess;
    return discriminant > 0 ? excess / (closing + sqrt(discriminant)) : closing / squared_speed;
}

/* The capsule is at least a skin from the triangle before the time `start`. `face` is the triangle's normal.
 */
INLINE int capsule_cast_rim(const Sweep *sweep, const Edges *edges, Vec face, double start, double limit,
                            Contact *contact)
{
    const Rim rim = rim_begin(edges, sweep->solid->basis.x);
    double radius = sweep->solid->radius, precision = sweep->noise * ROUND_PRECISION;
    double time = start, delay = EDGE_DELAY * sweep->instant;
    bool within_skin = false;
    if (radius < 2 * sweep->tolerance)
        return CONTACT_UNSURE;
    for (int step = 0; step < CAPSULE_STEP_LIMIT; step++) {
        RimGap near = rim_gap(&rim, vec_along(sweep->from, sweep->delta, time));
        double distance = near.distance - radius, rate = -vec_dot(near.normal, sweep->delta);
        if (!(near.clearance >= near.distance - precision))
            return CONTACT_UNSURE;
        if (!within_skin) {
            /* The distance is convex in time, so it is nowhere below its tangent. */
            double least = distance - greater(rate * (limit - time), rate * (start - time));
            if (least >= sweep->skin + sweep->noise)
                return CONTACT_NONE;
            double spare = distance - sweep->skin;
            within_skin = step == 0 ? spare <= sweep->noise : fabs(spare) <= precision;
            contact->stop = round_stop(sweep, time, distance);
            contact->normal = near.normal;
            if (rate > sweep->noise)
                start = greater(start, time + (spare - 2 * sweep->noise) / rate);
        }
        double gap = within_skin ? distance + sweep->tolerance : distance - sweep->skin;
        if (rate <= sweep->noise || (step == 0 && gap < 0))
            return CONTACT_UNSURE;
        if (fabs(gap) <= precision) {
            contact->enter = lesser(time + delay, sweep->end);
            contact->leave = INFINITY;
            bool plain =
                time > sweep->after && time <= sweep->end && fabs(vec_dot(near.normal, face)) <= FACE_COSINE;
            return plain ? CONTACT_HIT : CONTACT_UNSURE;
        }
        time += time_to_close(near.distance, gap, rate, features_speed(&rim, &near, sweep->delta, rate));
        time = greater(time, start);
    }
    return CONTACT_UNSURE;
}

#endif
