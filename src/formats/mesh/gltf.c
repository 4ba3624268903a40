#include "formats/mesh/gltf.h"

#include "formats/io/json.h"

bool gltf_start(MapBuilder *builder, bool is_binary, Span json)
{
    builder_describe(builder, is_binary ? "glb" : "gltf", 'y', 1, BUILDER_DEFAULT_SKIN);
    return json_guard(json, builder_error(builder));
}
