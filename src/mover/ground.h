/* What a mover can stand on. A floor is a surface that is no steeper than the mover's limit; stair edges and
 * troughs also bear it, though their normals are steep. */
#ifndef CAROM_MOVER_GROUND_H
#define CAROM_MOVER_GROUND_H

#include "mover/mover.h"

/* Whether a hit is on the face of a floor. A round shape meets the edge of a stair at any angle, which may
 * pass for a floor's. */
bool ground_is_ramp(const Mover *mover, const carom_hit *hit);

/* The floor behind a hit's edge, or on top of its face, as on a kerb; the face must end below the
 * height `top`. False if there is none. */
bool ground_tread(const Mover *mover, const carom_hit *hit, double top, Vec *normal);

/* Looks down from where the mover is, to `depth` beyond touching. */
void ground_probe(Mover *mover, double depth, carom_hit *hit);

/* Whether what a probe hit bears the mover, and with what normal. `heading` is the level move of a mover that
 * was on the ground before, or NULL: stair edges hold only those. */
bool ground_bears(Mover *mover, const carom_hit *hit, const Vec *heading, Vec *normal);

#endif
