/* Proving a walk along a straight line, by making the moves of a walker. */
#ifndef CAROM_NAV_STRIDE_H
#define CAROM_NAV_STRIDE_H

#include "nav/scout.h"

/* Walks to above or below a point, and leaves the stance there. After a failure the stance is the last that
 * was good, and the scout says why. */
bool stride_toward(Scout *scout, Stance *stance, Vec target);

/* Whether a walk ends at a place where the shape stands. */
bool stride_reaches(Scout *scout, Stance from, Vec place);

/* Whether a box has no floor under it for a stretch of a walk, however short. Paces can miss that. */
bool stride_has_gap(Scout *scout, Vec from, Vec to);

/* A quicker proof, which holds both ways, for two places on one level floor. False proves nothing. */
bool stride_is_level(Scout *scout, Vec a, Vec b);

/* Whether a walk touches walls on both sides. Only one who is exactly on its line could make it, and a walker
 * that comes from anywhere else keeps a skin from each wall. */
bool stride_is_squeezed(Scout *scout, Vec from, Vec to);

/* Whether a line through the air only just clears the corner of a wall, which a follower that is a little to
 * the side would catch. */
bool stride_grazes(Scout *scout, Vec from, Vec to);

#endif
