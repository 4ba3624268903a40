/* The second half of making a hull: quickhull's facets are merged into faces. Each face grows from the
 * largest facet left, over those that lie in its plane, and always stays a disc. The sides between faces are
 * the edges, and a corner in the middle of a straight edge is dropped. */
#include "collide/hull.h"

#include "collide/hull_tree.h"

#include <stdlib.h>

/* Merging never flattens more than this share of the thickness, so a thin plate keeps its rim. */
static const double THICKNESS_SHARE = 1.0 / 64;

/* A corner lies within the tolerance of two faces, and so within about this many of the line they share. */
static const double STRAIGHT_TOLERANCES = 4;

typedef struct {
    double size;
    uint32_t facet;
} Seed;

typedef struct {
    Plane plane; /* of its first facet, on the grid */
    Vec area;    /* the sum of its facets' normals, from the points as they were given */
    uint32_t sides;
} Face;

typedef struct {
    uint32_t point, degree;
    uint32_t edges[2]; /* the first two that meet here */
    uint16_t number;   /* in the result */
} Corner;

/* An edge that was joined to another has `from` equal to `to`. */
typedef struct {
    const Vec *points;
    Quickhull quickhull;
    double tolerance;  /* in grid steps */
    uint32_t *face_of; /* for each facet */
    ARRAY(Seed) seeds;
    ARRAY(uint32_t) frontier;
    ARRAY(Face) faces;
    ARRAY(Corner) corners;
    ARRAY(Edge) edges;
} Hull;

static int larger_first(const void *first, const void *second)
{
    const Seed *a = first, *b = second;
    if (a->size != b->size)
        return a->size > b->size ? -1 : 1;
    return a->facet < b->facet ? -1 : a->facet > b->facet;
}

static void clear_marks(Hull *hull)
{
    for (size_t i = 0; i < 3 * hull->quickhull.facets.count; i++)
        hull->quickhull.points[hull->quickhull.facets.items[i / 3].corners[i % 3]].mark = QUICKHULL_NONE;
}

/* A facet that has one side on the face must bring a new corner, or it would pinch the face into a ring.
 * Points are marked with the latest face that has them. */
static bool can_join(const Hull *hull, uint32_t face, const Facet *facet)
{
    Plane plane = hull->faces.items[face].plane;
    int shared_sides = 0, shared_corners = 0;
    for (int i = 0; i < 3; i++) {
        const QuickhullPoint *point = &hull->quickhull.points[facet->corners[i]];
        if (plane_distance(plane, point->grid) < -hull->tolerance)
            return false;
        shared_sides += hull->face_of[facet->neighbours[i]] == face;
        shared_corners += point->mark == face;
    }
    return vec_dot(facet_normal(facet), plane.normal) > 0 && (shared_sides == 2 || shared_corners == 2);
}

static bool join(Hull *hull, uint32_t face, uint32_t number)
{
    const Facet *facet = &hull->quickhull.facets.items[number];
    Vec a = hull->points[facet->corners[0]], b = hull->points[facet->corners[1]],
        c = hull->points[facet->corners[2]];
    hull->faces.items[face].area =
        vec_add(hull->faces.items[face].area, vec_cross(vec_sub(b, a), vec_sub(c, a)));
    hull->face_of[number] = face;
    for (int i = 0; i < 3; i++) {
        hull->quickhull.points[facet->corners[i]].mark = face;
        if (!ARRAY_PUSH(hull->frontier, facet->neighbours[i]))
            return false;
    }
    return true;
}

static bool grow_face(Hull *hull, uint32_t seed)
{
    const Facet *facets = hull->quickhull.facets.items;
    Vec normal = vec_unit(facet_normal(&facets[seed]));
    Plane plane = {normal, vec_dot(normal, hull->quickhull.points[facets[seed].corners[0]].grid)};
    uint32_t face = (uint32_t)hull->faces.count;
    hull->frontier.count = 0;
    if (!ARRAY_PUSH(hull->faces, (Face){.plane = plane}) || !join(hull, face, seed))
        return false;
    for (size_t i = 0; i < hull->frontier.count; i++) {
        uint32_t next = hull->frontier.items[i];
        if (hull->face_of[next] == QUICKHULL_NONE && can_join(hull, face, &facets[next]) &&
            !join(hull, face, next))
            return false;
    }
    return true;
}

