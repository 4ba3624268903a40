/* Draws the brushes and patches of a .map file. Brushes wait until all are known, since they hide each other.
 */
#ifndef CAROM_DRAW_MAP_FACES_H
#define CAROM_DRAW_MAP_FACES_H

#include "formats/draw/carve.h"
#include "formats/map/syntax.h"

/* What the reader has decided about a brush or a patch. */
typedef struct {
    uint32_t model, contents;
    Vec pivot;
    Span classname;
} MapPlacement;

typedef struct {
    const MapBrush *brush;
    uint32_t contents;
    Vec pivot;
} PlacedBrush;

/* Set the first three, and leave the rest zero. */
typedef struct {
    MapBuilder *builder;
    const MapText *text;
    size_t curve_triangle_limit, curve_triangles;
    Carver carver;
    ARRAY(PlacedBrush) placed; /* for each of the carver's brushes */
    ARRAY(Plane) planes;
} MapFaces;

/* The brush or patch must be one that the map builder has accepted. */
bool map_faces_brush(MapFaces *faces, const MapBrush *brush, MapPlacement placement);
bool map_faces_patch(MapFaces *faces, const MapPatch *patch, MapPlacement placement);

/* Draws the brushes. */
bool map_faces_finish(MapFaces *faces);

void map_faces_free(MapFaces *faces);

#endif
