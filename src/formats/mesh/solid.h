/* A mesh is only a surface. This makes brushes of one, which have an inside. */
#ifndef CAROM_MESH_SOLID_H
#define CAROM_MESH_SOLID_H

#include "base/memory.h"
#include "formats/builder.h"

/* Either bare points, or triangles: three points for each of the surfaces. */
typedef struct Cloud {
    ARRAY(Vec) points;
    ARRAY(uint32_t) surfaces;
} Cloud;

typedef enum {
    SOLID_HULL,
    SOLID_BOX,    /* along the cloud's own axes */
    SOLID_VOLUME, /* the inside of the triangles, in as many brushes as it takes; failing that, the hull */
    SOLID_EXACT   /* the hull, but only if the triangles are just its outside, and of one surface */
} SolidForm;

typedef struct {
    SolidForm form;
    Matrix matrix; /* with `shift`, from the cloud to the model */
    Vec shift;
    uint32_t model, contents;
} Solid;

/* Brushes were added in the first three cases only. */
typedef enum {
    SOLID_MADE,
    SOLID_CARVED, /* into several */
    SOLID_FILLED, /* the triangles have a hollow, which the brush fills */
    SOLID_FLAT,
    SOLID_INTRICATE, /* the hull has more corners or faces than a brush may */
    SOLID_INEXACT,
    SOLID_FAILED /* the builder has the error */
} SolidOutcome;

/* Moves the cloud's points into the model's space. */
SolidOutcome solid_add(MapBuilder *builder, Cloud *cloud, const Solid *solid);

void cloud_free(Cloud *cloud);

#endif
