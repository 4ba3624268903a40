/* A mover is one move under way: a shape, where it has got to, and the legs and hits on its way there. It
 * only reads the world until it is committed, so an attempt can be taken back by going back to a mark.
 *
 * Heights are measured along the mover's own `up`, which can be any direction. */
#ifndef CAROM_MOVER_MOVER_H
#define CAROM_MOVER_MOVER_H

#include "mover/clip.h"
#include "world/trace.h"
#include "world/triggers.h"

/* The least upward part of a floor's normal, unless a walk says otherwise: a slope of 45.6 degrees. */
#define FLOOR_COSINE 0.7

/* In skins: how far off a surface still counts as touched. */
enum { TOUCH_SKINS = 2 };

/* A walk may arrive on the ground before its move and after it, beyond the hits of the move itself. */
enum { MOVER_HITS = CAROM_SLIDE_HITS + 2 };

/* How far a mover has come. */
typedef struct {
    Vec position;
    double left; /* the share of the move that is still to go */
    int leg_count, hit_count;
} MoverMark;

typedef struct {
    Query query;
    Nearby nearby;
    Vec up;
    double floor_cosine, step_height;
    bool drops_through; /* one-way platforms do not stop it */
    bool trapped;       /* a leg began inside something */
    MoverMark at;
    int touching;
    Vec normals[2 * MOVER_HITS]; /* of what it touches now */
    Leg legs[4 * MOVER_HITS];    /* each hit ends one, and a step over it adds three */
    carom_hit hits[MOVER_HITS];
} Mover;

/* The arguments are those of carom_world_trace. `up` is the world's, and the step height the filter's. */
INLINE void mover_begin(Mover *mover, const carom_world *world, carom_body body, const carom_shape *shape,
                        uint32_t mask, const carom_filter *filter, Vec position)
{
    query_begin(&mover->query, world, body, shape, mask, filter);
    mover->query.skips_one_way = true;
    mover->up = vec_axis(world->up, 1);
    mover->floor_cosine = FLOOR_COSINE;
    mover->step_height = filter ? filter->step_height : 0;
    mover->drops_through = mover->trapped = false;
    mover->at = (MoverMark){position, 1, 0, 0};
    mover->touching = 0;
}

/* The same for a body as it stands. */
INLINE void mover_begin_body(Mover *mover, const carom_world *world, carom_body slot)
{
    const Body *body = world_body(world, slot);
    mover_begin(mover, world, slot, body->shape, body->mask, NULL, body->pose.position);
}

/* Gathers the pieces around a move with one broadphase query. Traces that stay near the move then meet only
 * that short list; any other searches the world as usual. */
void mover_gather(Mover *mover, Vec move);

/* A one-way platform stops a mover where its normal is within 60 degrees of the platform's direction. */
INLINE bool mover_meets_one_way(const Body *platform, Vec normal)
{
    return vec_dot(normal, platform->one_way) >= 0.5;
}

/* A trace that heeds one-way platforms. */
void mover_trace(Mover *mover, Vec from, Vec by, carom_hit *hit);

/* Goes straight to a position, and uses up a share of what is left of the move. */
void mover_go(Mover *mover, Vec position, double share);

/* Goes as far along a move as it can. Gives the hit, which it has added to its list, or NULL. */
carom_hit *mover_advance(Mover *mover, Vec move);

/* Moves the body to where the mover has got, tells the triggers of each leg, and queues each hit as an impact
 * at the body's velocity. Gives CAROM_MOVED or CAROM_STAYED, or 0 when memory runs out. */
int mover_commit(Mover *mover, carom_world *world, carom_body slot);

/* From where to where the shape lies along a unit direction, measured from its origin. */
Interval mover_extent(const Mover *mover, Vec direction);

INLINE double mover_skin(const Mover *mover)
{
    return mover->query.sweep.skin;
}

INLINE double mover_noise(const Mover *mover)
{
    return mover->query.sweep.noise;
}

INLINE double mover_height(const Mover *mover, Vec point)
{
    return vec_dot(point, mover->up);
}

/* The part of a vector that is square to `up`. */
INLINE Vec mover_level(const Mover *mover, Vec vector)
{
    return vec_along(vector, mover->up, -mover_height(mover, vector));
}

INLINE bool mover_is_floor(const Mover *mover, Vec normal)
{
    return mover_height(mover, normal) >= mover->floor_cosine;
}

/* Whether there is room for another hit, and enough of a move to be worth a trace. */
INLINE bool mover_can_go(const Mover *mover, Vec move)
{
    return mover->at.hit_count < CAROM_SLIDE_HITS &&
           vec_dot(move, move) > mover_noise(mover) * mover_noise(mover);
}

INLINE void mover_touch(Mover *mover, Vec normal)
{
    mover->normals[mover->touching++] = normal;
}

/* What is left of a vector beside the surfaces that the mover touches. */
INLINE Vec mover_clip(const Mover *mover, Vec wish)
{
    return clip_to_surfaces(wish, mover->normals, mover->touching, mover_noise(mover) / 2);
}

#endif
