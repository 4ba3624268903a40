/* What a map builder holds, and its lifetime. Its owner creates one, lets a reader fill it (builder.h),
 * finishes it (builder_finish.h) and takes the results (builder_output.h). Readers never see these fields.
 *
 * Triangles go straight into the arrays of their Model, which finishing moves into a shape, so a large mesh
 * is never held twice. Brushes wait as planes, since their units and contents are not yet known. */
#ifndef CAROM_BUILDER_STATE_H
#define CAROM_BUILDER_STATE_H

#include "base/error.h"
#include "broadphase/shape.h"
#include "formats/io/names.h"

typedef struct {
    char up;
    double meter;
} Convention;

typedef struct {
    /* Its sides are a range of the builder's `planes` and `side_surfaces`. */
    uint32_t first_side, side_count, model, contents, line;
    bool derived;
} WaitingBrush;

typedef struct {
    Model geometry;
    carom_shape *shape; /* once finished */
} BuilderModel;

/* An entity definition. Its keys run up to the next definition's first. */
typedef struct {
    uint32_t first_key;
    bool omitted;
} Definition;

/* Consecutive triangles of the world model that belong to one part. They run up to the next run's first. */
typedef struct {
    uint32_t part, first_triangle;
} PartRun;

typedef struct MapBuilder {
    carom_error error;
    bool curves;
    const char *format;
    const char *game; /* NULL for a format that belongs to none */
    Convention source;
    double skin;
    struct Drawing *drawing; /* NULL unless it is wanted */

    Names surfaces, parts; /* number 0 of each is the empty name */
    Strings keys, values, warnings;
    ARRAY(Definition) definitions;
    ARRAY(PartRun) runs;
    ARRAY(BuilderModel) models;

    ARRAY(WaitingBrush) brushes;
    ARRAY(Plane) planes;
    ARRAY(uint32_t) side_surfaces;
    Names materials;                  /* keyed by the bytes of (model, surface, contents) */
    ARRAY(uint32_t) material_indices; /* each one's index in its model */
    ARRAY(uint32_t) overrides;        /* by surface; empty if there is none */

    size_t vertex_count, triangle_count, side_pairs, warning_count;
    size_t stored_brushes, derived_brushes; /* those with a volume, once finished */
} MapBuilder;

/* NULL when memory runs out. */
MapBuilder *builder_create(bool curves, bool draw);
void builder_free(MapBuilder *builder);

/* Frees all that a finished builder does not need for its shapes and parts. */
void builder_trim(MapBuilder *builder);

#endif
