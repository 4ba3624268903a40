/* Tool textures mark what a player never sees. They are known by their conventional names, in any folder and
 * any case. docs/drawing.md lists them for users. */
#ifndef CAROM_DRAW_TOOLS_H
#define CAROM_DRAW_TOOLS_H

#include "formats/io/text.h"

/* For any format. */
bool is_tool_material(Span name);

/* For levels made of brushes. It adds names such as "null" and "bevel", which in a mesh may be real. */
bool is_tool_texture(Span name);

#endif
