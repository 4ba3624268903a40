/* Sliding: what is left of a blocked move goes on along the surfaces that block it, or over them if they are
 * no higher than the filter's step. A slide meets at most CAROM_SLIDE_HITS surfaces, and ends at the last. */
#include "world/query.h"
#include "world/schedule.h"
#include "world/triggers.h"
#include "world/trace.h"

/* The least upward part of a normal that a step can end on. */
static const double FLOOR_COSINE = 0.7;

/* Normals nearer than this are of one surface. */
static const double SAME_COSINE = 1 - 1e-9;

/* In skins: how far off a surface still counts as touched. */
static const double TOUCH_SKINS = 2;

typedef struct {
    Query query;
    Vec up;
    double step_height;
    double highest; /* no step is taken from above this, so a slide stays within its length of its start */
    double left;    /* the share of the wish that is still to go */
    carom_slide *slide;
    Vec normals[2 * CAROM_SLIDE_HITS]; /* of what it touches now */
    int touching;
    Leg legs[4 * CAROM_SLIDE_HITS]; /* each hit ends one, and a step over it adds three */
    int leg_count;
} Slider;

static bool clears(Vec move, const Vec *normals, int count, double noise)
{
    for (int i = 0; i < count; i++)
        if (vec_dot(move, normals[i]) < -noise)
            return false;
    return true;
}

/* The move nearest the wish that closes on none of the surfaces: along one, along a crease, or none. */
static Vec deflect(Vec wish, const Vec *normals, int count, double noise)
{
    if (clears(wish, normals, count, 0))
        return wish;
    for (int i = count - 1; i >= 0; i--) {
        double into = vec_dot(wish, normals[i]);
        Vec along = vec_along(wish, normals[i], -into);
        if (into < 0 && clears(along, normals, count, noise))
            return along;
    }
    Vec best = vec_all(0);
    for (int i = 0; i < count; i++) {
        for (int j = 0; j < i; j++) {
            Vec crease = vec_unit(vec_cross(normals[i], normals[j]));
            Vec along = vec_scale(crease, vec_dot(wish, crease));
            if (vec_dot(along, along) > vec_dot(best, best) && clears(along, normals, count, noise))
                best = along;
        }
    }
    return best;
}

static double height(const Slider *s, Vec point)
{
    return vec_dot(point, s->up);
}

static Vec level(const Slider *s, Vec direction)
{
    return vec_along(direction, s->up, -height(s, direction));
}

/* Goes to a position, and uses up a share of what is left. */
static void go(Slider *s, Vec position, double share)
{
    double rest = s->left * (1 - share);
    Vec from = s->slide->position;
    if (!vec_equal(position, from))
        s->legs[s->leg_count++] = (Leg){from, position, 1 - s->left, 1 - rest};
    if (vec_length(vec_sub(position, from)) > s->query.sweep.skin)
        s->touching = 0;
    s->slide->position = position;
    s->left = rest;
}

static carom_hit probe(Slider *s, Vec from, Vec by)
{
    carom_hit hit;
    query_trace(&s->query, from, vec_add(from, by), &hit);
    return hit;
}

/* The normal of what a ray meets on its way down, or zero. */
static Vec normal_below(const Slider *s, Vec from, double depth)
{
    Query ray;
    carom_hit found;
    query_begin(&ray, s->query.world, NO_BODY, NULL, s->query.mask, s->query.filter);
    ray.mover = s->query.mover;
    query_trace(&ray, from, vec_along(from, s->up, -depth), &found);
    return found.normal;
}

/* A round shape meets the edge of a stair at any angle; what counts is the tread just behind. */
static Vec tread(const Slider *s, const carom_hit *hit)
{
    double reach = TOUCH_SKINS * s->query.sweep.skin, margin = reach / FLOOR_COSINE;
    Vec behind = vec_along(hit->point, vec_unit(level(s, hit->normal)), -reach);
    return normal_below(s, vec_along(behind, s->up, margin), 2 * margin);
}

/* What is on top of a steep face, if the face ends below a height. */
static Vec kerb_top(const Slider *s, const carom_hit *hit, double top)
{
    Vec uphill = vec_along(s->up, hit->normal, -height(s, hit->normal));
    double rise = top - height(s, hit->point), skin = s->query.sweep.skin;
    Vec above = vec_along(hit->point, uphill, rise / height(s, uphill));
    return normal_below(s, vec_along(above, s->up, skin), rise + skin);
}

static bool is_floor(const Slider *s, Vec normal)
{
    return height(s, normal) >= FLOOR_COSINE;
}

/* Sliding off a stair's edge would launch a round shape, so only a true ramp is left to sliding. */
static bool is_ramp(const Slider *s, const carom_hit *hit)
{
    return is_floor(s, hit->normal) &&
           (s->query.sweep.kind != MOVER_CONVEX || vec_dot(tread(s, hit), hit->normal) > SAME_COSINE);
}

static bool bears(const Slider *s, const carom_hit *landing, double top)
{
    return height(s, landing->point) <= top &&
           (is_floor(s, landing->normal) || is_floor(s, tread(s, landing)) ||
            is_floor(s, kerb_top(s, landing, top)));
}

/* The height of the point that bears the shape, or else of its lowest. */
static double footing(Slider *s)
{
    const Query *query = &s->query;
    Vec from = s->slide->position;
    carom_hit below = probe(s, from, vec_scale(s->up, -TOUCH_SKINS * query->sweep.skin));
    return height(s, below.hit ? below.point : vec_sub(vec_add(from, query->offset), query->sweep.half));
}

