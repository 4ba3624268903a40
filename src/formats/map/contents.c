#include "formats/map/contents.h"

enum {
    LIQUID = CAROM_WATER | CAROM_SLIME | CAROM_LAVA,
    CLIP = CAROM_PLAYER_CLIP | CAROM_MONSTER_CLIP,
    SKY = CAROM_SOLID | CAROM_SKY,
    /* Marks a texture for the unseen sides of any brush. It counts only where a brush has no other. */
    FILLER = MAP_PIVOT << 1
};

/* The flags of a side. Quake 3 gives the ladder's bit another meaning, and agrees on the rest. */
enum {
    FLAG_SOLID = 0x1,
    FLAG_WINDOW = 0x2,
    FLAG_AUX = 0x4,
    FLAG_LAVA = 0x8,
    FLAG_SLIME = 0x10,
    FLAG_WATER = 0x20,
    FLAG_MIST = 0x40,
    FLAG_AREA_PORTAL = 0x8000,
    FLAG_PLAYER_CLIP = 0x10000,
    FLAG_MONSTER_CLIP = 0x20000,
    FLAG_ORIGIN = 0x1000000,
    FLAG_DETAIL = 0x8000000,
    FLAG_LADDER = 0x20000000,
    SURFACE_SKY = 0x4,
    SURFACE_HINT = 0x100,
    SURFACE_SKIP = 0x200
};

typedef struct {
    const char *name;
    uint32_t contents;
} Named;

/* Where Quake 3's `common/` folder differs from the other games. */
static const Named common_names[] = {
    {"clip", CAROM_PLAYER_CLIP},
    {"skip", FILLER},
    {"nodraw", FILLER},
    {"ladder", CAROM_LADDER | CAROM_PLAYER_CLIP},
};

static const Named tool_names[] = {
    {"origin", MAP_PIVOT},
    {"clip", CLIP},
    {"playerclip", CAROM_PLAYER_CLIP},
    {"player_clip", CAROM_PLAYER_CLIP},
    {"fullclip", CLIP},
    {"full_clip", CLIP},
    {"monsterclip", CAROM_MONSTER_CLIP},
    {"monster_clip", CAROM_MONSTER_CLIP},
    {"clip_mon", CAROM_MONSTER_CLIP},
    {"ladder", CAROM_LADDER | CAROM_SOLID},
    {"ladderclip", CAROM_LADDER | CAROM_PLAYER_CLIP},
    {"trigger", CAROM_TRIGGER},
    {"aaatrigger", CAROM_TRIGGER},
    {"skip", FILLER | CAROM_SOLID},
    {"null", FILLER | CAROM_SOLID},
    {"nodraw", FILLER | CAROM_SOLID},
    {"bevel", FILLER | CAROM_SOLID},
    {"hintskip", FILLER},
    {"nodrawnonsolid", FILLER},
    {"hint", 0},
    {"subtlehint", 0},
    {"antiportal", 0},
    {"areaportal", 0},
    {"clusterportal", 0},
    {"donotenter", 0},
    {"botclip", 0},
    {"nodrop", 0},
    {"lightgrid", 0},
    {"watercaulk", CAROM_WATER},
    {"slimecaulk", CAROM_SLIME},
    {"lavacaulk", CAROM_LAVA},
};

/* These count only inside a folder, and may be followed by digits: Quake 1 would call them solid. */
static const Named numbered_names[] = {
    {"water", CAROM_WATER}, {"bluwter", CAROM_WATER}, {"slime", CAROM_SLIME}, {"sewer", CAROM_SLIME},
    {"lava", CAROM_LAVA},   {"brlava", CAROM_LAVA},   {"tlava", CAROM_LAVA},  {"fog", 0},
};

/* The last two parts of a texture's name. */
typedef struct {
    Span folder, file;
} Path;

static Span after(Span span, size_t count)
{
    return (Span){span.bytes + count, span.length - count};
}

static Span last_part(Span path)
{
    size_t start = path.length;
    while (start > 0 && path.bytes[start - 1] != '/' && path.bytes[start - 1] != '\\')
        start--;
    return after(path, start);
}

static Path path_of(Span name)
{
    Span file = last_part(name);
    size_t rest = name.length - file.length;
    return (Path){last_part((Span){name.bytes, rest > 0 ? rest - 1 : 0}), file};
}

static bool contains(Span span, const char *word)
{
    for (size_t i = 0; i < span.length; i++) {
        if (span_starts(after(span, i), word))
            return true;
    }
    return false;
}

static Span without_number(Span name)
{
    while (name.length > 0 &&
           (text_is_digit(name.bytes[name.length - 1]) || name.bytes[name.length - 1] == '_'))
        name.length--;
    return name;
}

static const Named *look_up(const Named *table, size_t count, Span name)
{
    for (size_t i = 0; i < count; i++) {
        if (span_is(name, table[i].name))
            return &table[i];
    }
    return NULL;
}

