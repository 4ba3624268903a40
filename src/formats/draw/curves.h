/* Draws Quake 3's curved surfaces, more finely than patch.h cuts them for collision. */
#ifndef CAROM_DRAW_CURVES_H
#define CAROM_DRAW_CURVES_H

#include "formats/draw/draw.h"

/* `height` rows of `width` control points, facing as in patch.h. Both sizes are odd, and at least 3. */
typedef struct {
    const DrawVertex *controls;
    size_t width, height;
} Curve;

/* At least as many triangles as it will make, for a reader to hold against the size of its file. */
size_t curve_triangles(const Curve *curve);

bool draw_curve(MapBuilder *builder, const DrawTarget *target, const Curve *curve);

#endif
