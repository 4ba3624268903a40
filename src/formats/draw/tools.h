/* Tool textures mark what a player never sees. They are known by their conventional names, in any folder and
 * any case. docs/drawing.md lists them for users. */
#ifndef CAROM_DRAW_TOOLS_H
#define CAROM_DRAW_TOOLS_H

#include "formats/io/text.h"

/* For any format. */
bool is_tool_material(Span name);

/* For levels made of brushes. It adds names such as "null" and "bevel", which in a mesh may be real. */
bool is_tool_texture(Span name);

/* Surface flags that Quake 2 and Quake 3 share. */
enum { SKY_FLAG = 0x4, TOOL_FLAGS = 0x80 | 0x100 | 0x200 /* not drawn, hint, skip */ };

/* Quake 2 also marks its sky as not drawn, since the game shows a box in its place. */
INLINE bool has_tool_flags(uint32_t flags)
{
    return flags & TOOL_FLAGS && !(flags & SKY_FLAG);
}

/* Sky is no tool, but is known by its name in the same way. */
bool is_sky_texture(Span name);

#endif
