/* A file is a list of statements, one a line unless a backslash continues it. It is read twice: for the
 * vertices and then for the faces, since a face may name a vertex that comes after it. */
#include "formats/mesh/obj.h"

#include "formats/draw/obj_faces.h"
#include "formats/io/number.h"
#include "formats/mesh/polygon.h"

/* How many statements may come before one that only an OBJ file would have. */
enum { DETECT_STATEMENTS = 32 };
enum { NUMBER_LENGTH_LIMIT = 64 };

typedef struct {
    const char *at, *end; /* what is left of the statement */
    const char *next, *file_end;
    Span keyword;
    unsigned line, next_line;
} Scanner;

typedef struct {
    MapBuilder *builder;
    Scanner scanner;
    ARRAY(Vec) vertices;
    ARRAY(uint32_t) face;
    Polygons polygons;
    size_t vertices_passed; /* negative indices count back from here */
    uint32_t surface;
    ObjFaces drawn;
    bool draws, has_objects, warned_of_lines, warned_of_curves;
} Obj;

static Scanner scanner_for(Span text)
{
    return (Scanner){.next = text.bytes, .file_end = text.bytes + text.length, .next_line = 1};
}

static bool is_gap(char c)
{
    return (unsigned char)c <= ' ' || c == '\\';
}

/* False at the end of the statement, or at a comment. */
static bool has_word(Scanner *scanner)
{
    while (scanner->at < scanner->end && is_gap(*scanner->at))
        scanner->at++;
    return scanner->at < scanner->end && *scanner->at != '#';
}

/* A comment may follow without a gap, but not after a point: Windows prints infinity as 1.#INF. */
static Span take_word(Scanner *scanner)
{
    const char *start = scanner->at;
    while (scanner->at < scanner->end && !is_gap(*scanner->at) &&
           (*scanner->at != '#' || scanner->at[-1] == '.'))
        scanner->at++;
    return (Span){start, (size_t)(scanner->at - start)};
}

static Span trimmed(const char *start, const char *end)
{
    while (start < end && text_is_blank(*start))
        start++;
    while (start < end && text_is_blank(end[-1]))
        end--;
    return (Span){start, (size_t)(end - start)};
}

/* Adds a line to the statement, and tells whether another follows. */
static bool take_line(Scanner *scanner)
{
    const char *start = scanner->next, *newline = memchr(start, '\n', (size_t)(scanner->file_end - start));
    scanner->end = newline ? newline : scanner->file_end;
    scanner->next = newline ? newline + 1 : scanner->file_end;
    scanner->next_line++;
    Span line = trimmed(start, scanner->end);
    return line.length > 0 && line.bytes[line.length - 1] == '\\' && !memchr(line.bytes, '#', line.length);
}

static bool next_statement(Scanner *scanner)
{
    while (scanner->next < scanner->file_end) {
        scanner->at = scanner->next;
        scanner->line = scanner->next_line;
        while (take_line(scanner))
            continue;
        if (has_word(scanner)) {
            scanner->keyword = take_word(scanner);
            return true;
        }
    }
    return false;
}

static bool keyword_is(const Scanner *scanner, char letter)
{
    return scanner->keyword.length == 1 && (scanner->keyword.bytes[0] | ('a' - 'A')) == letter;
}

/* `words` ends with NULL. */
static bool keyword_among(const Scanner *scanner, const char *const *words)
{
    while (*words && !span_is(scanner->keyword, *words))
        words++;
    return *words != NULL;
}

/* Names may hold spaces and number signs: "Material #25". */
static Span take_name(const Scanner *scanner)
{
    return trimmed(scanner->at, scanner->end);
}

static bool refuse(Obj *obj, Span word, const char *why)
{
    return error_set(builder_error(obj->builder), "line %u: \"%.*s\" %s", obj->scanner.line, span_shown(word),
                     word.bytes, why);
}

static bool warn(Obj *obj, const char *what)
{
    return builder_warn(obj->builder, "line %u: %s", obj->scanner.line, what);
}

/* Some exporters write a decimal comma. Only blanks separate numbers in OBJ, so 1,5 has one meaning. */
static bool number_with_comma(Span word, double *value)
{
    char copy[NUMBER_LENGTH_LIMIT];
    const char *comma = memchr(word.bytes, ',', word.length);
    if (!comma || comma == word.bytes + word.length - 1 || word.length > sizeof copy)
        return false;
    memcpy(copy, word.bytes, word.length);
    copy[comma - word.bytes] = '.';
    return span_number((Span){copy, word.length}, value);
}

