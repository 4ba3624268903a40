/* Finds the sleepers that an edit to the shape of their ground must wake. */
#ifndef CAROM_WORLD_SLEEPERS_H
#define CAROM_WORLD_SLEEPERS_H

#include "world/world.h"

/* Appends the sleepers whose ground is that body, and whose bounds touch a region of its shape. The region is
 * in the shape's own coordinates. False when memory runs out. */
bool sleepers_touching(carom_world *world, carom_body ground, Bounds region, BodyList *list);

#endif