static uint32_t contents_of_folder(Path path)
{
    bool liquids = span_is(path.folder, "liquids");
    if (span_is(path.folder, "fogs") ||
        ((liquids || span_is(path.folder, "sfx")) && contains(path.file, "fog")))
        return 0;
    if (liquids)
        return contains(path.file, "lava")    ? CAROM_LAVA
               : contains(path.file, "slime") ? CAROM_SLIME
                                              : CAROM_WATER;
    return span_is(path.folder, "skies") || span_starts(path.file, "sky") ? SKY : CAROM_SOLID;
}

static uint32_t contents_of_name(Span name)
{
    Path path = path_of(name);
    if (span_starts(path.file, "*") || span_starts(path.file, "!")) {
        Span kind = after(path.file, 1);
        return span_starts(kind, "lava")    ? CAROM_LAVA
               : span_starts(kind, "slime") ? CAROM_SLIME
                                            : CAROM_WATER;
    }
    const Named *named = NULL;
    if (span_is(path.folder, "common"))
        named = look_up(common_names, COUNT_OF(common_names), path.file);
    if (!named)
        named = look_up(tool_names, COUNT_OF(tool_names), path.file);
    if (!named && path.folder.length > 0)
        named = look_up(numbered_names, COUNT_OF(numbered_names), without_number(path.file));
    return named ? named->contents : contents_of_folder(path);
}

/* False if the flags only qualify a brush, as "detail" does, and leave open what it is. */
static bool contents_of_flags(uint32_t flags, uint32_t *contents)
{
    static const uint32_t meanings[][2] = {
        {FLAG_SOLID | FLAG_WINDOW, CAROM_SOLID},
        {FLAG_AUX | FLAG_MIST | FLAG_AREA_PORTAL, 0},
        {FLAG_LAVA, CAROM_LAVA},
        {FLAG_SLIME, CAROM_SLIME},
        {FLAG_WATER, CAROM_WATER},
        {FLAG_PLAYER_CLIP, CAROM_PLAYER_CLIP},
        {FLAG_MONSTER_CLIP, CAROM_MONSTER_CLIP},
        {FLAG_ORIGIN, MAP_PIVOT},
    };
    bool stated = false;
    *contents = 0;
    for (size_t i = 0; i < COUNT_OF(meanings); i++) {
        if (flags & meanings[i][0]) {
            *contents |= meanings[i][1];
            stated = true;
        }
    }
    return stated;
}

static uint32_t side_contents(const MapTexture *texture, Game game)
{
    if (texture->surface_flags & (SURFACE_HINT | SURFACE_SKIP))
        return texture->surface_flags & SURFACE_HINT ? 0 : FILLER;
    uint32_t contents;
    if (!contents_of_flags(texture->content_flags, &contents))
        contents = contents_of_name(texture->name);
    if (texture->surface_flags & SURFACE_SKY && contents & CAROM_SOLID)
        contents = SKY;
    if (texture->content_flags & FLAG_LADDER && game == GAME_QUAKE2)
        contents = (contents & ~(uint32_t)FILLER) | CAROM_LADDER;
    return contents;
}

/* Where sides disagree, Quake 1's compilers go by the first. Later games often paint only a pool's top. */
uint32_t map_brush_contents(const MapText *map, const MapBrush *brush, Game game)
{
    uint32_t first = FILLER, joined = 0, fillers = 0;
    for (uint32_t i = 0; i < brush->sides.count; i++) {
        uint32_t side = side_contents(&map->sides.items[brush->sides.first + i].texture, game);
        *(side & FILLER ? &fillers : &joined) |= side;
        first = first & FILLER ? side : first;
    }
    if (first & FILLER)
        return fillers & CAROM_ALL;
    if (game == GAME_QUAKE1 && first == SKY)
        return CAROM_SKY; /* Quake 1's shots pass through sky; later games make it solid */
    if (game == GAME_QUAKE1)
        return first == CAROM_SOLID ? first | (joined & CAROM_SKY) : first;
    if (joined & MAP_PIVOT)
        return MAP_PIVOT;
    return joined & LIQUID ? joined & ~(uint32_t)SKY : joined;
}

uint32_t map_patch_contents(const MapPatch *patch)
{
    return contents_of_name(patch->texture.name) & CAROM_ALL;
}

/* Quake 2 and Quake 3 write a side alike. Quake 3's editors give every side flags, and set only "detail". */
Game map_game(const MapText *map)
{
    if (map->brush_def || map->patch_def)
        return GAME_QUAKE3;
    if (!map->with_flags)
        return GAME_QUAKE1;
    bool like_quake2 = map->without_flags || map->valve_axes;
    for (size_t i = 0; i < map->sides.count; i++) {
        const MapTexture *texture = &map->sides.items[i].texture;
        Span folder = path_of(texture->name).folder;
        if (!map->without_flags && span_is(folder, "common"))
            return GAME_QUAKE3;
        bool unit_folder =
            folder.length == 4 && span_starts(folder, "e") && span_starts(after(folder, 2), "u");
        like_quake2 |=
            unit_folder || texture->surface_flags || texture->content_flags & ~(uint32_t)FLAG_DETAIL;
    }
    return like_quake2 ? GAME_QUAKE2 : GAME_QUAKE3;
}
