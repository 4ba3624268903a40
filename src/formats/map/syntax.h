/* The syntax of an editor's .map file, and of the entity text in a compiled map, which is the same without
 * brushes. Parsing gives flat lists whose spans point into the text; map.c gives them their meaning. */
#ifndef CAROM_MAP_SYNTAX_H
#define CAROM_MAP_SYNTAX_H

#include "base/memory.h"
#include "formats/builder.h"

typedef struct {
    uint32_t first, count;
} Range;

typedef struct {
    Span key, value;
} MapPair;

/* What a side or a patch is painted with. The flags are Quake 2's and 3's, and zero where absent. */
typedef struct {
    Span name;
    uint32_t content_flags, surface_flags;
} MapTexture;

typedef struct {
    Plane plane;
    MapTexture texture;
} MapSide;

/* How a texture lies on a side: the numbers in the order of the file. The standard form has two shifts, an
 * angle and two scales. Valve's has two axes, each with its shift, an angle and two scales. A brush primitive
 * has a matrix of two rows of three. */
typedef struct {
    enum { ALIGN_STANDARD, ALIGN_VALVE, ALIGN_MATRIX } form;
    double numbers[11];
} MapAlignment;

typedef struct {
    double u, v;
} MapUv;

typedef struct {
    Range sides;
    uint32_t line;
} MapBrush;

/* Its control points are listed column by column. */
typedef struct {
    MapTexture texture;
    uint32_t first_control, width, height, line;
} MapPatch;

typedef struct {
    Range pairs, brushes, patches;
    uint32_t line;
} MapEntity;

typedef struct {
    ARRAY(MapEntity) entities;
    ARRAY(MapPair) pairs;
    ARRAY(MapBrush) brushes;
    ARRAY(MapSide) sides;
    ARRAY(MapPatch) patches;
    ARRAY(Vec) controls;
    /* One for each side and for each control point, but only if the builder draws. */
    ARRAY(MapAlignment) alignments;
    ARRAY(MapUv) control_uvs;
    /* The forms that were seen. */
    bool valve_axes, brush_def, patch_def, with_flags, without_flags;
} MapText;

/* The text must be decoded. `compiled` is for a BSP's entity text. Free the result even after a failure. */
bool map_text_parse(MapBuilder *builder, Span text, bool compiled, MapText *map);
void map_text_free(MapText *map);

enum { MAP_TEXT_END = -1 };

/* The first character after any space and comments, or MAP_TEXT_END. */
int map_text_first(Span text);

/* The last value of a key, which is given in lower case. Without one, its `bytes` is NULL. */
Span map_text_value(const MapText *map, const MapEntity *entity, const char *key);

/* Adds the entity to the map builder as a definition. */
bool map_text_define(MapBuilder *builder, const MapText *map, const MapEntity *entity);

/* Reads the `{ "key" "value" }` text of a compiled map, in any encoding, into entity definitions. */
bool map_text_read_entities(MapBuilder *builder, Span text);

#endif
