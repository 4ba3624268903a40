/* Two balanced binary trees that spare a hull of many corners from searching them all, which makes the
 * separating axis test of two such hulls take n log n steps and not n squared.
 *
 * One holds the corners, in bounding discs that lie along the surface. The other holds the Gauss map: each
 * edge as the arc of directions between the normals of its two faces. */
#ifndef CAROM_COLLIDE_HULL_TREE_H
#define CAROM_COLLIDE_HULL_TREE_H

#include "collide/polytope.h"

/* The room that the trees need. It is zero for a hull so small that a plain search does as well. */
size_t hull_tree_bytes(size_t vertex_count, size_t edge_count);

/* Builds the trees in that room, and sets `hull->tree`. False when memory runs out. */
bool hull_tree_build(Polytope *hull, void *room);

/* The greatest product of a corner with the direction: exactly what a search of them all would give. */
double hull_tree_reach(const Polytope *hull, Vec direction);

/* The directions that are square to `axis`, and have no negative product with either side. All three have
 * unit length or none. */
typedef struct {
    Vec axis, sides[2];
} GaussArc;

/* False stops. */
typedef bool EdgeVisitor(void *context, uint32_t edge);

/* Visits at least the edges whose arcs cross this one. False if the visitor stopped it. */
bool hull_tree_crossings(const Polytope *hull, const GaussArc *arc, EdgeVisitor *visit, void *context);

#endif
