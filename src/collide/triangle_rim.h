/* The distance from a segment to the rim of a triangle, three edges at a time: the closest points of two
 * segments, as in Ericson's Real-Time Collision Detection, 5.1.9. */
#ifndef CAROM_COLLIDE_TRIANGLE_RIM_H
#define CAROM_COLLIDE_TRIANGLE_RIM_H

#include "base/simd.h"

/* A triangle's three edges, and one of no length. */
typedef struct {
    Vec4 start, way;
} Edges;

INLINE Edges edges_of(const Vec corners[3])
{
    Vec a = corners[0], b = corners[1], c = corners[2];
    Vec4 start = {d4(a.x, b.x, c.x, a.x), d4(a.y, b.y, c.y, a.y), d4(a.z, b.z, c.z, a.z)};
    Vec4 end = {d4(b.x, c.x, a.x, a.x), d4(b.y, c.y, a.y, a.y), d4(b.z, c.z, a.z, a.z)};
    return (Edges){start, vec4_sub(end, start)};
}

/* NaN gives 0. */
INLINE D4 clamp_share(D4 share)
{
    return d4_min(d4_max(share, d4_all(0)), d4_all(1));
}

/* What stays the same wherever the segment is moved to. It runs from `-reach` to `reach`. */
typedef struct {
    const Edges *edges;
    Vec reach;
    Vec4 per_way, per_axis; /* the edges and the whole segment, each over its squared length */
    Vec4 per_crossing;      /* gives the place on the segment's line that is nearest each edge's line */
    D4 axis_in_ways, way_in_axes;
} Rim;

INLINE Rim rim_begin(const Edges *edges, Vec reach)
{
    Vec4 way = edges->way, axis = vec4_all(vec_scale(reach, 2));
    D4 ways = vec4_dot(way, way), one = d4_all(1);
    Rim rim = {.edges = edges, .reach = reach};
    rim.per_way = vec4_scale(way, d4_select(d4_gt(ways, d4_all(0)), d4_div(one, ways), ways));
    rim.per_axis = vec4_all(vec_scale(reach, 0.5 / vec_dot(reach, reach)));
    rim.axis_in_ways = vec4_dot(axis, rim.per_way);
    rim.way_in_axes = vec4_dot(way, rim.per_axis);
    Vec4 across = vec4_sub(vec4_scale(way, rim.axis_in_ways), axis);
    rim.per_crossing = vec4_scale(across, d4_div(one, vec4_dot(across, across)));
    return rim;
}

/* Takes out what rounding left along a segment, in the lanes whose nearest point is inside it. */
INLINE Vec4 square_to(Vec4 away, Vec4 way, Vec4 per_way, D4 share)
{
    D4 inside = d4_and(d4_gt(share, d4_all(0)), d4_gt(d4_all(1), share));
    return vec4_sub(away, vec4_scale(way, d4_select(inside, vec4_dot(away, per_way), d4_all(0))));
}

typedef struct {
    double distance;
    Vec normal; /* from the rim toward the segment */
    /* How far the segment is from the whole triangle along that normal. It is `distance` but for rounding,
     * unless the face is nearer than the rim. NaN if the segment is on the rim. */
    double clearance;
    unsigned edge;
    double on_edge,
        on_segment; /* how far along that edge and the segment the nearest points are, from 0 to 1 */
} RimGap;

INLINE RimGap rim_gap(const Rim *rim, Vec middle)
{
    Vec4 way = rim->edges->way, axis = vec4_all(vec_scale(rim->reach, 2));
    Vec4 apart = vec4_sub(vec4_all(vec_sub(middle, rim->reach)), rim->edges->start);
    D4 on_axis = clamp_share(vec4_dot(apart, rim->per_crossing));
    D4 on_way = clamp_share(d4_add(d4_mul(on_axis, rim->axis_in_ways), vec4_dot(apart, rim->per_way)));
    on_axis = clamp_share(d4_sub(d4_mul(on_way, rim->way_in_axes), vec4_dot(apart, rim->per_axis)));
    Vec4 away = vec4_sub(apart, vec4_sub(vec4_scale(way, on_way), vec4_scale(axis, on_axis)));
    away = square_to(square_to(away, way, rim->per_way, on_way), axis, rim->per_axis, on_axis);
    D4 squares = vec4_dot(away, away);
    double least = d4_smallest(squares);
    RimGap gap = {.distance = sqrt(least)};
    gap.edge = (unsigned)__builtin_ctz(d4_bits(d4_ge(d4_all(least), squares)) | 8) % 3;
    gap.on_edge = lane_of(on_way, gap.edge);
    gap.on_segment = lane_of(on_axis, gap.edge);
    double normal[4];
    D4 nearest = d4(lane_of(away.x, gap.edge), lane_of(away.y, gap.edge), lane_of(away.z, gap.edge), 0);
    d4_store(normal, d4_add(d4_div(nearest, d4_all(gap.distance)), d4_all(0)));
    gap.normal = vec(normal[0], normal[1], normal[2]);
    gap.clearance =
        d4_smallest(vec4_dot(apart, vec4_all(gap.normal))) + lesser(0, 2 * vec_dot(rim->reach, gap.normal));
    return gap;
}

#endif
