// Bullet's rays, convex sweeps and its box-box test. A scene has two set-ups, of which the benchmark takes
// the faster: 0 is one triangle mesh; 1 makes each brush a convex object in the broad phase.
#include "contest.h"

#include <BulletCollision/CollisionDispatch/btBoxBoxDetector.h>
#include <BulletCollision/CollisionShapes/btHeightfieldTerrainShape.h>
#include <btBulletCollisionCommon.h>

#include <algorithm>
#include <array>
#include <deque>
#include <map>
#include <memory>
#include <vector>

namespace
{
btVector3 point(const double *numbers)
{
    return btVector3(btScalar(numbers[0]), btScalar(numbers[1]), btScalar(numbers[2]));
}

struct Scene {
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broad_phase;
    btTriangleMesh triangles;
    std::vector<float> heights;
    std::vector<std::unique_ptr<btCollisionShape>> shapes;
    std::deque<btCollisionObject> objects;
    btCollisionWorld world{&dispatcher, &broad_phase, &configuration};

    void add(btCollisionShape *shape, const btVector3 &origin = btVector3(0, 0, 0))
    {
        shapes.emplace_back(shape);
        objects.emplace_back();
        objects.back().setCollisionShape(shape);
        objects.back().setWorldTransform(btTransform(btMatrix3x3::getIdentity(), origin));
        world.addCollisionObject(&objects.back(), btBroadphaseProxy::StaticFilter,
                                 btBroadphaseProxy::DefaultFilter);
    }
};

// A brush ends where each of its edges has been walked both ways.
void add_brushes(Scene &scene, const double *triangles, size_t count)
{
    typedef std::array<double, 3> Corner;
    std::map<std::pair<Corner, Corner>, int> open_edges;
    std::map<Corner, btVector3> corners;
    for (size_t i = 0; i < 3 * count; i++) {
        const double *from = triangles + 3 * i, *to = i % 3 == 2 ? from - 6 : from + 3;
        Corner a{from[0], from[1], from[2]}, b{to[0], to[1], to[2]};
        corners[a] = point(from);
        if (a != b && (open_edges[std::minmax(a, b)] += a < b ? 1 : -1) == 0)
            open_edges.erase(std::minmax(a, b));
        if (i % 3 != 2 || !open_edges.empty())
            continue;
        auto *hull = new btConvexHullShape;
        hull->setMargin(0);
        for (const auto &corner : corners)
            hull->addPoint(corner.second, false);
        hull->recalcLocalAabb();
        scene.add(hull);
        corners.clear();
    }
}

struct Verdict : btDiscreteCollisionDetectorInterface::Result {
    bool touched = false;
    void setShapeIdentifiersA(int, int) override {}
    void setShapeIdentifiersB(int, int) override {}
    void addContactPoint(const btVector3 &, const btVector3 &, btScalar) override { touched = true; }
};

btTransform pose(const double *box)
{
    return btTransform(btQuaternion(btScalar(box[6]), btScalar(box[7]), btScalar(box[8]), btScalar(box[9])),
                       point(box));
}
} // namespace

void *peer_scene(const double *triangles, size_t count, size_t solid_count, int setup)
{
    auto *scene = new Scene;
    size_t first = setup == 1 ? solid_count : 0;
    add_brushes(*scene, triangles, first);
    for (size_t i = first; i < count; i++)
        scene->triangles.addTriangle(point(triangles + 9 * i), point(triangles + 9 * i + 3),
                                     point(triangles + 9 * i + 6));
    if (first < count)
        scene->add(new btBvhTriangleMeshShape(&scene->triangles, true));
    scene->broad_phase.optimize();
    return scene;
}

// Bullet centres a height field on its bounds. Its diagonals are flipped to match, and its rays get their
// grid.
void *peer_heightfield(const double *heights, int side, double spacing)
{
    auto *scene = new Scene;
    scene->heights.assign(heights, heights + size_t(side) * size_t(side));
    auto range = std::minmax_element(scene->heights.begin(), scene->heights.end());
    auto *field = new btHeightfieldTerrainShape(side, side, scene->heights.data(), 1, *range.first,
                                                *range.second, 2, PHY_FLOAT, true);
    field->setLocalScaling(btVector3(btScalar(spacing), btScalar(spacing), 1));
    field->buildAccelerator();
    btScalar middle = btScalar((side - 1) * spacing / 2);
    scene->add(field, btVector3(middle, middle, (*range.first + *range.second) / 2));
    return scene;
}

void peer_free(void *scene)
{
    delete static_cast<Scene *>(scene);
}

void peer_trace(void *scene, int kind, const double *half, const double *lines, size_t count,
                double *fractions)
{
    btBoxShape box(point(half));
    btSphereShape sphere(point(half).x());
    btCapsuleShapeZ capsule(btScalar(half[0]), btScalar(2 * (half[2] - half[0])));
    const btConvexShape *shapes[] = {nullptr, &box, &sphere, &capsule};
    for (size_t i = 0; i < count; i++) {
        btVector3 from = point(lines + 6 * i), to = point(lines + 6 * i + 3);
        if (!shapes[kind]) {
            btCollisionWorld::ClosestRayResultCallback nearest(from, to);
            static_cast<Scene *>(scene)->world.rayTest(from, to, nearest);
            fractions[i] = nearest.m_closestHitFraction;
            continue;
        }
        btCollisionWorld::ClosestConvexResultCallback nearest(from, to);
        static_cast<Scene *>(scene)->world.convexSweepTest(
            shapes[kind], btTransform(btMatrix3x3::getIdentity(), from),
            btTransform(btMatrix3x3::getIdentity(), to), nearest);
        fractions[i] = nearest.m_closestHitFraction;
    }
}

// The shapes and transforms are made once, so that many laps time the test alone.
size_t peer_intersect(const double *boxes, const double *others, size_t count, int laps)
{
    std::deque<btBoxShape> shapes;
    std::vector<btDiscreteCollisionDetectorInterface::ClosestPointInput> inputs(count);
    for (size_t i = 0; i < count; i++) {
        shapes.emplace_back(point(boxes + 10 * i + 3));
        shapes.emplace_back(point(others + 10 * i + 3));
        inputs[i].m_transformA = pose(boxes + 10 * i);
        inputs[i].m_transformB = pose(others + 10 * i);
    }
    size_t touching = 0;
    for (size_t step = 0; step < count * size_t(laps); step++) {
        size_t i = step % count;
        Verdict verdict;
        btBoxBoxDetector(&shapes[2 * i], &shapes[2 * i + 1]).getClosestPoints(inputs[i], verdict, nullptr);
        touching += verdict.touched;
    }
    return touching / size_t(laps);
}
