/* A recursive descent parser without a separate lexer, because what a token may be depends on where it
 * stands: a texture name can start with a brace, and a comment cannot start within quotes. */
#include "formats/map/syntax.h"

#include "formats/draw/draw.h"
#include "formats/io/encoding.h"
#include "formats/io/names.h"
#include "formats/io/number.h"

/* The sine of the angle at which a side's three points count as lying on one line. */
#define COLLINEAR_SINE 1e-12

enum { FLAG_COUNT = 3, EXTRA_NUMBER_LIMIT = 6 };

typedef struct {
    MapBuilder *builder;
    MapText *map;
    const char *at, *end;
    unsigned long line;
    bool compiled, draws;
    Names keys;
    ARRAY(uint32_t) latest_pairs; /* for each of `keys`, the pair that last had it */
} Parser;

static const char *line_word(const Parser *parser)
{
    return parser->compiled ? "entity text, line" : "line";
}

static bool allocated(Parser *parser, bool succeeded)
{
    return succeeded || error_no_memory(builder_error(parser->builder));
}

static bool looking_at(const char *at, const char *end, const char pair[2])
{
    return end - at >= 2 && at[0] == pair[0] && at[1] == pair[1];
}

static void skip_block_comment(Parser *parser)
{
    const char *at = parser->at + 2;
    for (; at < parser->end && !looking_at(at, parser->end, "*/"); at++)
        parser->line += *at == '\n';
    parser->at = at < parser->end ? at + 2 : at;
}

/* Skips space and comments, and gives the next character. */
static int peek(Parser *parser)
{
    while (parser->at < parser->end) {
        char c = *parser->at;
        if (c == '\n' || text_is_blank(c)) {
            parser->line += c == '\n';
            parser->at++;
        } else if (c == ';' || looking_at(parser->at, parser->end, "//")) {
            const char *line_end = memchr(parser->at, '\n', (size_t)(parser->end - parser->at));
            parser->at = line_end ? line_end : parser->end;
        } else if (looking_at(parser->at, parser->end, "/*")) {
            skip_block_comment(parser);
        } else {
            return (unsigned char)c;
        }
    }
    return MAP_TEXT_END;
}

static Span rest(const Parser *parser)
{
    return (Span){parser->at, (size_t)(parser->end - parser->at)};
}

/* What stands next, up to a space. Use it only to take the word or to fail: a file can be all one word. */
static Span next_word(const Parser *parser)
{
    const char *at = parser->at;
    while (at < parser->end && *at != '\n' && !text_is_blank(*at))
        at++;
    return (Span){parser->at, (size_t)(at - parser->at)};
}

static bool unexpected(Parser *parser, const char *expected)
{
    carom_error *error = builder_error(parser->builder);
    if (peek(parser) == MAP_TEXT_END)
        return error_set(error, "%s %lu: the text is cut off: it ends where %s should follow",
                         line_word(parser), parser->line - (parser->end[-1] == '\n'), expected);
    Span found = next_word(parser);
    bool last = found.bytes + found.length == parser->end;
    return error_set(error, "%s %lu: expected %s, found '%.*s'%s", line_word(parser), parser->line, expected,
                     span_shown(found), found.bytes, last ? " at the very end: is the text cut off?" : "");
}

static bool accept(Parser *parser, char mark)
{
    if (peek(parser) != mark)
        return false;
    parser->at++;
    return true;
}

static bool expect(Parser *parser, char mark)
{
    return accept(parser, mark) || unexpected(parser, (char[]){'\'', mark, '\'', 0});
}

static bool accept_keyword(Parser *parser, const char *keyword)
{
    bool found = span_starts(rest(parser), keyword);
    parser->at += found ? strlen(keyword) : 0;
    return found;
}

static bool ends_number(char c)
{
    return c == '\n' || text_is_blank(c) || c == ')' || c == ']' || c == '(' || c == '}' || c == '/' ||
           c == ';';
}

