#include "mover/step.h"

#include "mover/ground.h"

static carom_hit probe(Mover *mover, Vec from, Vec by)
{
    carom_hit hit;
    mover_trace(mover, from, by, &hit);
    return hit;
}

static bool is_blocked(const Mover *mover, const carom_hit *hit, Vec move)
{
    return hit->hit && hit->fraction * vec_length(move) < TOUCH_SKINS * mover_skin(mover);
}

/* A landing counts if it is no higher than `top`, and on a floor or the edge of one. */
static bool can_land(const Mover *mover, const carom_hit *landing, double top)
{
    Vec tread;
    return mover_height(mover, landing->point) <= top &&
           (mover_is_floor(mover, landing->normal) || ground_tread(mover, landing, top, &tread));
}

/* How far above its lowest point the shape can be borne. A box is borne by that point itself, unless gravity
 * is aslant to it. */
static double roundness(const Mover *mover, Interval extent)
{
    const Query *query = &mover->query;
    if (query->sweep.kind != MOVER_CONVEX && vec_largest(vec_abs(mover->up)) == 1)
        return 0;
    bool is_ball = query->sweep.kind == MOVER_CONVEX && query->solid.radius > 0 &&
                   vec_equal(mover_level(mover, query->solid.basis.x), vec_all(0));
    return is_ball ? query->solid.radius : extent.high - extent.low;
}

/* A doorway with a sill may leave no room for a whole step. A sweep that starts inside the sill comes out on
 * top of it, and goes on until the lintel stops it. */
static Vec under_lintel(Mover *mover, Vec raised, Vec across)
{
    Vec from = mover->at.position, lift = vec_sub(raised, from);
    double length = vec_length(across), least = (TOUCH_SKINS + 1) * mover_skin(mover);
    double reach = clamp(length, least, greater(vec_smallest(mover->query.sweep.half), least));
    carom_hit gap = probe(mover, vec_along(from, across, reach / length), lift);
    return gap.all_solid ? raised : vec_along(from, lift, gap.fraction);
}

/* The legs rise no higher than it takes, or the head would set off triggers that it never reaches. */
static void climb(Mover *mover, Vec raised, const carom_hit *over, const carom_hit *landing)
{
    double excess = mover_height(mover, vec_sub(raised, landing->position));
    bool rises = mover_height(mover, vec_sub(landing->position, mover->at.position)) > mover_skin(mover);
    mover_go(mover, vec_along(raised, mover->up, rises ? -excess : 0), 0);
    mover_go(mover, rises ? landing->position : over->position, over->fraction);
    mover_go(mover, landing->position, 0);
}

bool step_over(Mover *mover, const carom_hit *hit, Vec across, carom_hit *landing, Vec *wall)
{
    Vec from = mover->at.position;
    Interval extent = mover_extent(mover, mover->up);
    double skin = mover_skin(mover), foot = mover_height(mover, from) + extent.low;
    double struck = mover_height(mover, hit->point), reach = mover->step_height + skin / 2;
    /* Most walls are struck above any step, which saves looking. */
    if (struck > foot + roundness(mover, extent) + reach + skin)
        return false;
    carom_hit below = probe(mover, from, vec_scale(mover->up, -TOUCH_SKINS * skin));
    double top = (below.hit ? mover_height(mover, below.point) : foot) + reach;
    if (struck > top + skin)
        return false;
    Vec raised = probe(mover, from, vec_scale(mover->up, top + skin / 2 - foot)).position;
    carom_hit over = probe(mover, raised, across);
    if (is_blocked(mover, &over, across)) {
        raised = under_lintel(mover, raised, across);
        over = probe(mover, raised, across);
    }
    if (is_blocked(mover, &over, across)) {
        if (!mover_is_floor(mover, *wall) && fabs(mover_height(mover, over.normal)) < mover->floor_cosine)
            *wall = over.normal;
        return false;
    }
    *landing = probe(mover, over.position, vec_scale(mover->up, mover_height(mover, vec_sub(from, raised))));
    if (landing->hit && !can_land(mover, landing, top))
        return false;
    climb(mover, raised, &over, landing);
    return true;
}

/* A sloping face recedes as it rises, so the look across is longer by that much. */
double carom_body_ledge(const carom_world *world, carom_body slot, carom_walk *walk, double height,
                        double by_x, double by_y, double by_z)
{
    Mover mover;
    mover_begin_body(&mover, world, slot);
    mover.up = walk->up;
    mover.floor_cosine = walk->floor_cosine;
    Vec from = mover.at.position, across = mover_level(&mover, vec(by_x, by_y, by_z));
    carom_hit face = probe(&mover, from, across);
    if (!face.hit || face.all_solid || mover_is_floor(&mover, face.normal))
        return 0;
    Vec outward = mover_level(&mover, face.normal);
    double lean = greater(mover_height(&mover, face.normal), 0);
    if (lean > 0)
        across = vec_along(across, outward, -height * lean / vec_dot(outward, outward));
    Vec raised = probe(&mover, from, vec_scale(mover.up, height)).position;
    carom_hit top = probe(&mover, probe(&mover, raised, across).position, vec_scale(mover.up, -height));
    double rise = mover_height(&mover, vec_sub(top.position, from));
    return mover_is_floor(&mover, top.normal) && rise > world->skin ? rise : 0;
}
