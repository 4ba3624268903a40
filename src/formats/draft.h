/* A draft is a map as a reader found it, in the file's own units: surfaces, entity definitions, and models
 * made of planes and triangles. Every reader fills one through these calls and knows nothing else of the
 * library. Finishing it converts the units, applies overrides and builds the shapes.
 *
 * Each call that gives false has written the reason to the draft's error: no memory, a limit passed, or a
 * number that is not finite. The reader then gives false too, and the caller frees the draft. */
#ifndef CAROM_DRAFT_H
#define CAROM_DRAFT_H

#include "base/error.h"
#include "base/vec.h"
#include "formats/text.h"

typedef struct Draft Draft;

enum { DRAFT_WORLD = 0, DRAFT_NO_SURFACE = 0 };

/* In place of a model: the brush is in the file and counts in the stats, but is part of nothing. */
#define DRAFT_NO_MODEL UINT32_MAX

/* What one map may hold, in all its models together. docs/maps.md lists these for users. */
enum {
    DRAFT_TRIANGLE_LIMIT = 1 << 24,
    DRAFT_VERTEX_LIMIT = 1 << 24,
    DRAFT_BRUSH_LIMIT = 1 << 20,
    DRAFT_SIDE_LIMIT = 1 << 23,
    DRAFT_SIDE_PAIR_LIMIT = 1 << 28, /* a brush takes time by the square of its sides: their sum */
    DRAFT_MODEL_LIMIT = 1 << 16,
    DRAFT_ENTITY_LIMIT = 1 << 18,
    DRAFT_KEY_LIMIT = 1 << 21,
    DRAFT_NAME_LIMIT = 1 << 20, /* of surfaces, and of parts */
    DRAFT_TEXT_LIMIT = 1 << 26, /* bytes of names, keys and values */
    DRAFT_WARNING_LIMIT = 1000  /* later ones are only counted */
};

/* What a reader is. */
typedef bool Reader(Draft *draft, Span file);

carom_error *draft_error(Draft *draft);

/* Whether curved patches are wanted. */
bool draft_wants_curves(const Draft *draft);

/* Names the format, with a string that lives for ever, and its conventions. `up` is 'z' or 'y'; `skin` is
 * the default gap at 32 units a metre. */
void draft_describe(Draft *draft, const char *format, char up, double meter, double skin);

bool draft_warn(Draft *draft, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Fails unless `count` of `what`, a plural, is within the limit. */
bool draft_within(Draft *draft, size_t count, size_t limit, const char *what);

/* The number of a surface name. Equal names get equal numbers, and the empty one is DRAFT_NO_SURFACE. */
bool draft_surface(Draft *draft, Span name, uint32_t *surface);

/* Starts an entity definition, and adds a key to the latest. */
bool draft_entity(Draft *draft);
bool draft_key(Draft *draft, Span key, Span value);

/* Marks the latest definition as one that a compiler would drop: it is listed, and never spawned. */
void draft_omit_entity(Draft *draft);

/* Reads the `{ "key" "value" }` text of a compiled map into entity definitions. */
bool draft_entity_text(Draft *draft, Span text);

/* Adds a brush model. They are numbered from 1, and model n is named "*n". DRAFT_WORLD always exists. */
bool draft_model(Draft *draft, uint32_t *model);

typedef struct {
    const Plane *planes; /* facing out; the normals need not have unit length */
    const uint32_t *surfaces;
    size_t count;
    uint32_t contents; /* with none, it counts toward the bounds and is never hit */
    uint32_t line;     /* for the warning if it is degenerate: its line in a text file, else 0 */
    bool derived;      /* made by the reader, not stored in the file: if degenerate, dropped silently */
} DraftBrush;

/* Copies the brush into a model. Models may be filled in any order. */
bool draft_brush(Draft *draft, uint32_t model, const DraftBrush *brush);

/* Adds a vertex to a model and gives its index there. */
bool draft_vertex(Draft *draft, uint32_t model, Vec position, uint32_t *index);

/* The corners run anticlockwise seen from the front. */
bool draft_triangle(Draft *draft, uint32_t model, const uint32_t corners[3], uint32_t surface,
                    uint32_t contents);

/* The world model's triangles from here on belong to the named part: an OBJ object or a glTF node. A name
 * may recur, and the empty name is no part. */
bool draft_part(Draft *draft, Span name);

#endif
