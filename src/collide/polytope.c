/* A polytope is carved from a huge cube, one plane at a time. While carving it is only corners and edges;
 * a face exists as long as an edge names it. The cube's faces are planes 0 to 5. */
#include "collide/polytope.h"

#include "base/memory.h"

enum {
    CUBE_FACES = 6,
    FACE_ROOM = POLYTOPE_PLANE_LIMIT + CUBE_FACES,
    VERTEX_ROOM = 3 * FACE_ROOM,
    EDGE_ROOM = 3 * FACE_ROOM,
    NONE = UINT16_MAX
};

/* A corner this near a plane lies on it. Compiled maps hold 32-bit planes, whose rounding would otherwise
 * shave slivers off: a share of the distance from the origin, within bounds in units of length. */
static const double SNAP_SHARE = 4e-7, SNAP_LEAST = 1e-9, SNAP_MOST = 1e-3;

/* Three planes whose normals span less volume than this do not fix a corner well. */
static const double WELL_SPREAD = 1e-4;

/* The cube is this many times as far out as the farthest plane; a solid that reaches it is open. */
static const double CUBE_REACH = 4096;

static const Vec cube_vertices[] = {{-1, -1, -1}, {1, -1, -1}, {-1, 1, -1}, {1, 1, -1},
                                    {-1, -1, 1},  {1, -1, 1},  {-1, 1, 1},  {1, 1, 1}};
static const Plane cube_faces[] = {{{-1, 0, 0}, 1}, {{0, -1, 0}, 1}, {{0, 0, -1}, 1},
                                   {{1, 0, 0}, 1},  {{0, 1, 0}, 1},  {{0, 0, 1}, 1}};
static const Edge cube_edges[] = {{0, 1, 1, 2}, {2, 3, 2, 4}, {4, 5, 5, 1}, {6, 7, 4, 5},
                                  {0, 2, 2, 0}, {1, 3, 3, 2}, {4, 6, 0, 5}, {5, 7, 5, 3},
                                  {0, 4, 0, 1}, {1, 5, 1, 3}, {2, 6, 4, 0}, {3, 7, 3, 4}};
static const uint16_t cube_sources[] = {0, 1, 2, 3, 4, 5};
const Polytope polytope_cube = {8, 6, 12, cube_vertices, cube_faces, cube_edges, cube_sources, NULL};

typedef struct {
    Plane planes[FACE_ROOM];
    Vec vertices[VERTEX_ROOM];
    double heights[VERTEX_ROOM];
    Edge edges[EDGE_ROOM];
    uint16_t renamed[VERTEX_ROOM];
    /* Where each face's boundary runs into the cutting plane, and where it comes back. */
    uint16_t departs[FACE_ROOM], returns[FACE_ROOM];
    size_t vertex_count, edge_count;
    double snap;
} Carving;

static void carving_begin(Carving *c, const Plane *planes, size_t count)
{
    double farthest = 0;
    for (size_t i = 0; i < count; i++) {
        c->planes[CUBE_FACES + i] = planes[i];
        farthest = greater(farthest, fabs(planes[i].offset));
    }
    double size = (farthest + 1) * CUBE_REACH;
    c->snap = clamp(farthest * SNAP_SHARE, SNAP_LEAST, SNAP_MOST);
    c->vertex_count = COUNT_OF(cube_vertices);
    c->edge_count = COUNT_OF(cube_edges);
    memcpy(c->edges, cube_edges, sizeof cube_edges);
    for (size_t i = 0; i < c->vertex_count; i++)
        c->vertices[i] = vec_scale(cube_vertices[i], size);
    for (size_t i = 0; i < CUBE_FACES; i++)
        c->planes[i] = (Plane){cube_faces[i].normal, size};
}

/* Solved from the three planes where possible: interpolating would carry in the huge cube's rounding. */
static Vec crossing(const Carving *c, Edge edge, Plane cut)
{
    Plane a = c->planes[edge.left], b = c->planes[edge.right];
    Vec along = vec_cross(a.normal, b.normal);
    double spread = vec_dot(along, cut.normal);
    if (fabs(spread) > WELL_SPREAD) {
        Vec sum = vec_along(vec_scale(along, cut.offset), vec_cross(b.normal, cut.normal), a.offset);
        sum = vec_along(sum, vec_cross(cut.normal, a.normal), b.offset);
        return vec(sum.x / spread + 0, sum.y / spread + 0, sum.z / spread + 0);
    }
    double share = c->heights[edge.from] / (c->heights[edge.from] - c->heights[edge.to]);
    return vec_along(c->vertices[edge.from], vec_sub(c->vertices[edge.to], c->vertices[edge.from]), share);
}