static bool read_coordinate(Obj *obj, double *value)
{
    if (!has_word(&obj->scanner))
        return error_set(builder_error(obj->builder), "line %u: a vertex needs three numbers",
                         obj->scanner.line);
    Span word = take_word(&obj->scanner);
    if (!span_number(word, value) && !number_with_comma(word, value))
        return refuse(obj, word, "is not a finite number");
    return fabs(*value) <= COORDINATE_LIMIT / 3 || refuse(obj, word, "is too large for a coordinate");
}

/* A weight or a colour may follow the position. */
static bool read_vertex(Obj *obj)
{
    Vec position = {0};
    uint32_t index;
    return read_coordinate(obj, &position.x) && read_coordinate(obj, &position.y) &&
           read_coordinate(obj, &position.z) &&
           builder_vertex(obj->builder, BUILDER_WORLD, position, &index) &&
           (ARRAY_PUSH(obj->vertices, position) || error_no_memory(builder_error(obj->builder)));
}

/* The list that the statement adds to, if it is a `vt` or `vn` and those are wanted. */
static ObjAttributes *attributes_of(Obj *obj)
{
    if (!obj->draws)
        return NULL;
    Span keyword = obj->scanner.keyword;
    return span_is(keyword, "vt") ? &obj->drawn.uvs : span_is(keyword, "vn") ? &obj->drawn.normals : NULL;
}

/* What is not a number is kept as NaN, and gets a warning if a face uses it. */
static bool read_attribute(Obj *obj, ObjAttributes *attributes)
{
    double numbers[3] = {0};
    for (size_t i = 0; i < 3 && has_word(&obj->scanner); i++) {
        Span word = take_word(&obj->scanner);
        if (!span_number(word, &numbers[i]) && !number_with_comma(word, &numbers[i]))
            numbers[i] = NAN;
    }
    return builder_within(obj->builder, attributes->list.count + 1, BUILDER_VERTEX_LIMIT,
                          "texture coordinates or normals") &&
           (ARRAY_PUSH(attributes->list, vec(numbers[0], numbers[1], numbers[2])) ||
            error_no_memory(builder_error(obj->builder)));
}

static bool read_vertices(Obj *obj)
{
    while (next_statement(&obj->scanner)) {
        if (keyword_is(&obj->scanner, 'v') && !read_vertex(obj))
            return false;
        ObjAttributes *attributes = attributes_of(obj);
        if (attributes && !read_attribute(obj, attributes))
            return false;
        if (keyword_is(&obj->scanner, 'o') && take_name(&obj->scanner).length > 0)
            obj->has_objects = true;
    }
    return true;
}

/* A corner is v, v/t, v//n or v/t/n, and only v matters to collision. */
static bool read_corner(Obj *obj)
{
    Span word = take_word(&obj->scanner);
    bool backward = word.bytes[0] == '-';
    size_t first = backward || word.bytes[0] == '+', at = first;
    uint64_t number = 0;
    for (; at < word.length && text_is_digit(word.bytes[at]); at++)
        if (number <= UINT32_MAX)
            number = number * 10 + (uint64_t)(word.bytes[at] - '0');
    if (at == first || (at < word.length && word.bytes[at] != '/'))
        return refuse(obj, word, "is not a corner of a face");
    if (number == 0 || number > (backward ? obj->vertices_passed : obj->vertices.count))
        return refuse(obj, word, "names a vertex that the file does not have");
    uint32_t vertex = (uint32_t)(backward ? obj->vertices_passed - number : number - 1);
    if (obj->draws && !obj_faces_corner(obj->builder, &obj->drawn, obj->vertices.items[vertex],
                                        (Span){word.bytes + at, word.length - at}, obj->scanner.line))
        return false;
    return ARRAY_PUSH(obj->face, vertex) || error_no_memory(builder_error(obj->builder));
}

static bool report_cut(Obj *obj, PolygonStatus status)
{
    switch (status) {
    case POLYGON_CUT:
        return true;
    case POLYGON_FLAT:
        return warn(obj, "skipped a face without area");
    case POLYGON_TANGLED:
        return warn(obj, "a face crosses itself, so its triangles may cover the wrong area");
    case POLYGON_TOO_HARD:
        return error_set(builder_error(obj->builder),
                         "line %u: concave faces with this many corners are past the limit; export triangles",
                         obj->scanner.line);
    default:
        return error_no_memory(builder_error(obj->builder));
    }
}

