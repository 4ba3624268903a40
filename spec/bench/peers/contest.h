// What the contenders of spec/bench/peers.lua share. Each is a shared library that LuaJIT calls.
#include <cmath>
#include <cstddef>

extern "C" {
// Triangles are nine numbers each, lines six, and boxes ten: middle, half extents and rotation.
// The first `solid_count` triangles are the closed surfaces of convex brushes, one after another.
void *peer_scene(const double *triangles, size_t count, size_t solid_count, int setup);

// A square of heights, row by row from the origin, with z up.
void *peer_heightfield(const double *heights, int side, double spacing);
void peer_free(void *scene);

// `shape` is 0 for a ray, or 1, 2, 3 for a box, sphere and z-up capsule that fit in `half`.
// Each fraction is of the first contact, or 1.
void peer_trace(void *scene, int shape, const double *half, const double *lines, size_t count,
                double *fractions);

size_t peer_intersect(const double *boxes, const double *others, size_t count, int laps);
}
