#include "formats/draw/carve.h"

/* Map units. A fragment this near a plane lies in it, and a narrower overlap covers nothing. */
#define TOUCHING 0.005
/* Map units. A narrower fragment is left by rounding, and is dropped. */
#define SLIVER 1e-4
/* The cosine of the angle within which two faces can lie in each other. */
#define PARALLEL 0.999

/* A step is about one test of a corner against a plane. */
enum { BASE_WORK = 1 << 24, WORK_PER_FACE = 1 << 13, FRAGMENT_WORK = 256 };

/* A cut adds one corner at most, so a winding is halved before it fills. */
enum { CROWDED = WINDING_LIMIT - 2 };

typedef struct {
    Carver *carver;
    uint32_t brush;
    Vec normal;
    Winding *fragment;
    FloatBox box;
} Search;

bool carver_prepare(Carver *carver)
{
    BvhLeaf *leaves = memory_allocate(carver->brushes.count, sizeof *leaves);
    if (!leaves)
        return false;
    size_t count = 0;
    for (uint32_t i = 0; i < carver->brushes.count; i++) {
        const CarvedBrush *brush = &carver->brushes.items[i];
        if (brush->is_opaque || brush->medium != 0)
            leaves[count++] = bvh_leaf(bounds_grow(polytope_bounds(brush->solid), vec_all(TOUCHING)), i, 1);
    }
    carver->work_left = BASE_WORK + WORK_PER_FACE * (int64_t)carver->shown.count;
    bool built = count == 0 || bvh_build(&carver->bvh, leaves, count, NULL, NULL);
    memory_free(leaves);
    return built;
}

static bool borders(Edge edge, uint32_t face)
{
    return edge.left == face || edge.right == face;
}

/* A face with too many corners for a winding starts as a fan of triangles. */
bool carver_start_face(Carver *carver, uint32_t brush, uint32_t face)
{
    const Polytope *solid = carver->brushes.items[brush].solid;
    const Vec *hub = NULL;
    size_t corners = 0;
    for (uint32_t i = 0; i < solid->edge_count; i++)
        corners += borders(solid->edges[i], face);
    if (!ARRAY_RESERVE(carver->waiting, corners < CROWDED ? 1 : corners))
        return false;
    carver->waiting.count = 0;
    if (corners < CROWDED)
        winding_from_face(&carver->waiting.items[carver->waiting.count++], solid, face);
    for (uint32_t i = 0; corners >= CROWDED && i < solid->edge_count; i++) {
        Edge edge = solid->edges[i];
        if (!borders(edge, face))
            continue;
        hub = hub ? hub : &solid->vertices[edge.from];
        Vec from = solid->vertices[edge.from], to = solid->vertices[edge.to];
        carver->waiting.items[carver->waiting.count++] =
            edge.left == face ? (Winding){3, {*hub, from, to}} : (Winding){3, {*hub, to, from}};
    }
    return true;
}

static bool lies_in(const Search *search, const Winding *winding, Plane plane)
{
    if (fabs(vec_dot(plane.normal, search->normal)) < PARALLEL)
        return false;
    for (size_t i = 0; i < winding->count; i++)
        if (fabs(plane_distance(plane, winding->points[i])) > TOUCHING)
            return false;
    return true;
}

/* Whether the fragment stays, where it lies in a face of the other brush that looks the same way. */
static bool prevails(const Search *search, uint32_t other, uint32_t face)
{
    const CarvedBrush *brushes = search->carver->brushes.items, *rival = &brushes[other];
    if (!search->carver->shown.items[rival->first_side + rival->solid->sources[face]])
        return true;
    return rival->is_opaque == brushes[search->brush].is_opaque && search->brush > other;
}

