/* How a reader tells the map builder what the level looks like. It is kept apart from what collides, with
 * surface names of its own, so asking for it changes no shape and no snapshot.
 *
 * Make the other calls only if builder_draws. They fail as those of builder.h do. */
#ifndef CAROM_DRAW_H
#define CAROM_DRAW_H

#include "formats/builder.h"
#include "formats/draw/drawing.h"

/* Where triangles go. Those of the world model also join the part that builder_part last named. */
typedef struct {
    uint32_t model;
    Span surface;
    DrawKind kind;
    bool has_colors;
    uint32_t texture_size[2]; /* zero unless the file says */
} DrawTarget;

bool builder_draws(const MapBuilder *builder);

/* The corners run anticlockwise seen from the front. Leaves out a triangle without area, and one whose
 * surface is a tool texture. */
bool draw_triangle(MapBuilder *builder, const DrawTarget *target, const DrawVertex corners[3]);

/* The same for a convex polygon. */
bool draw_polygon(MapBuilder *builder, const DrawTarget *target, const DrawVertex *corners, size_t count);

#endif
