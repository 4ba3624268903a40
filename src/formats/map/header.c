#include "formats/map/header.h"

typedef struct {
    const char *name;
    Game rules;
} Known;

/* The games that TrenchBroom comes with, by the engine that each is built on. */
static const Known games[] = {
    {"quake", GAME_QUAKE1},           {"hexen 2", GAME_QUAKE1},
    {"half-life", GAME_QUAKE1},       {"quake 2", GAME_QUAKE2},
    {"heretic 2", GAME_QUAKE2},       {"daikatana", GAME_QUAKE2},
    {"kingpin", GAME_QUAKE2},         {"digital paintball 2", GAME_QUAKE2},
    {"d-day: normandy", GAME_QUAKE2}, {"quake 3", GAME_QUAKE3},
    {"quake live", GAME_QUAKE3},
};

/* The formats whose sides may have flags. The others need no header: their sides tell them. */
static const Known formats[] = {
    {"quake2", GAME_QUAKE2}, {"quake2 (valve)", GAME_QUAKE2},  {"daikatana", GAME_QUAKE2},
    {"quake3", GAME_QUAKE3}, {"quake3 (legacy)", GAME_QUAKE3}, {"quake3 (valve)", GAME_QUAKE3},
};

static const char *const game_names[] = {
    [GAME_QUAKE1] = "quake", [GAME_QUAKE2] = "quake2", [GAME_QUAKE3] = "quake3"};

static Span trimmed(const char *at, const char *end)
{
    at = text_skip_blanks(at, end);
    while (end > at && text_is_blank(end[-1]))
        end--;
    return (Span){at, (size_t)(end - at)};
}

/* What follows `label` in the first of the file's opening comments that starts with it. Empty if none does.
 */
static Span header_value(Span file, const char *label)
{
    const char *end = file.bytes + file.length;
    for (const char *at = file.bytes; at < end;) {
        const char *line_end = memchr(at, '\n', (size_t)(end - at));
        Span line = trimmed(at, line_end ? line_end : end);
        at = line_end ? line_end + 1 : end;
        if (line.length == 0)
            continue;
        if (!span_starts(line, "//"))
            break;
        Span comment = trimmed(line.bytes + 2, line.bytes + line.length);
        if (span_starts(comment, label))
            return trimmed(comment.bytes + strlen(label), comment.bytes + comment.length);
    }
    return SPAN("");
}

static const Known *find_known(const Known *table, size_t count, Span name)
{
    for (size_t i = 0; i < count; i++) {
        if (span_is(name, table[i].name))
            return &table[i];
    }
    return NULL;
}

MapDialect map_dialect(Span file, const MapText *map)
{
    Span game = header_value(file, "game:"), format = header_value(file, "format:");
    const Known *known = find_known(games, COUNT_OF(games), game);
    if (!known)
        known = find_known(formats, COUNT_OF(formats), format);
    /* Only Quake 3 has these forms, whatever a header that was copied along says. */
    bool only_quake3 = map->brush_def || map->patch_def;
    Game rules = known && !only_quake3 ? known->rules : map_game(map);
    bool half_life = rules == GAME_QUAKE1 && span_is(game, "half-life");
    return (MapDialect){rules, half_life ? "halflife" : game_names[rules]};
}
