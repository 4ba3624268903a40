/* Finds what can be seen of each face of a set of brushes, by cutting away what other brushes cover.
 *
 * A fragment of a face asks a BVH for one brush that covers some of it, and is split around that brush into
 * smaller fragments. So the work follows the brushes that really meet. It is also held to a budget that
 * grows with the number of faces; past that, faces are given uncut. */
#ifndef CAROM_DRAW_CARVE_H
#define CAROM_DRAW_CARVE_H

#include "base/memory.h"
#include "broadphase/bvh.h"
#include "formats/bsp/winding.h"

/* A brush covers faces only within its own model. An opaque one covers any. Others cover those of brushes
 * with the same `medium`, unless that is 0. */
typedef struct {
    Polytope *solid;
    uint32_t model, medium;
    bool is_opaque;
    size_t first_side; /* in `shown` */
} CarvedBrush;

/* Start from all zero, and fill the first two. Of two faces that lie in each other, the later one stays. */
typedef struct {
    ARRAY(CarvedBrush) brushes; /* their solids are freed with it */
    ARRAY(bool) shown;          /* for each plane that a solid was made from, whether its face is drawn */
    Bvh bvh;
    ARRAY(Winding) waiting;
    int64_t work_left;
} Carver;

/* These give false when memory runs out. */
bool carver_prepare(Carver *carver);
bool carver_start_face(Carver *carver, uint32_t brush, uint32_t face);

/* Gives the next visible fragment of the face that was started, anticlockwise. It is empty after the last. */
bool carver_next(Carver *carver, uint32_t brush, uint32_t face, Winding *fragment);

void carver_free(Carver *carver);

#endif