static bool read_number(Parser *parser, double *value)
{
    peek(parser);
    const char *after = text_number(parser->at, parser->end, value);
    if (after && after < parser->end && *after == ',')
        return unexpected(parser, "a number without a comma");
    if (!after || (after < parser->end && !ends_number(*after)))
        return unexpected(parser, "a number");
    if (!(fabs(*value) <= COORDINATE_LIMIT))
        return unexpected(parser, "a number no larger than 1e15");
    parser->at = after;
    return true;
}

static bool read_numbers(Parser *parser, double *values, int count)
{
    for (int i = 0; i < count; i++) {
        if (!read_number(parser, &values[i]))
            return false;
    }
    return true;
}

static bool read_tuple(Parser *parser, const char brackets[2], double *values, int count)
{
    return expect(parser, brackets[0]) && read_numbers(parser, values, count) && expect(parser, brackets[1]);
}

/* A quote after a backslash is part of the string, except last on its line, where it ends a Windows path. */
static bool last_on_line(const char *after, const char *end)
{
    const char *at = text_skip_blanks(after, end);
    if (at < end && *at == '}')
        at = text_skip_blanks(at + 1, end);
    return at == end || *at == '\n' || (at > after && looking_at(at, end, "//"));
}

static bool read_quoted(Parser *parser, Span *string)
{
    const char *first = parser->at + 1, *end = parser->end;
    unsigned long opening_line = parser->line;
    for (const char *at = first; at < end; at++) {
        if (*at == '"') {
            *string = (Span){first, (size_t)(at - first)};
            parser->at = at + 1;
            return true;
        }
        parser->line += *at == '\n';
        at += looking_at(at, end, "\\\\") || (looking_at(at, end, "\\\"") && !last_on_line(at + 2, end));
    }
    return error_set(builder_error(parser->builder), "%s %lu: the text is cut off: a quote is never closed",
                     line_word(parser), opening_line);
}

static bool read_word(Parser *parser, Span *word, const char *expected)
{
    int next = peek(parser);
    if (next == '"')
        return read_quoted(parser, word);
    *word = next_word(parser);
    if (next == MAP_TEXT_END || span_is(*word, "}"))
        return unexpected(parser, expected);
    parser->at += word->length;
    return true;
}

/* Engines take keys and values without quotes. In a .map they are the sign of a quote gone missing. */
static bool read_string(Parser *parser, Span *string, const char *expected)
{
    int next = peek(parser);
    bool allowed = next == '"' || (parser->compiled && next != '{');
    return allowed ? read_word(parser, string, expected) : unexpected(parser, expected);
}

static bool note_repeated_key(Parser *parser, const MapEntity *entity, MapPair pair)
{
    uint32_t key, index = (uint32_t)parser->map->pairs.count;
    if (!allocated(parser, names_add(&parser->keys, pair.key, &key)))
        return false;
    if (key == parser->latest_pairs.count)
        return allocated(parser, ARRAY_PUSH(parser->latest_pairs, index));
    uint32_t latest = parser->latest_pairs.items[key];
    parser->latest_pairs.items[key] = index;
    Span former = parser->map->pairs.items[latest].value;
    return latest < entity->pairs.first || span_equal(former, pair.value) ||
           builder_warn(parser->builder,
                        "%s %lu: the key \"%.*s\" is repeated; dropped its earlier value \"%.*s\"",
                        line_word(parser), parser->line, span_shown(pair.key), pair.key.bytes,
                        span_shown(former), former.bytes);
}

static bool read_pair(Parser *parser, const MapEntity *entity)
{
    MapPair pair = {0};
    return read_string(parser, &pair.key, parser->compiled ? "a key or '}'" : "a quoted key, '{' or '}'") &&
           read_string(parser, &pair.value, "a quoted value") &&
           builder_within(parser->builder, parser->map->pairs.count + 1, BUILDER_KEY_LIMIT, "entity keys") &&
           note_repeated_key(parser, entity, pair) && allocated(parser, ARRAY_PUSH(parser->map->pairs, pair));
}

