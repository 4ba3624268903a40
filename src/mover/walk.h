/* The move of a character, for those who try one out without a body to move. */
#ifndef CAROM_MOVER_WALK_H
#define CAROM_MOVER_WALK_H

#include "mover/mover.h"

typedef struct {
    Mover mover;
    const carom_walk *options;
    Vec wish, velocity; /* of the whole move, relative to the ground */
    carom_body ground;
    Vec ground_normal;
    uint32_t ground_surface;
    const carom_hit *wall; /* the last hit that turned it aside */
} Walker;

/* One move in the mode CAROM_WALK, on the ground or in the air. It only reads the world. */
void walker_move(Walker *walker);

#endif