static bool is_blocked(const Slider *s, const carom_hit *hit, Vec move)
{
    return hit->hit && hit->fraction * vec_length(move) < TOUCH_SKINS * s->query.sweep.skin;
}

/* A doorway with a sill may leave no room for a whole step. A sweep that starts inside the sill comes out on
 * top of it, and goes on until the lintel stops it. */
static Vec under_lintel(Slider *s, Vec raised, Vec across)
{
    Vec from = s->slide->position, lift = vec_sub(raised, from);
    double length = vec_length(across), least = (TOUCH_SKINS + 1) * s->query.sweep.skin;
    double reach = clamp(length, least, greater(vec_smallest(s->query.sweep.half), least));
    carom_hit gap = probe(s, vec_along(from, across, reach / length), lift);
    return gap.all_solid ? raised : vec_along(from, lift, gap.fraction);
}

/* Goes up, across and down, if that ends on a floor within a step. The landing then takes the hit's place.
 * Otherwise `wall` may become what blocks the way at the top: beside a staircase, that is what to follow. */
static bool step_over(Slider *s, Vec across, carom_hit *hit, Vec *wall)
{
    const Query *query = &s->query;
    Vec from = s->slide->position;
    double skin = query->sweep.skin, top = footing(s) + s->step_height + skin / 2;
    double foot = height(s, vec_sub(vec_add(from, query->offset), query->sweep.half));
    Vec raised = probe(s, from, vec_scale(s->up, top + skin / 2 - foot)).position;
    carom_hit over = probe(s, raised, across);
    if (is_blocked(s, &over, across)) {
        raised = under_lintel(s, raised, across);
        over = probe(s, raised, across);
    }
    if (is_blocked(s, &over, across)) {
        if (!is_floor(s, *wall) && fabs(height(s, over.normal)) < FLOOR_COSINE)
            *wall = over.normal;
        return false;
    }
    carom_hit landing = probe(s, over.position, vec_scale(s->up, height(s, vec_sub(from, raised))));
    if (landing.hit && !bears(s, &landing, top))
        return false;
    go(s, raised, 0);
    go(s, over.position, over.fraction);
    go(s, landing.position, 0);
    if (landing.hit)
        *hit = landing;
    return true;
}

/* With a step height, what is too steep to stand on is also a wall, so that it cannot be slid up. */
static void meet_stepping(Slider *s, carom_hit *hit, Vec rest)
{
    Vec normal = hit->normal, across = level(s, rest);
    if (vec_dot(across, normal) < -s->query.sweep.noise && height(s, hit->position) <= s->highest &&
        !is_ramp(s, hit) && step_over(s, across, hit, &normal))
        return;
    s->normals[s->touching++] = normal;
    if (height(s, normal) > 0 && !is_floor(s, normal))
        s->normals[s->touching++] = vec_unit(level(s, normal));
}

static void slider_begin(Slider *s, Vec from, Vec wish, carom_slide *slide)
{
    s->up = vec_axis(s->query.world->up, 1);
    s->step_height = s->query.filter ? s->query.filter->step_height : 0;
    s->highest = height(s, from) + vec_length(wish);
    s->left = 1;
    s->slide = slide;
    s->touching = s->leg_count = slide->count = 0;
    slide->position = from;
}

/* The slider's query must be set up. */
static void slide_along(Slider *s, Vec from, Vec wish, carom_slide *slide)
{
    Vec move = wish;
    double noise = s->query.sweep.noise;
    slider_begin(s, from, wish, slide);
    do {
        carom_hit *hit = &slide->hits[slide->count];
        query_trace(&s->query, slide->position, vec_add(slide->position, move), hit);
        go(s, hit->position, hit->fraction);
        slide->count += hit->hit;
        if (!hit->hit || hit->all_solid)
            return;
        if (s->step_height > 0)
            meet_stepping(s, hit, vec_scale(move, 1 - hit->fraction));
        else
            s->normals[s->touching++] = hit->normal;
        move = deflect(vec_scale(wish, s->left), s->normals, s->touching, noise / 2);
    } while (slide->count < CAROM_SLIDE_HITS && vec_length(move) > noise);
}

void carom_world_slide(const carom_world *world, carom_body mover, const carom_shape *shape, uint32_t mask,
                       const carom_filter *filter, carom_slide *slide, double from_x, double from_y,
                       double from_z, double by_x, double by_y, double by_z)
{
    Slider slider;
    query_begin(&slider.query, world, mover, shape, mask, filter);
    slide_along(&slider, vec(from_x, from_y, from_z), vec(by_x, by_y, by_z), slide);
}

int carom_body_slide(carom_world *world, carom_body slot, uint32_t mask, const carom_filter *filter,
                     carom_slide *slide, double by_x, double by_y, double by_z, double velocity_x,
                     double velocity_y, double velocity_z)
{
    const Body *body = world_body(world, slot);
    Slider slider;
    query_begin(&slider.query, world, slot, body->shape, mask, filter);
    slide_along(&slider, body->pose.position, vec(by_x, by_y, by_z), slide);
    bool done = !slider.leg_count || body_relocate(world, slot, (Pose){slide->position, body->pose.rotation});
    for (int i = 0; done && i < slider.leg_count; i++)
        done = triggers_follow(world, slot, slider.legs[i]);
    for (int i = 0; done && i < slide->count; i++) {
        slide->hits[i].velocity = vec(velocity_x, velocity_y, velocity_z);
        slide->hits[i].moved = true;
        done = schedule_impact(world, slot, &slide->hits[i]);
    }
    return done;
}