static bool covers(const Search *search, uint32_t other)
{
    Carver *carver = search->carver;
    const CarvedBrush *own = &carver->brushes.items[search->brush], *rival = &carver->brushes.items[other];
    if (other == search->brush || rival->model != own->model ||
        !(rival->is_opaque || rival->medium == own->medium))
        return false;
    Winding inside;
    inside.count = search->fragment->count;
    memcpy(inside.points, search->fragment->points, inside.count * sizeof(Vec));
    for (uint32_t face = 0; face < rival->solid->face_count && inside.count > 0; face++) {
        Plane plane = rival->solid->faces[face];
        carver->work_left -= (int64_t)inside.count;
        if (!lies_in(search, search->fragment, plane))
            winding_cut(&inside, plane, NULL);
        else if (vec_dot(plane.normal, search->normal) > 0 && prevails(search, other, face))
            return false;
    }
    return winding_is_wider(&inside, TOUCHING);
}

static bool boxes_meet(FloatBox a, FloatBox b)
{
    bool meet = true;
    for (int axis = 0; axis < 3; axis++)
        meet &= a.low[axis] <= b.high[axis] && b.low[axis] <= a.high[axis];
    return meet;
}

/* NOLINTNEXTLINE(misc-no-recursion): BVH_DEPTH_LIMIT bounds the depth. */
static const Polytope *find_cover(const Search *search, uint32_t node)
{
    Carver *carver = search->carver;
    const Polytope *cover = NULL;
    for (unsigned lane = 0; lane < BVH_WIDTH && !cover && carver->work_left > 0; lane++) {
        BvhEntry entry = node_entry(&carver->bvh.nodes[node], lane);
        carver->work_left--;
        if (entry.contents == 0 || !boxes_meet(entry.box, search->box))
            continue;
        if (!(entry.child & BVH_ITEM))
            cover = find_cover(search, entry.child);
        else if (covers(search, entry.child & ~BVH_ITEM))
            cover = carver->brushes.items[entry.child & ~BVH_ITEM].solid;
    }
    return cover;
}

static bool keep(Carver *carver, const Winding *winding)
{
    if (!winding_is_wider(winding, SLIVER))
        return true;
    carver->work_left -= FRAGMENT_WORK;
    return ARRAY_PUSH(carver->waiting, *winding);
}

static bool keep_halves(Carver *carver, Winding *winding)
{
    Winding second = {1, {winding->points[0]}};
    for (size_t i = winding->count / 2; i < winding->count; i++)
        winding_add(&second, winding->points[i]);
    winding->count = winding->count / 2 + 1;
    return keep(carver, winding) && keep(carver, &second);
}

/* Keeps the parts of the fragment that lie outside the solid. */
static bool subtract(const Search *search, const Polytope *solid)
{
    Winding inside = *search->fragment, outside;
    for (uint32_t face = 0; face < solid->face_count; face++) {
        if (inside.count >= CROWDED)
            return keep_halves(search->carver, &inside);
        if (lies_in(search, search->fragment, solid->faces[face]))
            continue;
        winding_cut(&inside, solid->faces[face], &outside);
        if (!keep(search->carver, &outside))
            return false;
    }
    return true;
}

bool carver_next(Carver *carver, uint32_t brush, uint32_t face, Winding *fragment)
{
    Search search = {carver, brush, carver->brushes.items[brush].solid->faces[face].normal,
                     .fragment = fragment};
    while (carver->waiting.count > 0) {
        *fragment = carver->waiting.items[--carver->waiting.count];
        if (fragment->count < 3)
            continue;
        search.box = float_box(winding_bounds(fragment));
        const Polytope *cover = carver->bvh.count > 0 ? find_cover(&search, carver->bvh.root) : NULL;
        if (!cover)
            return true;
        if (!subtract(&search, cover))
            return false;
    }
    fragment->count = 0;
    return true;
}

void carver_free(Carver *carver)
{
    for (size_t i = 0; i < carver->brushes.count; i++)
        memory_free(carver->brushes.items[i].solid);
    ARRAY_FREE(carver->brushes);
    ARRAY_FREE(carver->shown);
    ARRAY_FREE(carver->waiting);
    bvh_free(&carver->bvh);
}