/* Reads `count` numbers in parentheses, of which the first three are the point. */
static bool read_point(Parser *parser, int count, Vec *point)
{
    double numbers[5] = {0};
    bool read = read_tuple(parser, "()", numbers, count);
    *point = vec(numbers[0], numbers[1], numbers[2]);
    return read;
}

static bool read_texture_matrix(Parser *parser, MapAlignment *alignment)
{
    alignment->form = ALIGN_MATRIX;
    return expect(parser, '(') && read_tuple(parser, "()", alignment->numbers, 3) &&
           read_tuple(parser, "()", alignment->numbers + 3, 3) && expect(parser, ')');
}

static bool read_alignment(Parser *parser, MapAlignment *alignment)
{
    double *numbers = alignment->numbers;
    alignment->form = peek(parser) == '[' ? ALIGN_VALVE : ALIGN_STANDARD;
    if (alignment->form == ALIGN_STANDARD)
        return read_numbers(parser, numbers, 5);
    parser->map->valve_axes = true;
    return read_tuple(parser, "[]", numbers, 4) && read_tuple(parser, "[]", numbers + 4, 4) &&
           read_numbers(parser, numbers + 8, 3);
}

/* Hexen II has one more number here, and Daikatana three after the flags. */
static bool read_flags(Parser *parser, MapTexture *texture)
{
    double numbers[EXTRA_NUMBER_LIMIT];
    int count = 0;
    for (int next; count < EXTRA_NUMBER_LIMIT && (next = peek(parser)) != '(' && next != '}'; count++) {
        if (!text_is_digit((char)next) && next != '-' && next != '+')
            return unexpected(parser, "another side or '}'");
        if (!read_number(parser, &numbers[count]))
            return false;
    }
    if (count >= FLAG_COUNT) {
        texture->content_flags = (uint32_t)(int64_t)numbers[0];
        texture->surface_flags = (uint32_t)(int64_t)numbers[1];
    }
    *(count >= FLAG_COUNT ? &parser->map->with_flags : &parser->map->without_flags) = true;
    return true;
}

/* Some editors write nothing for a side that has no texture. */
static bool read_texture_name(Parser *parser, Span *name)
{
    *name = SPAN("");
    bool absent = peek(parser) == '[' && rest(parser).length > 1 && text_is_blank(parser->at[1]);
    return absent || read_word(parser, name, "a texture name");
}

static bool read_side(Parser *parser, bool brush_def)
{
    unsigned long line = parser->line;
    Vec a, b, c;
    MapTexture texture = {0};
    MapAlignment alignment = {0};
    if (!read_point(parser, 3, &a) || !read_point(parser, 3, &b) || !read_point(parser, 3, &c) ||
        (brush_def && !read_texture_matrix(parser, &alignment)) ||
        !read_texture_name(parser, &texture.name) || (!brush_def && !read_alignment(parser, &alignment)) ||
        !read_flags(parser, &texture))
        return false;
    Vec first = vec_sub(a, b), second = vec_sub(c, b), across = vec_cross(first, second);
    if (vec_length(across) <= COLLINEAR_SINE * vec_length(first) * vec_length(second))
        return builder_warn(parser->builder, "line %lu: skipped a side whose three points lie on one line",
                            line);
    Vec normal = vec_add(vec_unit(across), vec_all(0)); /* adding zero turns -0 into 0 */
    return builder_within(parser->builder, parser->map->sides.count + 1, BUILDER_SIDE_LIMIT, "brush sides") &&
           allocated(parser, !parser->draws || ARRAY_PUSH(parser->map->alignments, alignment)) &&
           allocated(parser,
                     ARRAY_PUSH(parser->map->sides, (MapSide){{normal, vec_dot(normal, b)}, texture}));
}

