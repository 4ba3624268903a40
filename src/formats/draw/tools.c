#include "formats/draw/tools.h"

static const char *const tool_materials[] = {
    "clip",     "playerclip", "player_clip", "monsterclip", "monster_clip", "clip_mon",
    "fullclip", "full_clip",  "weapclip",    "botclip",     "ladderclip",   "nodrawnonsolid",
    "nodraw",   "trigger",    "aaatrigger",  "caulk",       "skip",         NULL};

static const char *const tool_textures[] = {
    "origin",     "null",       "bevel",     "hint",      "hintskip",   "subtlehint",
    "antiportal", "areaportal", "nodrop",    "lightgrid", "donotenter", "clusterportal",
    "watercaulk", "slimecaulk", "lavacaulk", "waterskip", "*waterskip", "slimeskip",
    "*slimeskip", "lavaskip",   "*lavaskip", NULL};

/* The tools that are known only in Quake 3's `common/` folder. */
static const char *const common_tools[] = {"ladder",    "cushion",     "slick",       "invisible", "noimpact",
                                           "metalclip", "missileclip", "caulkshadow", NULL};

static Span last_part(Span path)
{
    size_t start = path.length;
    while (start > 0 && path.bytes[start - 1] != '/' && path.bytes[start - 1] != '\\')
        start--;
    return (Span){path.bytes + start, path.length - start};
}

static Span folder_of(Span path)
{
    size_t rest = path.length - last_part(path).length;
    return last_part((Span){path.bytes, rest > 0 ? rest - 1 : 0});
}

static bool is_among(Span name, const char *const *words)
{
    while (*words && !span_is(name, *words))
        words++;
    return *words != NULL;
}

bool is_tool_material(Span name)
{
    return name.length > 0 && is_among(last_part(name), tool_materials);
}

bool is_tool_texture(Span name)
{
    if (name.length == 0)
        return false;
    Span file = last_part(name);
    return is_among(file, tool_materials) || is_among(file, tool_textures) ||
           (span_is(folder_of(name), "common") && is_among(file, common_tools));
}

bool is_sky_texture(Span name)
{
    return span_starts(last_part(name), "sky") || span_is(folder_of(name), "skies");
}
