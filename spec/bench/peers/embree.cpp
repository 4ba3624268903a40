// Embree's single rays, on its best tree.
#include "contest.h"

#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

void *peer_scene(const double *triangles, size_t count, size_t, int)
{
    RTCDevice device = rtcNewDevice("threads=1");
    RTCScene scene = rtcNewScene(device);
    rtcSetSceneBuildQuality(scene, RTC_BUILD_QUALITY_HIGH);
    RTCGeometry mesh = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    auto *vertices = static_cast<float *>(
        rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, 12, 3 * count));
    auto *indices = static_cast<unsigned *>(
        rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, 12, count));
    for (size_t i = 0; i < 9 * count; i++) {
        vertices[i] = float(triangles[i]);
        indices[i / 3] = unsigned(i / 3);
    }
    rtcCommitGeometry(mesh);
    rtcAttachGeometry(scene, mesh);
    rtcReleaseGeometry(mesh);
    rtcCommitScene(scene);
    rtcReleaseDevice(device);
    return scene;
}

void peer_free(void *scene)
{
    rtcReleaseScene(RTCScene(scene));
}

void peer_trace(void *scene, int, const double *, const double *lines, size_t count, double *fractions)
{
    for (size_t i = 0; i < count; i++) {
        const double *line = lines + 6 * i;
        RTCRayHit query;
        query.ray = RTCRay{float(line[0]),
                           float(line[1]),
                           float(line[2]),
                           0,
                           float(line[3] - line[0]),
                           float(line[4] - line[1]),
                           float(line[5] - line[2]),
                           0,
                           1,
                           ~0U,
                           0,
                           0};
        query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
#if RTC_VERSION_MAJOR >= 4
        rtcIntersect1(RTCScene(scene), &query);
#else
        RTCIntersectContext context;
        rtcInitIntersectContext(&context);
        rtcIntersect1(RTCScene(scene), &context, &query);
#endif
        fractions[i] = query.ray.tfar;
    }
}
