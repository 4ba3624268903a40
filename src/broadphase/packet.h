/* A packet is a leaf of a model's BVH: a rough copy of up to sixteen triangles that lie near each other. It
 * only culls. Its corners are rounded to whole steps, a byte a coordinate, so that all its triangles are
 * tested at once in floats (packet_cull.h), and only those that come close are fetched in doubles.
 *
 * Each lane holds a quad: one triangle, or two in a row that share an edge. Corners 0, 1 and 2 are the first
 * triangle, and 0, 1 and 3 the second. */
#ifndef CAROM_BROADPHASE_PACKET_H
#define CAROM_BROADPHASE_PACKET_H

#include "broadphase/bvh.h"

enum { PACKET_LAST_STEP = 255 };

/* The parts of a quad's word. An unused lane's is zero. */
#define QUAD_PIECE 0x03FFFFFFU /* the number of its first triangle */
#define QUAD_FIRST BVH_GROUPED
#define QUAD_SECOND 0x80000000U

/* Two bits at each of these places say which corner of that triangle is not on the shared edge. */
enum { QUAD_FIRST_TIP = 26, QUAD_SECOND_TIP = 28 };

typedef struct {
    float origin[3], scale;         /* a coordinate's step is `(coordinate - origin) * scale`, rounded */
    uint8_t steps[3][4][BVH_WIDTH]; /* axis, corner, lane */
    uint32_t quads[BVH_WIDTH];
} Packet;

/* If two triangles share an edge, the bits that the second adds to the word of the first; otherwise zero. */
uint32_t quad_join(const Vec first[3], const Vec second[3]);

/* Starts an empty packet for quads that lie in the box. */
void packet_begin(Packet *packet, FloatBox box);

/* `second` is read only if the quad has one. */
void packet_set(Packet *packet, size_t lane, uint32_t quad, const Vec first[3], const Vec second[3]);

#endif
