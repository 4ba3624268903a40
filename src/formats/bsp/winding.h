/* A winding is a flat convex polygon, kept as its corners in order. */
#ifndef CAROM_BSP_WINDING_H
#define CAROM_BSP_WINDING_H

#include "collide/polytope.h"

/* Compilers keep their faces within this. Further corners are left out, which keeps a polygon convex. */
enum { WINDING_LIMIT = 64 };

typedef struct {
    size_t count; /* 0 once nothing is left */
    Vec points[WINDING_LIMIT];
} Winding;

void winding_add(Winding *winding, Vec point);
void winding_from_face(Winding *winding, const Polytope *polytope, uint32_t face);

/* Keeps what lies behind the plane, or in it. What lies in front goes to `rest`, which may be NULL. */
void winding_cut(Winding *winding, Plane plane, Winding *rest);

Bounds winding_bounds(const Winding *winding);
double winding_area(const Winding *winding);

/* Whether it is broader than `width`, judged by its area and the diagonal of its bounds. Narrower ones are
 * slivers, which rounding leaves where two planes meet. */
bool winding_is_wider(const Winding *winding, double width);

#endif