/* Reads up to and including the closing brace. */
static bool read_brush(Parser *parser, uint32_t line, bool brush_def)
{
    MapText *map = parser->map;
    MapBrush brush = {{(uint32_t)map->sides.count, 0}, line};
    while (!accept(parser, '}')) {
        if (peek(parser) != '(')
            return unexpected(parser, "a side or '}'");
        if (!read_side(parser, brush_def))
            return false;
    }
    brush.sides.count = (uint32_t)map->sides.count - brush.sides.first;
    return builder_within(parser->builder, map->brushes.count + 1, BUILDER_BRUSH_LIMIT, "brushes") &&
           allocated(parser, ARRAY_PUSH(map->brushes, brush));
}

static bool read_column(Parser *parser, uint32_t height)
{
    MapText *map = parser->map;
    if (!expect(parser, '('))
        return false;
    for (uint32_t row = 0; row < height; row++) {
        double numbers[5];
        if (!read_tuple(parser, "()", numbers, 5) ||
            !builder_within(parser->builder, map->controls.count + 1, BUILDER_VERTEX_LIMIT, "vertices") ||
            !allocated(parser, ARRAY_PUSH(map->controls, vec(numbers[0], numbers[1], numbers[2]))) ||
            !allocated(parser,
                       !parser->draws || ARRAY_PUSH(map->control_uvs, (MapUv){numbers[3], numbers[4]})))
            return false;
    }
    return expect(parser, ')');
}

static bool is_count(double number)
{
    return number >= 0 && number <= BUILDER_VERTEX_LIMIT && number == floor(number);
}

static bool read_patch(Parser *parser, uint32_t line)
{
    MapText *map = parser->map;
    MapPatch patch = {.first_control = (uint32_t)map->controls.count, .line = line};
    Vec size;
    if (!expect(parser, '{') || !read_word(parser, &patch.texture.name, "a texture name") ||
        !read_point(parser, 5, &size))
        return false;
    if (!is_count(size.x) || !is_count(size.y))
        return error_set(builder_error(parser->builder), "line %lu: a patch's size is not a count of points",
                         parser->line);
    patch.width = (uint32_t)size.x;
    patch.height = (uint32_t)size.y;
    bool read = expect(parser, '(');
    for (uint32_t column = 0; read && column < patch.width; column++)
        read = read_column(parser, patch.height);
    return read && expect(parser, ')') && expect(parser, '}') &&
           builder_within(parser->builder, map->patches.count + 1, BUILDER_BRUSH_LIMIT, "patches") &&
           allocated(parser, ARRAY_PUSH(map->patches, patch));
}

/* Reads what follows an opening brace within an entity. */
static bool read_primitive(Parser *parser)
{
    uint32_t line = (uint32_t)parser->line;
    peek(parser);
    Span next = rest(parser);
    if (span_starts(next, "brushdef3") || span_starts(next, "patchdef3") || span_starts(next, "terraindef"))
        return error_set(builder_error(parser->builder), "line %lu: %.*s is not supported", parser->line,
                         span_shown(next_word(parser)), next.bytes);
    if (accept_keyword(parser, "brushdef")) {
        parser->map->brush_def = true;
        return expect(parser, '{') && read_brush(parser, line, true) && expect(parser, '}');
    }
    if (accept_keyword(parser, "patchdef2")) {
        parser->map->patch_def = true;
        return read_patch(parser, line) && expect(parser, '}');
    }
    return read_brush(parser, line, false);
}

