/* Triangulation by ear clipping. The face is projected along its normal, to a ring of corners that runs
 * anticlockwise. An ear is a convex corner whose triangle holds no other corner. Only the reflex corners,
 * those that are not convex, need testing: if any corner is in the triangle, one of them is. A convex face is
 * cut as a fan from corner 0. */
#include "formats/mesh/polygon.h"

/* Clipping can take cubic time, so a file has a budget of tests of a reflex corner against an ear: about half
 * a second's worth, and some more for each corner, which lets any number of ordinary faces through. */
enum { STEP_LIMIT = 1 << 26, STEPS_PER_CORNER = 128 };

struct PolygonCorner {
    double x, y;
    uint32_t vertex, before, after;
    bool is_reflex, is_listed;
};

/* Twice the signed area of the triangle: positive if it runs anticlockwise. */
static double turn(const PolygonCorner *a, const PolygonCorner *b, const PolygonCorner *c)
{
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

static double turn_at(const PolygonCorner *ring, uint32_t at)
{
    return turn(&ring[ring[at].before], &ring[at], &ring[ring[at].after]);
}

static void classify(Polygons *polygons, uint32_t at)
{
    PolygonCorner *corner = &polygons->corners.items[at];
    corner->is_reflex = turn_at(polygons->corners.items, at) <= 0;
    if (corner->is_reflex && !corner->is_listed) {
        corner->is_listed = true;
        polygons->reflex_corners.items[polygons->reflex_corners.count++] = at;
    }
}

/* Newell's normal, computed as the sum of the cross products of a fan. Where they cancel, as in a figure of
 * eight, it is any one of them that is not zero. */
static Vec face_normal(const Vec *vertices, const uint32_t *face, uint32_t count)
{
    Vec origin = vertices[face[0]], sum = vec_all(0), any = sum;
    for (uint32_t i = 2; i < count; i++) {
        Vec normal = vec_cross(vec_sub(vertices[face[i - 1]], origin), vec_sub(vertices[face[i]], origin));
        sum = vec_add(sum, normal);
        if (!vec_equal(normal, vec_all(0)))
            any = normal;
    }
    return vec_equal(sum, vec_all(0)) ? any : sum;
}

/* Projects the face by dropping the normal's largest axis. Unlike a rotation that is exact, so collinear
 * corners stay collinear. */
static void project(Polygons *polygons, const Vec *vertices, const uint32_t *face, uint32_t count, Vec normal)
{
    Vec size = vec_abs(normal);
    int axis = size.x == vec_largest(size) ? 0 : size.y == vec_largest(size) ? 1 : 2;
    double mirror = vec_at(normal, axis) < 0 ? -1 : 1;
    PolygonCorner *ring = polygons->corners.items;
    for (uint32_t i = 0; i < count; i++)
        ring[i] = (PolygonCorner){.x = vec_at(vertices[face[i]], (axis + 1) % 3) * mirror,
                                  .y = vec_at(vertices[face[i]], (axis + 2) % 3),
                                  .vertex = face[i],
                                  .before = i > 0 ? i - 1 : count - 1,
                                  .after = i + 1 < count ? i + 1 : 0};
    polygons->reflex_corners.count = 0;
    for (uint32_t i = 0; i < count; i++)
        classify(polygons, i);
}

static bool coincide(const PolygonCorner *a, const PolygonCorner *b)
{
    return a->x == b->x && a->y == b->y;
}

/* Whether `other` is a reflex corner within the triangle. A face with a hole goes to it and back along a
 * slit, so a corner that coincides with one of the triangle's own does not count. */
static bool blocks(const PolygonCorner *other, const PolygonCorner *a, const PolygonCorner *b,
                   const PolygonCorner *c)
{
    return other->is_reflex && turn(c, a, other) >= 0 && turn(a, b, other) >= 0 && turn(b, c, other) >= 0 &&
           !coincide(other, a) && !coincide(other, b) && !coincide(other, c);
}

/* A repeated corner, or the tip of a slit: it can go at once, and would hide the true turn if it stayed. */
static bool is_spike(const PolygonCorner *a, const PolygonCorner *b, const PolygonCorner *c)
{
    return turn(a, b, c) == 0 && (b->x - a->x) * (c->x - b->x) + (b->y - a->y) * (c->y - b->y) <= 0;
}

static bool is_ear(Polygons *polygons, uint32_t at)
{
    const PolygonCorner *ring = polygons->corners.items;
    const PolygonCorner *tip = &ring[at], *before = &ring[tip->before], *after = &ring[tip->after];
    polygons->steps++;
    if (turn(before, tip, after) <= 0)
        return is_spike(before, tip, after);
    for (size_t i = 0; i < polygons->reflex_corners.count; i++, polygons->steps++)
        if (blocks(&ring[polygons->reflex_corners.items[i]], before, tip, after))
            return false;
    return true;
}

static void emit(Polygons *polygons, uint32_t a, uint32_t b, uint32_t c)
{
    uint32_t *corners = polygons->triangles.items + polygons->triangles.count;
    corners[0] = a;
    corners[1] = b;
    corners[2] = c;
    polygons->triangles.count += 3;
}

/* Emits the ear, unlinks its tip from the ring, and gives the corner at which to go on. */
static uint32_t clip(Polygons *polygons, uint32_t at)
{
    PolygonCorner *ring = polygons->corners.items;
    uint32_t before = ring[at].before, after = ring[at].after;
    emit(polygons, ring[before].vertex, ring[at].vertex, ring[after].vertex);
    ring[before].after = after;
    ring[after].before = before;
    ring[at].is_reflex = false;
    classify(polygons, before);
    classify(polygons, after);
    return after;
}

static PolygonStatus clip_ears(Polygons *polygons, uint32_t count)
{
    const PolygonCorner *ring = polygons->corners.items;
    PolygonStatus status = POLYGON_CUT;
    uint32_t at = 1, tried = 0;
    while (count >= 3) {
        if (polygons->steps > STEP_LIMIT)
            return POLYGON_TOO_HARD;
        if (tried < count && !is_ear(polygons, at)) {
            at = ring[at].after;
            tried++;
            continue;
        }
        if (tried == count && turn_at(ring, at) != 0)
            status = POLYGON_TANGLED;
        at = clip(polygons, at);
        count--;
        tried = 0;
    }
    return status;
}

PolygonStatus polygon_cut(Polygons *polygons, const Vec *vertices, const uint32_t *face, uint32_t count)
{
    if (!ARRAY_RESERVE(polygons->triangles, 3 * (size_t)count) || !ARRAY_RESERVE(polygons->corners, count) ||
        !ARRAY_RESERVE(polygons->reflex_corners, count))
        return POLYGON_NO_MEMORY;
    polygons->triangles.count = 0;
    polygons->steps -= (int64_t)count * STEPS_PER_CORNER;
    Vec normal = face_normal(vertices, face, count);
    bool flat = vec_equal(normal, vec_all(0));
    if (count > 3 && !flat) {
        project(polygons, vertices, face, count, normal);
        return clip_ears(polygons, count);
    }
    for (uint32_t i = 2; i < count; i++)
        emit(polygons, face[0], face[i - 1], face[i]);
    return flat ? POLYGON_FLAT : POLYGON_CUT;
}

void polygons_free(Polygons *polygons)
{
    ARRAY_FREE(polygons->triangles);
    ARRAY_FREE(polygons->corners);
    ARRAY_FREE(polygons->reflex_corners);
}
