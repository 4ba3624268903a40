// DetourCrowd on the mesh of recast.cpp, with the options that Recast's demo starts with.
#include "recast.cpp"

#include <DetourCrowd.h>

struct Crowd {
    dtCrowd crowd;
    std::vector<float> places;
    std::vector<dtPolyRef> polygons;
    unsigned random;
};

extern "C" {
// Places are three numbers each. The walkers start at random ones, and go from one to another.
Crowd *crowd_new(Mesh *mesh, const double *places, size_t count, int walkers);
void crowd_free(Crowd *crowd);

// Gives the count of arrivals.
int crowd_run(Crowd *crowd, int ticks, double tick_length);
}

static const float SPEED = 320, ACCELERATION = 3200;

static size_t draw_place(Crowd *crowd)
{
    crowd->random = crowd->random * 1664525U + 1013904223U;
    return (crowd->random >> 8) % crowd->polygons.size();
}

static void send_on(Crowd *crowd, int walker)
{
    size_t place = draw_place(crowd);
    crowd->crowd.requestMoveTarget(walker, crowd->polygons[place], &crowd->places[3 * place]);
}

static void snap_places(Crowd *crowd, Mesh *mesh, const double *places, size_t count)
{
    static const float REACH[3] = {32, 32, 32};
    dtQueryFilter filter;
    for (size_t i = 0; i < count; i++) {
        float point[3], snapped[3];
        dtPolyRef polygon = 0;
        turn(places + 3 * i, point);
        point[1] -= FOOT;
        mesh->query.findNearestPoly(point, REACH, &filter, &polygon, snapped);
        if (polygon) {
            crowd->polygons.push_back(polygon);
            crowd->places.insert(crowd->places.end(), snapped, snapped + 3);
        }
    }
}

Crowd *crowd_new(Mesh *mesh, const double *places, size_t count, int walkers)
{
    Crowd *crowd = new Crowd();
    crowd->crowd.init(walkers, RADIUS, &mesh->mesh);
    snap_places(crowd, mesh, places, count);
    dtObstacleAvoidanceParams avoidance = *crowd->crowd.getObstacleAvoidanceParams(0);
    avoidance.velBias = 0.5F;
    avoidance.adaptiveDivs = 7;
    avoidance.adaptiveRings = 3;
    avoidance.adaptiveDepth = 3;
    crowd->crowd.setObstacleAvoidanceParams(0, &avoidance);
    dtCrowdAgentParams params = {};
    params.radius = RADIUS;
    params.height = HEIGHT;
    params.maxAcceleration = ACCELERATION;
    params.maxSpeed = SPEED;
    params.collisionQueryRange = 12 * RADIUS;
    params.pathOptimizationRange = 30 * RADIUS;
    params.updateFlags = DT_CROWD_ANTICIPATE_TURNS | DT_CROWD_OPTIMIZE_VIS | DT_CROWD_OPTIMIZE_TOPO |
                         DT_CROWD_OBSTACLE_AVOIDANCE;
    for (int i = 0; i < walkers; i++)
        send_on(crowd, crowd->crowd.addAgent(&crowd->places[3 * draw_place(crowd)], &params));
    return crowd;
}

void crowd_free(Crowd *crowd)
{
    delete crowd;
}

// A walker whose goal has no path goes as near as it can, which counts as arriving.
static bool has_arrived(const dtCrowdAgent *walker)
{
    return walker->targetState == DT_CROWDAGENT_TARGET_VALID &&
           rcVdist(walker->npos, walker->corridor.getTarget()) < RADIUS;
}

int crowd_run(Crowd *crowd, int ticks, double tick_length)
{
    int arrivals = 0;
    for (int tick = 0; tick < ticks; tick++) {
        crowd->crowd.update(float(tick_length), nullptr);
        for (int i = 0; i < crowd->crowd.getAgentCount(); i++) {
            const dtCrowdAgent *walker = crowd->crowd.getAgent(i);
            arrivals += has_arrived(walker);
            if (has_arrived(walker) || walker->targetState == DT_CROWDAGENT_TARGET_FAILED)
                send_on(crowd, i);
        }
    }
    return arrivals;
}
