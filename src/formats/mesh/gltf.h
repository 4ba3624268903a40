/* glTF is read by lua/carom/formats/gltf.lua, which follows the JSON and leaves the work on bytes to C: see
 * also accessor.h and primitive.h. */
#ifndef CAROM_MESH_GLTF_H
#define CAROM_MESH_GLTF_H

#include "formats/builder.h"

/* Names the format and its conventions, and refuses JSON that is not safe to parse. */
bool gltf_start(MapBuilder *builder, bool is_binary, Span json);

#endif