static bool find_faces(Hull *hull)
{
    size_t count = hull->quickhull.facets.count;
    hull->face_of = memory_allocate(count, sizeof *hull->face_of);
    if (!hull->face_of || !ARRAY_RESERVE(hull->seeds, count))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        const Facet *facet = &hull->quickhull.facets.items[i];
        hull->face_of[i] = QUICKHULL_NONE;
        if (!facet->removed)
            hull->seeds.items[hull->seeds.count++] = (Seed){vec_length(facet_normal(facet)), i};
    }
    qsort(hull->seeds.items, hull->seeds.count, sizeof(Seed), larger_first);
    clear_marks(hull);
    for (size_t i = 0; i < hull->seeds.count; i++) {
        uint32_t seed = hull->seeds.items[i].facet;
        if (hull->face_of[seed] == QUICKHULL_NONE && !grow_face(hull, seed))
            return false;
    }
    return true;
}

/* Notes that the next edge ends at the point, which is marked with its corner's number. */
static uint16_t attach(Hull *hull, uint32_t point)
{
    uint32_t *mark = &hull->quickhull.points[point].mark;
    if (*mark == QUICKHULL_NONE) {
        *mark = (uint32_t)hull->corners.count++;
        hull->corners.items[*mark] = (Corner){.point = point};
    }
    Corner *corner = &hull->corners.items[*mark];
    if (corner->degree < 2)
        corner->edges[corner->degree] = (uint32_t)hull->edges.count;
    corner->degree++;
    return (uint16_t)*mark;
}

/* A closed surface of F triangles has F / 2 + 2 corners and 3 F / 2 sides. */
static bool find_edges(Hull *hull)
{
    size_t count = hull->seeds.count;
    if (!ARRAY_RESERVE(hull->corners, count / 2 + 2) || !ARRAY_RESERVE(hull->edges, 3 * count / 2))
        return false;
    clear_marks(hull);
    for (size_t i = 0; i < 3 * count; i++) {
        uint32_t number = hull->seeds.items[i / 3].facet;
        const Facet *facet = &hull->quickhull.facets.items[number];
        uint32_t left = hull->face_of[number], right = hull->face_of[facet->neighbours[i % 3]];
        hull->faces.items[left].sides += left != right;
        if (left < right) {
            uint16_t from = attach(hull, facet->corners[i % 3]),
                     to = attach(hull, facet->corners[(i + 1) % 3]);
            hull->edges.items[hull->edges.count++] = (Edge){from, to, (uint16_t)left, (uint16_t)right};
        }
    }
    return true;
}

static bool lies_between(const Hull *hull, uint32_t middle, uint32_t start, uint32_t end)
{
    const QuickhullPoint *points = hull->quickhull.points;
    const Corner *corners = hull->corners.items;
    Vec origin = points[corners[start].point].grid;
    Vec along = vec_sub(points[corners[end].point].grid, origin);
    Vec out = vec_sub(points[corners[middle].point].grid, origin);
    double share = clamp(vec_dot(out, along) / vec_dot(along, along), 0, 1);
    return vec_length(vec_along(out, along, -share)) <= STRAIGHT_TOLERANCES * hull->tolerance;
}

/* Makes one of the two edges at a corner that has no others, if they are in line. */
static void straighten(Hull *hull, uint16_t middle)
{
    Corner *corner = &hull->corners.items[middle];
    Edge *kept = &hull->edges.items[corner->edges[0]], *dropped = &hull->edges.items[corner->edges[1]];
    Face *left = &hull->faces.items[kept->left], *right = &hull->faces.items[kept->right];
    uint16_t start = kept->from == middle ? kept->to : kept->from;
    uint16_t end = dropped->from == middle ? dropped->to : dropped->from;
    if (left->sides <= 3 || right->sides <= 3 || !lies_between(hull, middle, start, end))
        return;
    *(kept->from == middle ? &kept->from : &kept->to) = end;
    dropped->from = dropped->to;
    for (int i = 0; i < 2; i++)
        if (hull->corners.items[end].edges[i] == corner->edges[1])
            hull->corners.items[end].edges[i] = corner->edges[0];
    left->sides--;
    right->sides--;
    corner->degree = 0;
}

/* Gives the number of corners that are left. */
static size_t straighten_edges(Hull *hull)
{
    uint16_t left = 0;
    for (size_t i = 0; i < hull->corners.count; i++) {
        if (hull->corners.items[i].degree == 2)
            straighten(hull, (uint16_t)i);
        if (hull->corners.items[i].degree > 0)
            hull->corners.items[i].number = left++;
    }
    return left;
}

