/* One picture that holds all the baked light of a level, so that a mesh needs no more than its surface's
 * texture and this. Its pixels are called luxels. Rectangles are packed on shelves as they come: each height,
 * rounded up, has one open shelf. The width is fixed first, and the picture grows downward. */
#ifndef CAROM_DRAW_LIGHTMAP_H
#define CAROM_DRAW_LIGHTMAP_H

#include "formats/builder.h"
#include "formats/draw/drawing.h"

/* Starts the builder's lightmap, for about this many luxels, in rectangles up to `widest` across. */
void lightmap_start(MapBuilder *builder, size_t luxels, uint32_t widest);

/* Finds room for a black rectangle, and gives its top left corner. */
bool lightmap_place(MapBuilder *builder, uint32_t width, uint32_t height, Luxel *corner);

/* Adds light to a luxel that has been placed. Each channel stops at 255. */
void lightmap_add(MapBuilder *builder, Luxel at, const uint8_t rgb[3]);

/* Places a spot of even grey, for faces that have no light of their own, and gives its middle. */
bool lightmap_spot(MapBuilder *builder, uint8_t grey, float middle[2]);

#endif
