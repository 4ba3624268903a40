// Recast's mesh of a level in one tile, for Quake's player, and Detour's paths in it. Triangles and points
// come with z up.
#include <DetourNavMesh.h>
#include <DetourNavMeshBuilder.h>
#include <DetourNavMeshQuery.h>
#include <Recast.h>

#include <cmath>
#include <cstddef>
#include <vector>

struct Mesh {
    dtNavMesh mesh;
    dtNavMeshQuery query;
    size_t bytes;
};

extern "C" {
// NULL if it cannot be built.
Mesh *recast_build(const double *triangles, size_t count);
void recast_free(Mesh *mesh);
size_t recast_bytes(const Mesh *mesh);

// Lines are six numbers each. Gives how many have a whole path, and marks those in `found`.
size_t recast_paths(Mesh *mesh, const double *lines, size_t count, bool *found);
}

// Cells are half the walker's radius wide and half that high, as Recast's manual advises.
static const float RADIUS = 15, HEIGHT = 56, STEP = 18, SLOPE = 45.57F, CELL = RADIUS / 2, LAYER = CELL / 2;
static const float FOOT = 24;
enum { MOST_POLYGONS = 2048, SEARCH_NODES = 8192, CORNERS = 6 };

static void turn(const double *point, float *into)
{
    into[0] = float(point[0]);
    into[1] = float(point[2]);
    into[2] = float(-point[1]);
}

static bool find_ground(rcContext *context, const double *triangles, int count, rcCompactHeightfield &ground)
{
    std::vector<float> vertices(9 * size_t(count));
    std::vector<int> indices(3 * size_t(count));
    std::vector<unsigned char> areas(count);
    for (int i = 0; i < 3 * count; i++) {
        turn(triangles + 3 * i, &vertices[3 * size_t(i)]);
        indices[i] = i;
    }
    float low[3], high[3];
    int width, depth, height = int(std::ceil(HEIGHT / LAYER)), climb = int(std::ceil(STEP / LAYER));
    rcCalcBounds(vertices.data(), 3 * count, low, high);
    rcCalcGridSize(low, high, CELL, &width, &depth);
    rcHeightfield solid;
    rcMarkWalkableTriangles(context, SLOPE, vertices.data(), 3 * count, indices.data(), count, areas.data());
    if (!rcCreateHeightfield(context, solid, width, depth, low, high, CELL, LAYER) ||
        !rcRasterizeTriangles(context, vertices.data(), 3 * count, indices.data(), areas.data(), count, solid,
                              climb))
        return false;
    rcFilterLowHangingWalkableObstacles(context, climb, solid);
    rcFilterLedgeSpans(context, height, climb, solid);
    rcFilterWalkableLowHeightSpans(context, height, solid);
    return rcBuildCompactHeightfield(context, height, climb, solid, ground) &&
           rcErodeWalkableArea(context, int(RADIUS / CELL), ground);
}

static Mesh *to_detour(rcPolyMesh &polygons, const rcPolyMeshDetail &detail)
{
    for (int i = 0; i < polygons.npolys; i++)
        polygons.flags[i] = 1;
    dtNavMeshCreateParams params = {};
    params.verts = polygons.verts;
    params.vertCount = polygons.nverts;
    params.polys = polygons.polys;
    params.polyAreas = polygons.areas;
    params.polyFlags = polygons.flags;
    params.polyCount = polygons.npolys;
    params.nvp = polygons.nvp;
    params.detailMeshes = detail.meshes;
    params.detailVerts = detail.verts;
    params.detailVertsCount = detail.nverts;
    params.detailTris = detail.tris;
    params.detailTriCount = detail.ntris;
    params.walkableHeight = HEIGHT;
    params.walkableRadius = RADIUS;
    params.walkableClimb = STEP;
    params.cs = CELL;
    params.ch = LAYER;
    params.buildBvTree = true;
    rcVcopy(params.bmin, polygons.bmin);
    rcVcopy(params.bmax, polygons.bmax);
    unsigned char *data;
    int size;
    if (!dtCreateNavMeshData(&params, &data, &size))
        return nullptr;
    Mesh *mesh = new Mesh;
    mesh->bytes = size_t(size);
    mesh->mesh.init(data, size, DT_TILE_FREE_DATA);
    mesh->query.init(&mesh->mesh, SEARCH_NODES);
    return mesh;
}

// The other settings are the defaults of Recast's demo.
Mesh *recast_build(const double *triangles, size_t count)
{
    rcContext context(false);
    rcCompactHeightfield *ground = rcAllocCompactHeightfield();
    rcContourSet *contours = rcAllocContourSet();
    rcPolyMesh *polygons = rcAllocPolyMesh();
    rcPolyMeshDetail *detail = rcAllocPolyMeshDetail();
    bool built = find_ground(&context, triangles, int(count), *ground) &&
                 rcBuildDistanceField(&context, *ground) &&
                 rcBuildRegions(&context, *ground, 0, 8 * 8, 20 * 20) &&
                 rcBuildContours(&context, *ground, 1.3F, 40, *contours) &&
                 rcBuildPolyMesh(&context, *contours, CORNERS, *polygons) &&
                 rcBuildPolyMeshDetail(&context, *polygons, *ground, 6 * CELL, LAYER, *detail);
    Mesh *mesh = built ? to_detour(*polygons, *detail) : nullptr;
    rcFreeCompactHeightfield(ground);
    rcFreeContourSet(contours);
    rcFreePolyMesh(polygons);
    rcFreePolyMeshDetail(detail);
    return mesh;
}

void recast_free(Mesh *mesh)
{
    delete mesh;
}

size_t recast_bytes(const Mesh *mesh)
{
    return mesh->bytes;
}

// As for carom, a path is the snapping of both ends, the search and the waypoints.
static bool find_path(Mesh *mesh, const double *line)
{
    static const float REACH[3] = {32, 32, 32};
    static dtPolyRef corridor[MOST_POLYGONS];
    static float waypoints[3 * MOST_POLYGONS];
    dtQueryFilter filter;
    dtPolyRef ends[2] = {0, 0};
    float places[2][3];
    for (int i = 0; i < 2; i++) {
        float point[3];
        turn(line + 3 * i, point);
        point[1] -= FOOT;
        mesh->query.findNearestPoly(point, REACH, &filter, &ends[i], places[i]);
    }
    int length = 0, count = 0;
    if (ends[0] && ends[1])
        mesh->query.findPath(ends[0], ends[1], places[0], places[1], &filter, corridor, &length,
                             MOST_POLYGONS);
    if (length == 0 || corridor[length - 1] != ends[1])
        return false;
    mesh->query.findStraightPath(places[0], places[1], corridor, length, waypoints, nullptr, nullptr, &count,
                                 MOST_POLYGONS);
    return count > 0;
}

size_t recast_paths(Mesh *mesh, const double *lines, size_t count, bool *found)
{
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += found[i] = find_path(mesh, lines + 6 * i);
    return total;
}