static bool read_entity(Parser *parser)
{
    MapText *map = parser->map;
    if (!accept(parser, '{'))
        return unexpected(parser, "the '{' of an entity");
    MapEntity entity = {.pairs.first = (uint32_t)map->pairs.count,
                        .brushes.first = (uint32_t)map->brushes.count,
                        .patches.first = (uint32_t)map->patches.count,
                        .line = (uint32_t)parser->line};
    while (!accept(parser, '}')) {
        if (!(!parser->compiled && accept(parser, '{') ? read_primitive(parser) : read_pair(parser, &entity)))
            return false;
    }
    entity.pairs.count = (uint32_t)map->pairs.count - entity.pairs.first;
    entity.brushes.count = (uint32_t)map->brushes.count - entity.brushes.first;
    entity.patches.count = (uint32_t)map->patches.count - entity.patches.first;
    return builder_within(parser->builder, map->entities.count + 1, BUILDER_ENTITY_LIMIT, "entities") &&
           allocated(parser, ARRAY_PUSH(map->entities, entity));
}

bool map_text_parse(MapBuilder *builder, Span text, bool compiled, MapText *map)
{
    *map = (MapText){0};
    Parser parser = {.builder = builder,
                     .map = map,
                     .at = text.bytes,
                     .end = text.bytes + text.length,
                     .line = 1,
                     .compiled = compiled,
                     .draws = builder_draws(builder)};
    bool read = true;
    while (read && peek(&parser) != MAP_TEXT_END)
        read = read_entity(&parser);
    names_free(&parser.keys);
    ARRAY_FREE(parser.latest_pairs);
    return read;
}

void map_text_free(MapText *map)
{
    ARRAY_FREE(map->entities);
    ARRAY_FREE(map->pairs);
    ARRAY_FREE(map->brushes);
    ARRAY_FREE(map->sides);
    ARRAY_FREE(map->patches);
    ARRAY_FREE(map->controls);
    ARRAY_FREE(map->alignments);
    ARRAY_FREE(map->control_uvs);
}

int map_text_first(Span text)
{
    Parser parser = {.at = text.bytes, .end = text.bytes + text.length};
    return peek(&parser);
}

Span map_text_value(const MapText *map, const MapEntity *entity, const char *key)
{
    for (uint32_t i = entity->pairs.count; i > 0; i--) {
        const MapPair *pair = &map->pairs.items[entity->pairs.first + i - 1];
        if (span_is(pair->key, key))
            return pair->value;
    }
    return (Span){NULL, 0};
}

/* A value that spans lines is the same whichever way they end. */
static bool define_key(MapBuilder *builder, MapPair pair)
{
    if (!memchr(pair.value.bytes, '\r', pair.value.length))
        return builder_key(builder, pair.key, pair.value);
    char *bytes = memory_allocate(pair.value.length, 1);
    if (!bytes)
        return error_no_memory(builder_error(builder));
    size_t length = 0;
    for (size_t i = 0; i < pair.value.length; i++) {
        if (pair.value.bytes[i] != '\r')
            bytes[length++] = pair.value.bytes[i];
    }
    bool added = builder_key(builder, pair.key, (Span){bytes, length});
    memory_free(bytes);
    return added;
}

bool map_text_define(MapBuilder *builder, const MapText *map, const MapEntity *entity)
{
    bool added = builder_entity(builder);
    for (uint32_t i = 0; added && i < entity->pairs.count; i++)
        added = define_key(builder, map->pairs.items[entity->pairs.first + i]);
    return added;
}

bool map_text_read_entities(MapBuilder *builder, Span text)
{
    if (text.length == 0)
        return true;
    const char *terminator = memchr(text.bytes, 0, text.length);
    Text decoded;
    if (!text_decode((Span){text.bytes, terminator ? (size_t)(terminator - text.bytes) : text.length},
                     &decoded))
        return error_no_memory(builder_error(builder));
    MapText map;
    bool read = map_text_parse(builder, decoded.span, true, &map);
    for (size_t i = 0; read && i < map.entities.count; i++)
        read = map_text_define(builder, &map, &map.entities.items[i]);
    map_text_free(&map);
    text_free(&decoded);
    return read;
}
