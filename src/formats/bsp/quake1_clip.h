/* Recovers clip brushes, the invisible walls that stop players and monsters. Quake 1 stores only their effect
 * on a hull, which is the set of places where a box of one size fits. */
#ifndef CAROM_BSP_QUAKE1_CLIP_H
#define CAROM_BSP_QUAKE1_CLIP_H

#include "formats/bsp/cell.h"

enum { QUAKE1_CLIP = CAROM_PLAYER_CLIP | CAROM_MONSTER_CLIP };

typedef struct {
    Bounds box;  /* around the origin of what moves */
    Cells empty; /* where that origin may be */
} ClipHull;

/* Adds to `clips` pieces within `limits` that, with the solid and sky ones of `cells`, stop the box where the
 * hull does. */
void quake1_recover_clips(Bsp *bsp, const ClipHull *hull, const Cells *cells, Bounds limits, Cells *clips);

#endif
