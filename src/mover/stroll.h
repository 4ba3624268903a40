/* Trying out a straight walk for a body, as if no character were in the way. */
#ifndef CAROM_MOVER_STROLL_H
#define CAROM_MOVER_STROLL_H

#include "base/vec.h"
#include "carom.h"

/* Walks the level part of a move, and gives where that ends. It ends early at a pace that would leave the
 * ground, lead into lava or slime, or be mostly lost to a wall. One that floats goes straight to its
 * first hit. */
Vec stroll(const carom_world *world, carom_body slot, const carom_walk *options, Vec move);

/* The same for the binding: it gives the three numbers of the end. */
void carom_body_stroll(const carom_world *world, carom_body slot, carom_walk *walk, double *numbers, double x,
                       double y, double z);

#endif
