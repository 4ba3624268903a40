#include "broadphase/packet.h"

/* Finer steps than this would overflow a float when a far coordinate is counted in them. */
static const float FINEST_SCALE = 0x1p40F;

uint32_t quad_join(const Vec first[3], const Vec second[3])
{
    unsigned first_tips = 7, second_tips = 7;
#pragma GCC unroll 9
    for (unsigned i = 0; i < 9; i++) {
        if (vec_equal(first[i / 3], second[i % 3])) {
            first_tips &= ~(1U << i / 3);
            second_tips &= ~(1U << i % 3);
        }
    }
    if (!first_tips || first_tips & (first_tips - 1) || !second_tips || second_tips & (second_tips - 1))
        return 0;
    return QUAD_SECOND | first_tips / 2 << QUAD_FIRST_TIP | second_tips / 2 << QUAD_SECOND_TIP;
}

void packet_begin(Packet *packet, FloatBox box)
{
    double size = 0;
    for (int axis = 0; axis < 3; axis++)
        size = greater(size, (double)box.high[axis] - box.low[axis]);
    *packet = (Packet){.origin = {box.low[0], box.low[1], box.low[2]},
                       .scale = (float)lesser(PACKET_LAST_STEP / size, FINEST_SCALE)};
}

INLINE void set_corner(Packet *packet, size_t lane, int corner, Vec point)
{
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++)
        packet->steps[axis][corner][lane] =
            (uint8_t)((vec_at(point, axis) - packet->origin[axis]) * packet->scale + 0.5);
}

void packet_set(Packet *packet, size_t lane, uint32_t quad, const Vec first[3], const Vec second[3])
{
    uint32_t tip = quad >> QUAD_FIRST_TIP & 3;
    packet->quads[lane] = quad;
    set_corner(packet, lane, 0, first[(tip + 1) % 3]);
    set_corner(packet, lane, 1, first[(tip + 2) % 3]);
    set_corner(packet, lane, 2, first[tip]);
    set_corner(packet, lane, 3, quad & QUAD_SECOND ? second[quad >> QUAD_SECOND_TIP & 3] : first[tip]);
}