static Plane supporting_plane(const Polytope *solid, Vec normal)
{
    Plane plane = {vec_add(normal, vec_all(0)), -INFINITY};
    for (uint32_t i = 0; i < solid->vertex_count; i++)
        plane.offset = greater(plane.offset, vec_dot(normal, solid->vertices[i]));
    return plane;
}

/* The normal from the points as given is the more exact, except on a sliver, where only the grid's is sure to
 * fit the other faces. It is taken if its plane stays near `corner`, a corner of the face. */
static Plane face_plane(const Hull *hull, const Face *face, const Polytope *solid, Vec corner)
{
    Plane rounded = supporting_plane(solid, face->plane.normal);
    if (vec_dot(face->area, rounded.normal) <= 0)
        return rounded;
    Plane given = supporting_plane(solid, vec_unit(face->area));
    return plane_distance(given, corner) >= -hull->tolerance * hull->quickhull.step ? given : rounded;
}

static void copy_edges(const Hull *hull, Edge *edges)
{
    for (size_t i = 0; i < hull->edges.count; i++) {
        Edge edge = hull->edges.items[i];
        if (edge.from != edge.to)
            *edges++ = (Edge){hull->corners.items[edge.from].number, hull->corners.items[edge.to].number,
                              edge.left, edge.right};
    }
}

static void fit_faces(const Hull *hull, const Polytope *solid, Plane *faces)
{
    for (uint32_t i = 0; i < 2 * solid->edge_count; i++) {
        Edge edge = solid->edges[i / 2];
        uint16_t face = i % 2 ? edge.right : edge.left;
        if (vec_equal(faces[face].normal, vec_all(0)))
            faces[face] = face_plane(hull, &hull->faces.items[face], solid, solid->vertices[edge.from]);
    }
}

static Polytope *make_polytope(const Hull *hull, size_t vertex_count)
{
    size_t face_count = hull->faces.count,
           edge_count = hull->edges.count - (hull->corners.count - vertex_count);
    Polytope *solid =
        memory_zeroed(1, sizeof *solid + vertex_count * sizeof(Vec) + face_count * sizeof(Plane) +
                             edge_count * sizeof(Edge) + hull_tree_bytes(vertex_count, edge_count));
    if (!solid)
        return NULL;
    Vec *vertices = (Vec *)(solid + 1);
    Plane *faces = (Plane *)(vertices + vertex_count);
    Edge *edges = (Edge *)(faces + face_count);
    *solid = (Polytope){(uint32_t)vertex_count,
                        (uint32_t)face_count,
                        (uint32_t)edge_count,
                        vertices,
                        faces,
                        edges,
                        NULL,
                        NULL};
    for (size_t i = 0; i < hull->corners.count; i++)
        if (hull->corners.items[i].degree > 0)
            vertices[hull->corners.items[i].number] = hull->points[hull->corners.items[i].point];
    copy_edges(hull, edges);
    fit_faces(hull, solid, faces);
    if (hull_tree_build(solid, edges + edge_count))
        return solid;
    memory_free(solid);
    return NULL;
}

static HullStatus merge(Hull *hull, Polytope **result)
{
    hull->tolerance =
        lesser(hull->quickhull.size * QUICKHULL_FLAT_SHARE, hull->quickhull.thickness * THICKNESS_SHARE);
    if (!find_faces(hull) || !find_edges(hull))
        return HULL_NO_MEMORY;
    size_t vertex_count = straighten_edges(hull);
    if (vertex_count > HULL_CORNER_LIMIT)
        return HULL_TOO_MANY_CORNERS;
    *result = make_polytope(hull, vertex_count);
    return *result ? HULL_MADE : HULL_NO_MEMORY;
}

HullStatus hull_from_points(const Vec *points, size_t count, Polytope **result)
{
    Hull hull = {.points = points};
    *result = NULL;
    HullStatus status = quickhull_run(&hull.quickhull, points, count);
    if (status == HULL_MADE)
        status = merge(&hull, result);
    quickhull_free(&hull.quickhull);
    memory_free(hull.face_of);
    ARRAY_FREE(hull.seeds);
    ARRAY_FREE(hull.frontier);
    ARRAY_FREE(hull.faces);
    ARRAY_FREE(hull.corners);
    ARRAY_FREE(hull.edges);
    return status;
}
