/* The surface of a shape as triangles, to draw or export. Round surfaces are approximated. Each function
 * appends to `corners`, and gives false when memory runs out. */
#ifndef CAROM_BROADPHASE_TRIANGULATE_H
#define CAROM_BROADPHASE_TRIANGULATE_H

#include "broadphase/shape.h"

/* The whole shape; of a composite, the pieces whose contents meet the mask. */
bool shape_triangles(const carom_shape *shape, uint32_t mask, int up, Corners *corners);

bool triangulate_piece(Corners *corners, const carom_shape *shape, uint32_t piece, int up);

/* A capsule around the origin, whose straight part runs `reach` each way along an axis. */
bool triangulate_capsule(Corners *corners, double radius, double reach, int axis);

#endif
