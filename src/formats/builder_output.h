/* What can be asked of a finished map builder. */
#ifndef CAROM_BUILDER_OUTPUT_H
#define CAROM_BUILDER_OUTPUT_H

#include "formats/builder_state.h"

typedef struct {
    size_t brushes; /* those in the file; if it stores none, the convex pieces that were made from it */
    size_t triangles;
    size_t models; /* apart from the world */
    size_t bytes;  /* of geometry */
} BuilderStats;

BuilderStats builder_stats(const MapBuilder *builder);

/* The number of the key that follows an entity definition's last. */
size_t builder_keys_end(const MapBuilder *builder, size_t definition);

/* The number of the triangle that follows a run's last. */
size_t builder_run_end(const MapBuilder *builder, size_t run);

/* Copies a part's triangles out of the world model into a new shape. NULL when memory runs out. */
carom_shape *builder_part_shape(const MapBuilder *builder, uint32_t part);

#endif
