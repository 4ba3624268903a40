/* Quake 3's curved surfaces: grids of quadratic Bezier patches, turned into triangles. */
#ifndef CAROM_PATCH_H
#define CAROM_PATCH_H

#include "formats/builder.h"

/* The most points along either side of a patch, before and after it is subdivided. */
enum { PATCH_SIDE_LIMIT = 129 };

/* Adds the triangles of a patch to a model. `controls` holds `height` rows of `width` points, as in a
 * compiled map; a .map file lists the same grid column by column. Both sizes must be odd and at least 3.
 * The front faces along cross(step within a row, step to the next row). */
bool patch_tessellate(MapBuilder *builder, uint32_t model, const Vec *controls, size_t width, size_t height,
                      uint32_t surface, uint32_t contents);

/* At least as many triangles as the patch will make. A few points far apart can ask for thousands, so a
 * reader holds the sum against the size of its file. Any sizes will do here. */
size_t patch_most_triangles(const Vec *controls, size_t width, size_t height);

#endif
