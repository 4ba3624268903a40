/* The search starts close around the shape and widens until it has found something, so that a generous
 * distance costs little where a surface is near. */
#include "world/nearest.h"

#include "broadphase/hit_details.h"
#include "collide/distance.h"
#include "collide/sat.h"
#include "world/query_parts.h"
#include "world/trace.h"

/* The first round reaches this many skins, and each next one this many times as far. */
static const double FIRST_SKINS = 64, WIDENING = 2;

typedef struct {
    Query part;        /* the one being searched around */
    Instance instance; /* the body being searched */
    Convex mover;      /* the part, from that body's position */
    Bounds bounds;     /* of the mover */
    double gap;        /* to the nearest so far, or how far to search */
    bool found;
    Hit nearest;
    Vec point;
} Search;

/* An AxisVisitor for a Proximity: keeps the axis with the widest gap. */
static bool keep_widest(void *context, Vec normal, double distance)
{
    Proximity *widest = context;
    if (distance > widest->distance)
        *widest = (Proximity){.distance = distance, .normal = normal};
    return true;
}

/* Solids that touch have no line between them. They are measured again a skin apart. */
static Proximity measure(const Search *search, const Convex *piece)
{
    const Sweep *sweep = &search->part.sweep;
    Proximity near = distance_between(&search->mover, vec_all(0), piece, vec_all(0));
    if (near.distance <= sweep->noise) {
        near.distance = -INFINITY;
        sat_all_axes(&search->mover, piece, keep_widest, &near);
        near.point =
            distance_between(&search->mover, vec_scale(near.normal, sweep->skin), piece, near.normal).point;
        near.distance = 0;
    }
    near.point = vec_along(near.point, near.normal, piece->radius);
    near.distance = greater(near.distance - search->mover.radius - piece->radius, 0);
    return near;
}

static bool is_too_far(const Search *search, Bounds piece)
{
    Vec apart = vec_max(vec_sub(piece.low, search->bounds.high), vec_sub(search->bounds.low, piece.high));
    return vec_length(vec_max(apart, vec_all(0))) > search->gap + search->part.sweep.noise;
}

static bool skips_triangle(const Search *search, const Vec corners[3])
{
    if (is_too_far(search, bounds_add(bounds_add((Bounds){corners[0], corners[0]}, corners[1]), corners[2])))
        return true;
    Vec across = vec_cross(vec_sub(corners[1], corners[0]), vec_sub(corners[2], corners[0]));
    return !search->part.sweep.back_faces &&
           vec_dot(across, vec_sub(bounds_center(search->bounds), corners[0])) < 0;
}

static bool beats_nearest(const Search *search, double gap, uint32_t piece)
{
    if (gap != search->gap || !search->found)
        return gap <= search->gap;
    int64_t id = search->instance.id;
    return id != search->nearest.id ? id < search->nearest.id
                                    : shape_precedes(search->instance.shape, piece, search->nearest.piece);
}

static void search_piece(void *context, uint32_t piece)
{
    Search *search = context;
    const Instance *instance = &search->instance;
    Vec corners[3];
    if (instance_triangle(instance, piece, corners) && skips_triangle(search, corners))
        return;
    TriangleSolid room;
    Convex solid = instance_piece(instance, piece, &room);
    if (is_too_far(search, convex_bounds(&solid)))
        return;
    Proximity near = measure(search, &solid);
    if (!beats_nearest(search, near.distance, piece))
        return;
    Contact contact = {.normal = vec_add(near.normal, vec_all(0)), .plane = NO_PLANE};
    search->found = true;
    search->gap = near.distance;
    search->nearest = (Hit){.contact = contact, .id = instance->id, .body = instance->body, .piece = piece};
    search->point = vec_add(near.point, instance->position);
}

static void search_body(void *context, uint32_t slot)
{
    Search *search = context;
    const Query *part = &search->part;
    if (!query_instance(part, (carom_body)slot, &search->instance))
        return;
    Sweep sweep = instance_sweep(&search->instance, &part->sweep);
    search->mover = sweep_mover(&sweep, 0);
    search->bounds = bounds_around(sweep.from, sweep.half);
    kernels_visit_pieces(part->world->kernels, &search->instance,
                         bounds_grow(query_bounds(part), vec_all(search->gap)), part->mask, search_piece,
                         search);
}

static void search_around(Search *search, const Query *query, uint32_t part)
{
    const double limit = 1;
    query_part(query, part, &search->part);
    Query around = search->part;
    around.sweep.half = vec_add(around.sweep.half, vec_all(search->gap));
    query_visit_bodies(&around, &limit, search_body, search);
}

static void report(Search *search, const Query *query, double distance, carom_hit *hit)
{
    const Hit *nearest = &search->nearest;
    const Instance *instance = &search->instance;
    query_instance(query, nearest->body, &search->instance);
    *hit = (carom_hit){.fraction = distance > 0 ? search->gap / distance : 0,
                       .position = vec_along(query->from, nearest->contact.normal, -search->gap),
                       .normal = nearest->contact.normal,
                       .point = search->point,
                       .contents = instance_contents(instance, nearest->piece),
                       .surface = instance->shape->ops->surface
                                      ? hit_surface(instance, nearest->piece, &nearest->contact)
                                      : 0,
                       .piece = nearest->piece + 1,
                       .body = nearest->body,
                       .hit = true};
    query_drop_former_surface(query, instance, hit);
    if (instance->shape->ops->reported_piece)
        hit->piece = hit_reported_piece(instance, nearest->piece, hit->point) + 1;
}

void query_nearest(Query *query, Vec position, double distance, carom_hit *hit)
{
    query_trace(query, position, position, hit);
    if (hit->hit)
        return;
    Search search = {.gap = FIRST_SKINS * query->sweep.skin / WIDENING};
    do {
        search.gap = lesser(search.gap * WIDENING, distance);
        for (uint32_t part = 0; part < query_part_count(query); part++)
            search_around(&search, query, part);
    } while (!search.found && search.gap < distance);
    if (search.found)
        report(&search, query, distance, hit);
}
