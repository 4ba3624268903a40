/* The map builder collects a map as a reader finds it, in the file's own units: surface names, entity
 * definitions, and models made of brushes and triangles. Every reader fills one through these calls, so that
 * nothing else in the library knows a format. builder_finish.h then turns it into shapes.
 *
 * A call that gives false has written the reason to the builder's error: memory ran out, a limit was passed,
 * or a number is not finite. The reader then gives false too, and its caller frees the builder. */
#ifndef CAROM_BUILDER_H
#define CAROM_BUILDER_H

#include "base/error.h"
#include "base/vec.h"
#include "formats/io/text.h"

typedef struct MapBuilder MapBuilder;

enum { BUILDER_WORLD = 0, BUILDER_NO_SURFACE = 0 };

/* Given in place of a model for a brush that is in the file and counts in the stats, but never collides. */
#define BUILDER_NO_MODEL UINT32_MAX

/* What one map may hold, in all its models together. docs/maps.md lists these for users. */
enum {
    BUILDER_TRIANGLE_LIMIT = 1 << 24,
    BUILDER_VERTEX_LIMIT = 1 << 24,
    BUILDER_BRUSH_LIMIT = 1 << 20,
    BUILDER_SIDE_LIMIT = 1 << 23,
    BUILDER_SIDE_PAIR_LIMIT = 1 << 28, /* the sum of (sides of a brush) squared: its cost */
    BUILDER_MODEL_LIMIT = 1 << 16,
    BUILDER_ENTITY_LIMIT = 1 << 18,
    BUILDER_KEY_LIMIT = 1 << 21,
    BUILDER_NAME_LIMIT = 1 << 20, /* of surfaces, and of parts */
    BUILDER_TEXT_LIMIT = 1 << 26, /* bytes of names, keys and values */
    BUILDER_WARNING_LIMIT = 1000  /* later ones are only counted */
};

/* The gap that a trace leaves before a surface, at 32 units a metre, where a format has none of its own. */
#define BUILDER_DEFAULT_SKIN 0.125

/* Fills the builder from a whole file. */
typedef bool Reader(MapBuilder *builder, Span file);

carom_error *builder_error(MapBuilder *builder);

/* Whether curved patches are wanted. */
bool builder_wants_curves(const MapBuilder *builder);

/* Records the value of `map.format`, which must be a string that is never freed, and the format's
 * conventions. `up` is 'z' or 'y', `meter` is the units in a metre, and `skin` is the default gap before a
 * surface, at 32 units a metre. */
void builder_describe(MapBuilder *builder, const char *format, char up, double meter, double skin);

/* Records the value of `map.game`, which must also never be freed. */
void builder_game(MapBuilder *builder, const char *game);

bool builder_warn(MapBuilder *builder, const char *format, ...) PRINTF_LIKE;

/* Fails with "too many `what`" if the count is past the limit. `what` is a plural, such as "brushes". */
bool builder_within(MapBuilder *builder, size_t count, size_t limit, const char *what);

/* The number of a surface name. Equal names get equal numbers, and the empty one is BUILDER_NO_SURFACE. */
bool builder_surface(MapBuilder *builder, Span name, uint32_t *surface);

/* Starts an entity definition, and adds a key to the latest. */
bool builder_entity(MapBuilder *builder);
bool builder_key(MapBuilder *builder, Span key, Span value);

/* Marks the latest definition as one that a compiler would drop: it is listed, and never spawned. */
void builder_omit_entity(MapBuilder *builder);

/* Adds a brush model. They are numbered from 1, and model n is named "*n". BUILDER_WORLD always exists. */
bool builder_model(MapBuilder *builder, uint32_t *model);

typedef struct {
    const Plane *planes; /* facing out; the normals need not have unit length */
    const uint32_t *surfaces;
    size_t count;
    uint32_t contents; /* with none, it counts toward the bounds and is never hit */
    uint32_t line;     /* for the warning if it is degenerate: its line in a text file, else 0 */
    bool derived;      /* made by the reader, not stored in the file: if degenerate, dropped silently */
} BuilderBrush;

/* Copies the brush into a model. Models may be filled in any order. */
bool builder_brush(MapBuilder *builder, uint32_t model, const BuilderBrush *brush);

/* Adds a vertex to a model and gives its index there. */
bool builder_vertex(MapBuilder *builder, uint32_t model, Vec position, uint32_t *index);

/* The corners run anticlockwise seen from the front. */
bool builder_triangle(MapBuilder *builder, uint32_t model, const uint32_t corners[3], uint32_t surface,
                      uint32_t contents);

/* The world model's triangles from here on belong to the named part: an OBJ object or a glTF node. A name
 * may recur, and the empty name is no part. */
bool builder_part(MapBuilder *builder, Span name);

#endif
