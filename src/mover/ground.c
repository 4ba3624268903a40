#include "mover/ground.h"

/* The normal of what a ray meets on its way down, or zero. */
static Vec normal_below(const Mover *mover, Vec from, double depth)
{
    const Query *query = &mover->query;
    Query ray;
    carom_hit found;
    query_begin(&ray, query->world, NO_BODY, NULL, query->mask, query->filter);
    ray.mover = query->mover;
    ray.nearby = query->world->has_one_way ? NULL : query->nearby;
    query_trace(&ray, from, vec_along(from, mover->up, -depth), &found);
    return found.normal;
}

/* The normal of the tread just behind the point that was hit, or zero. */
static Vec behind_edge(const Mover *mover, const carom_hit *hit)
{
    double reach = TOUCH_SKINS * mover_skin(mover), margin = reach / mover->floor_cosine;
    Vec behind = vec_along(hit->point, vec_unit(mover_level(mover, hit->normal)), -reach);
    return normal_below(mover, vec_along(behind, mover->up, margin), 2 * margin);
}

bool ground_is_ramp(const Mover *mover, const carom_hit *hit)
{
    return mover_is_floor(mover, hit->normal) &&
           (mover->query.sweep.kind != MOVER_CONVEX ||
            vec_dot(behind_edge(mover, hit), hit->normal) > SAME_COSINE);
}

static Vec top_of_face(const Mover *mover, const carom_hit *hit, double top)
{
    Vec uphill = vec_along(mover->up, hit->normal, -mover_height(mover, hit->normal));
    double rise = top - mover_height(mover, hit->point), gain = mover_height(mover, uphill);
    if (gain <= 1 - SAME_COSINE)
        return vec_all(0);
    Vec above = vec_along(hit->point, uphill, rise / gain);
    return normal_below(mover, vec_along(above, mover->up, mover_skin(mover)), rise + mover_skin(mover));
}

bool ground_tread(const Mover *mover, const carom_hit *hit, double top, Vec *normal)
{
    *normal = behind_edge(mover, hit);
    if (!mover_is_floor(mover, *normal))
        *normal = top_of_face(mover, hit, top);
    return mover_is_floor(mover, *normal);
}

/* Most probes end at once, so the first is short enough to stay among the gathered pieces. */
void ground_probe(Mover *mover, double depth, carom_hit *hit)
{
    double touch = TOUCH_SKINS * mover_skin(mover) / greater(mover->floor_cosine, FLOOR_COSINE);
    double reach = depth + TOUCH_SKINS * mover_skin(mover) / mover->floor_cosine;
    mover_trace(mover, mover->at.position, vec_scale(mover->up, -touch), hit);
    mover->trapped |= hit->start_solid;
    if (!hit->hit && reach > touch)
        mover_trace(mover, mover->at.position, vec_scale(mover->up, -reach), hit);
}

/* An edge holds a mover that is climbing it, or that has the next stair below. Off any other it slips. */
static bool is_on_stairs(const Mover *mover, const carom_hit *hit, Vec heading)
{
    if (vec_dot(hit->normal, heading) < 0)
        return true;
    Vec foot = vec_along(hit->position, mover->up, mover_extent(mover, mover->up).low);
    double depth = mover_height(mover, vec_sub(foot, hit->point)) + mover->step_height + mover_skin(mover);
    return mover_is_floor(mover, normal_below(mover, foot, greater(depth, 0)));
}

static Vec downhill(const Mover *mover, Vec normal)
{
    return vec_unit(vec_sub(vec_scale(normal, mover_height(mover, normal)), mover->up));
}

/* What the mover meets if it slips a little way along a direction. */
static carom_hit slip(Mover *mover, Vec from, Vec direction)
{
    carom_hit hit;
    mover_trace(mover, from, vec_scale(direction, TOUCH_SKINS * mover_skin(mover)), &hit);
    return hit;
}

/* Surfaces too steep to stand on still hold a mover that can slide no further down them: at their foot, in a
 * trough, or in a pit. Without this it could never jump out. */
static bool is_wedged(Mover *mover, const carom_hit *hit, Vec *normal)
{
    carom_hit other = slip(mover, hit->position, downhill(mover, hit->normal));
    *normal = other.normal;
    if (mover_is_floor(mover, other.normal))
        return true;
    if (!other.hit || vec_dot(downhill(mover, other.normal), hit->normal) >= 0)
        return false;
    Vec crease = vec_unit(vec_cross(hit->normal, other.normal));
    double rise = mover_height(mover, crease);
    *normal = vec_unit(vec_along(mover->up, crease, -rise));
    if (mover_is_floor(mover, *normal))
        return true;
    *normal = mover->up;
    return slip(mover, hit->position, rise > 0 ? vec_negate(crease) : crease).hit;
}

bool ground_bears(Mover *mover, const carom_hit *hit, const Vec *heading, Vec *normal)
{
    *normal = hit->normal;
    if (!hit->hit || hit->all_solid)
        return false;
    if (mover_is_floor(mover, hit->normal))
        return true;
    if (heading && is_on_stairs(mover, hit, *heading) &&
        ground_tread(mover, hit, mover_height(mover, hit->point) + mover->step_height, normal))
        return true;
    return is_wedged(mover, hit, normal);
}
