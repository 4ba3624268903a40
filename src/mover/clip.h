/* Clipping a move or a velocity to the surfaces that a body touches. */
#ifndef CAROM_MOVER_CLIP_H
#define CAROM_MOVER_CLIP_H

#include "base/vec.h"

/* Normals nearer than this cosine are those of one surface. */
#define SAME_COSINE (1 - 1e-9)

/* The vector nearest the wish that closes on none of the surfaces: the wish itself, its part along one
 * surface or along the crease of two, or zero in a corner. Closing by less than `noise` does not count. */
Vec clip_to_surfaces(Vec wish, const Vec *normals, int count, double noise);

/* The same for up to two surfaces, where a zero normal is none. `load` is how much of the wish they take up
 * between them, each along its own normal, which is what Coulomb friction is in proportion to. */
Vec clip_with_load(Vec wish, Vec first, Vec second, double *load);

#endif