/* Keeps what is below the plane of each edge, and notes the loose ends. */
static void trim_edges(Carving *c, Plane cut)
{
    size_t kept = 0;
    for (size_t i = 0; i < c->edge_count; i++) {
        Edge edge = c->edges[i];
        if (c->heights[edge.from] >= -c->snap)
            edge = (Edge){edge.to, edge.from, edge.right, edge.left};
        if (c->heights[edge.from] >= -c->snap)
            continue;
        if (c->heights[edge.to] >= -c->snap) {
            if (c->heights[edge.to] > c->snap && c->vertex_count < VERTEX_ROOM) {
                c->vertices[c->vertex_count] = crossing(c, edge, cut);
                c->heights[c->vertex_count] = 0;
                edge.to = (uint16_t)c->vertex_count++;
            }
            c->departs[edge.left] = c->returns[edge.right] = edge.to;
        }
        c->edges[kept++] = edge;
    }
    c->edge_count = kept;
}

static void drop_unused_vertices(Carving *c)
{
    memset(c->renamed, 0xff, c->vertex_count * sizeof *c->renamed);
    for (size_t i = 0; i < c->edge_count; i++)
        c->renamed[c->edges[i].from] = c->renamed[c->edges[i].to] = 0;
    uint16_t kept = 0;
    for (size_t i = 0; i < c->vertex_count; i++) {
        if (c->renamed[i] == NONE)
            continue;
        c->vertices[kept] = c->vertices[i];
        c->renamed[i] = kept++;
    }
    c->vertex_count = kept;
    for (size_t i = 0; i < c->edge_count; i++) {
        c->edges[i].from = c->renamed[c->edges[i].from];
        c->edges[i].to = c->renamed[c->edges[i].to];
    }
}

/* False if nothing is left. */
static bool carve(Carving *c, size_t face)
{
    double lowest = INFINITY, highest = -INFINITY;
    for (size_t i = 0; i < c->vertex_count; i++) {
        c->heights[i] = plane_distance(c->planes[face], c->vertices[i]);
        lowest = lesser(lowest, c->heights[i]);
        highest = greater(highest, c->heights[i]);
    }
    if (lowest >= -c->snap || highest <= c->snap)
        return lowest < -c->snap;
    memset(c->departs, 0xff, face * sizeof *c->departs);
    memset(c->returns, 0xff, face * sizeof *c->returns);
    trim_edges(c, c->planes[face]);
    for (size_t i = 0; i < face && c->edge_count < EDGE_ROOM; i++)
        if (c->departs[i] != NONE && c->returns[i] != NONE && c->departs[i] != c->returns[i])
            c->edges[c->edge_count++] = (Edge){c->departs[i], c->returns[i], (uint16_t)i, (uint16_t)face};
    drop_unused_vertices(c);
    return true;
}

static PolytopeStatus carving_finish(Carving *c, size_t plane_count, Polytope **result)
{
    uint16_t *number = c->renamed, face_count = 0;
    memset(number, 0xff, plane_count * sizeof *number);
    for (size_t i = 0; i < c->edge_count; i++)
        number[c->edges[i].left] = number[c->edges[i].right] = 0;
    for (size_t i = 0; i < plane_count; i++) {
        if (number[i] != NONE && i < CUBE_FACES)
            return POLYTOPE_OPEN;
        if (number[i] != NONE)
            number[i] = face_count++;
    }
    if (face_count < 4)
        return POLYTOPE_EMPTY;

    Polytope *polytope =
        memory_allocate(1, sizeof *polytope + c->vertex_count * sizeof(Vec) + c->edge_count * sizeof(Edge) +
                               face_count * (sizeof(Plane) + sizeof(uint16_t)));
    if (!polytope)
        return POLYTOPE_NO_MEMORY;
    Vec *vertices = (Vec *)(polytope + 1);
    Plane *faces = (Plane *)(vertices + c->vertex_count);
    Edge *edges = (Edge *)(faces + face_count);
    uint16_t *sources = (uint16_t *)(edges + c->edge_count);
    memcpy(vertices, c->vertices, c->vertex_count * sizeof *vertices);
    for (size_t i = CUBE_FACES; i < plane_count; i++) {
        if (number[i] != NONE) {
            faces[number[i]] = c->planes[i];
            sources[number[i]] = (uint16_t)(i - CUBE_FACES);
        }
    }
    for (size_t i = 0; i < c->edge_count; i++)
        edges[i] =
            (Edge){c->edges[i].from, c->edges[i].to, number[c->edges[i].left], number[c->edges[i].right]};
    *polytope = (Polytope){(uint32_t)c->vertex_count,
                           face_count,
                           (uint32_t)c->edge_count,
                           vertices,
                           faces,
                           edges,
                           sources,
                           NULL};
    *result = polytope;
    return POLYTOPE_MADE;
}

PolytopeStatus polytope_from_planes(const Plane *planes, size_t count, Polytope **result)
{
    assert(count <= POLYTOPE_PLANE_LIMIT);
    Carving carving;
    *result = NULL;
    carving_begin(&carving, planes, count);
    for (size_t i = 0; i < count; i++)
        if (!carve(&carving, CUBE_FACES + i))
            return POLYTOPE_EMPTY;
    return carving_finish(&carving, CUBE_FACES + count, result);
}

Bounds polytope_bounds(const Polytope *polytope)
{
    Bounds bounds = BOUNDS_EMPTY;
    for (uint32_t i = 0; i < polytope->vertex_count; i++)
        bounds = bounds_add(bounds, polytope->vertices[i]);
    return bounds;
}
