/* Sliding: what is left of a blocked move goes on along the surfaces that block it. */
#include "world/query.h"
#include "world/schedule.h"
#include "world/triggers.h"

typedef struct {
    Leg legs[CAROM_SLIDE_HITS + 1];
    int count;
} Path;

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

static void slide_along(Query *query, Vec from, Vec wish, carom_slide *slide, Path *path)
{
    Vec normals[CAROM_SLIDE_HITS], move = wish;
    int touching = 0;
    double left = 1, noise = query->sweep.noise;
    slide->position = from;
    slide->count = path->count = 0;
    while (slide->count < CAROM_SLIDE_HITS) {
        carom_hit *hit = &slide->hits[slide->count];
        query_trace(query, slide->position, vec_add(slide->position, move), hit);
        double rest = left * (1 - hit->fraction);
        if (hit->fraction > 0)
            path->legs[path->count++] = (Leg){slide->position, hit->position, 1 - left, 1 - rest};
        slide->position = hit->position;
        slide->count += hit->hit;
        if (!hit->hit || hit->all_solid)
            return;
        if (vec_length(move) * hit->fraction > query->sweep.skin)
            touching = 0;
        normals[touching++] = hit->normal;
        left = rest;
        move = deflect(vec_scale(wish, left), normals, touching, noise / 2);
        if (vec_length(move) <= noise)
            return;
    }
}

void carom_world_slide(const carom_world *world, carom_body mover, const carom_shape *shape, uint32_t mask,
                       const carom_filter *filter, carom_slide *slide, double from_x, double from_y,
                       double from_z, double by_x, double by_y, double by_z)
{
    Query query;
    Path path;
    query_begin(&query, world, mover, shape, mask, filter);
    slide_along(&query, vec(from_x, from_y, from_z), vec(by_x, by_y, by_z), slide, &path);
}

bool carom_body_slide(carom_world *world, carom_body slot, uint32_t mask, const carom_filter *filter,
                      carom_slide *slide, double by_x, double by_y, double by_z, double velocity_x,
                      double velocity_y, double velocity_z)
{
    const Body *body = world_body(world, slot);
    Query query;
    Path path;
    query_begin(&query, world, slot, body->shape, mask, filter);
    slide_along(&query, body->pose.position, vec(by_x, by_y, by_z), slide, &path);
    bool done = !path.count || body_relocate(world, slot, (Pose){slide->position, body->pose.rotation});
    for (int i = 0; done && i < path.count; i++)
        done = triggers_follow(world, slot, path.legs[i]);
    for (int i = 0; done && i < slide->count; i++) {
        slide->hits[i].velocity = vec(velocity_x, velocity_y, velocity_z);
        slide->hits[i].moved = true;
        done = schedule_impact(world, slot, &slide->hits[i]);
    }
    return done;
}
