/* Turns what a reader put in a map builder into shapes: converts the units and the up axis, applies the
 * overrides of contents, and builds the brushes. */
#ifndef CAROM_BUILDER_FINISH_H
#define CAROM_BUILDER_FINISH_H

#include "formats/builder_state.h"

/* Replaces the contents of every brush and triangle that has this surface. Call it after reading and before
 * finishing. */
bool builder_override(MapBuilder *builder, uint32_t surface, uint32_t contents);

/* Converts the geometry to the convention and makes a shape of every model. Nothing can be added later. */
bool builder_finish(MapBuilder *builder, Convention convention);

/* Builds the model's BVH and moves it into a new shape. When memory runs out, frees it and gives NULL. */
carom_shape *builder_make_shape(Model *model, int up);

#endif
