/* Turns one instance of a glTF mesh primitive into triangles of the map builder, or of a cloud. */
#ifndef CAROM_MESH_PRIMITIVE_H
#define CAROM_MESH_PRIMITIVE_H

#include "formats/mesh/accessor.h"
#include "formats/mesh/solid.h"

enum { PRIMITIVE_TRIANGLES = 4, PRIMITIVE_STRIP = 5, PRIMITIVE_FAN = 6 };

/* A morph target: offsets that are added to the positions. */
typedef struct {
    Accessor offsets;
    double weight;
    Accessor normals; /* offsets too, for drawing; of width 0 if there are none */
} Morph;

/* What drawing needs. An accessor that the file does not have is of width 0. */
typedef struct {
    Accessor normals, uvs, colors;
    Matrix uv_matrix;
    Vec uv_shift;
    bool is_liquid;
} Look;

typedef struct {
    uint32_t mode;
    Accessor positions;
    const Accessor *indices; /* NULL takes the positions in order */
    const Morph *morphs;
    size_t morph_count;
    Span material;
    Matrix matrix;
    Vec shift;
    uint32_t model, contents;
    Cloud *cloud;     /* if given, it takes the triangles in place of the model */
    const Look *look; /* if given, the triangles are only drawn */
} Primitive;

/* Checks the accessors, adds the triangles, and counts in `flat` those without area. */
bool primitive_read(MapBuilder *builder, const Primitive *primitive, uint32_t *flat);

#endif