static bool read_face(Obj *obj)
{
    for (obj->face.count = obj->drawn.corners.count = 0; has_word(&obj->scanner);)
        if (!read_corner(obj))
            return false;
    if (obj->face.count < 3)
        return warn(obj, "skipped a face with fewer than three corners");
    Polygons *polygons = &obj->polygons;
    if (!report_cut(obj,
                    polygon_cut(polygons, obj->vertices.items, obj->face.items, (uint32_t)obj->face.count)))
        return false;
    for (size_t i = 0; i < polygons->triangles.count; i += 3)
        if (!builder_triangle(obj->builder, BUILDER_WORLD, polygons->triangles.items + i, obj->surface,
                              CAROM_SOLID))
            return false;
    return !obj->draws || obj_faces_draw(obj->builder, &obj->drawn);
}

static bool warn_once(Obj *obj, bool *warned, const char *what)
{
    bool already = *warned;
    *warned = true;
    return already || warn(obj, what);
}

static bool skip_statement(Obj *obj)
{
    static const char *const harmless[] = {
        "vn",     "vt",     "s",        "o",        "g",          "mtllib",    "vp",   "mg",
        "usemap", "maplib", "lod",      "deg",      "parm",       "end",       "sp",   "con",
        "cstype", "bevel",  "c_interp", "d_interp", "shadow_obj", "trace_obj", "bmat", "step",
        "trim",   "hole",   "scrv",     "ctech",    "stech",      NULL};
    static const char *const curves[] = {"curv", "curv2", "surf", NULL};
    const Scanner *scanner = &obj->scanner;
    if (keyword_among(scanner, harmless))
        return true;
    if (keyword_is(scanner, 'l') || keyword_is(scanner, 'p'))
        return warn_once(obj, &obj->warned_of_lines, "skipped lines and points, here and below");
    if (keyword_among(scanner, curves))
        return warn_once(obj, &obj->warned_of_curves,
                         "skipped free-form curves and surfaces, here and below");
    return builder_warn(obj->builder, "line %u: skipped the unknown statement \"%.*s\"", scanner->line,
                        span_shown(scanner->keyword), scanner->keyword.bytes);
}

/* Many exporters write each object as a group, so groups are the parts of a file that has no objects. */
static bool read_statement(Obj *obj)
{
    const Scanner *scanner = &obj->scanner;
    if (keyword_is(scanner, 'f'))
        return read_face(obj);
    if (keyword_is(scanner, 'v')) {
        obj->vertices_passed++;
        return true;
    }
    if (keyword_is(scanner, obj->has_objects ? 'o' : 'g'))
        return builder_part(obj->builder, take_name(scanner));
    if (span_is(scanner->keyword, "usemtl")) {
        obj->drawn.material = take_name(scanner);
        return builder_surface(obj->builder, obj->drawn.material, &obj->surface);
    }
    ObjAttributes *attributes = attributes_of(obj);
    if (attributes)
        attributes->passed++;
    return skip_statement(obj);
}

bool obj_read(MapBuilder *builder, Span file)
{
    builder_describe(builder, "obj", 'y', 1, BUILDER_DEFAULT_SKIN);
    Obj obj = {.builder = builder, .scanner = scanner_for(file), .surface = BUILDER_NO_SURFACE};
    obj.draws = builder_draws(builder);
    obj.drawn.material = SPAN("");
    bool read = read_vertices(&obj);
    obj.scanner = scanner_for(file);
    while (read && next_statement(&obj.scanner))
        read = read_statement(&obj);
    if (read && obj.polygons.triangles.count == 0)
        read = builder_warn(builder, "the file has no faces");
    ARRAY_FREE(obj.vertices);
    ARRAY_FREE(obj.face);
    polygons_free(&obj.polygons);
    obj_faces_free(&obj.drawn);
    return read;
}

bool obj_detect(Span text)
{
    static const char *const numeric[] = {"v", "vn", "vt", "f", NULL};
    static const char *const named[] = {"mtllib", "usemtl", NULL};
    Scanner scanner = scanner_for(text);
    double number;
    for (int i = 0; i < DETECT_STATEMENTS && next_statement(&scanner); i++)
        if (keyword_among(&scanner, named) || (keyword_among(&scanner, numeric) && has_word(&scanner) &&
                                               text_number(scanner.at, scanner.end, &number)))
            return true;
    return false;
}
