/* Checked access to a compiled map, which is a directory of lumps. A lump is an array of little-endian
 * records.
 *
 * Only the first failure is reported: after it, `failed` stays set and bsp_spend gives false, which ends
 * every loop. Two budgets keep the time and memory of a load in proportion to the size of the file. bsp_claim
 * limits how often a lump's records are used, and bsp_spend limits the geometric work. */
#ifndef CAROM_BSP_FILE_H
#define CAROM_BSP_FILE_H

#include "formats/builder.h"

typedef enum {
    BSP_NARROW,       /* 16-bit indices */
    BSP_HALF_LIFE,    /* the same records, other hulls */
    BSP_WIDE_INDICES, /* 32-bit indices */
    BSP_WIDE          /* 32-bit indices, and boxes of floats */
} BspVariant;

typedef struct {
    MapBuilder *builder;
    Span file;
    BspVariant variant;
    const uint8_t *directory;
    size_t end_of_lumps;
    uint64_t work_left;
    bool failed;
} Bsp;

typedef struct {
    const char *name; /* of one record */
    const uint8_t *bytes;
    size_t count, record_size;
    uint64_t claimed;
} Lump;

/* The path from the root of a BSP tree to a node, as a linked list on the stack of the recursion. */
typedef struct NodePath {
    const struct NodePath *parent;
    const uint8_t *node;
} NodePath;

INLINE uint32_t bsp_u16(const uint8_t *at)
{
    return at[0] | (uint32_t)at[1] << 8;
}

INLINE uint32_t bsp_u32(const uint8_t *at)
{
    return bsp_u16(at) | bsp_u16(at + 2) << 16;
}

INLINE size_t bsp_index_size(const Bsp *bsp)
{
    return bsp->variant >= BSP_WIDE_INDICES ? 4 : 2;
}

/* Reads element `which` of an array of indices, which are 16 or 32 bits wide by the variant. */
INLINE uint32_t bsp_index(const Bsp *bsp, const uint8_t *fields, size_t which)
{
    return bsp_index_size(bsp) == 4 ? bsp_u32(fields + 4 * which) : bsp_u16(fields + 2 * which);
}

Bsp bsp_start(MapBuilder *builder, Span file, BspVariant variant);

/* These give false if the load has failed, now or before. bsp_check takes the result of a call to the map
 * builder, and bsp_need that of an allocation. For bsp_spend, a step is about one test of a point against a
 * plane. */
bool bsp_fail(Bsp *bsp, const char *format, ...) PRINTF_LIKE;
bool bsp_check(Bsp *bsp, bool succeeded);
bool bsp_need(Bsp *bsp, bool allocated);
bool bsp_within(Bsp *bsp, size_t count, size_t limit, const char *what);
bool bsp_spend(Bsp *bsp, uint64_t steps);

/* Checks that the directory, which starts at byte `offset`, and all its lumps lie in the file. */
bool bsp_directory(Bsp *bsp, size_t offset, size_t lump_count);

/* A lump of the checked directory. It is empty after a failure. */
Lump bsp_lump(Bsp *bsp, size_t number, const char *name, size_t record_size);

/* These give NULL on failure. bsp_claim is for a range of records that should have one user, such as the
 * sides of a brush. It counts them, so that a file cannot multiply its size by naming the same range many
 * times. */
const uint8_t *bsp_record(Bsp *bsp, const Lump *lump, uint32_t index);
const uint8_t *bsp_claim(Bsp *bsp, Lump *lump, uint32_t first, uint32_t count);

/* Steps down to a node, unless that closes a cycle or goes too deep. */
bool bsp_descend(Bsp *bsp, Lump *nodes, uint32_t index, const NodePath *parent, NodePath *path);

/* It may not be finite. */
double bsp_float(const uint8_t *at);

/* A point is three floats, and a plane is four. Numbers that are not finite are refused, and the plane's
 * normal is scaled to unit length. */
bool bsp_point(Bsp *bsp, const uint8_t *at, Vec *point);
bool bsp_plane(Bsp *bsp, const uint8_t *at, Plane *plane);
bool bsp_plane_at(Bsp *bsp, const Lump *planes, uint32_t index, Plane *plane);

/* The name in a field of `size` bytes, and its surface number. */
Span bsp_name(const uint8_t *bytes, size_t size);
bool bsp_surface(Bsp *bsp, const uint8_t *name, size_t size, uint32_t *surface);

/* Reads the entities, which every family keeps in its first lump. */
bool bsp_entities(Bsp *bsp);

/* Calls `read` for each record of the model lump, with the number of the builder's model for it. */
bool bsp_models(Bsp *bsp, const Lump *models,
                bool (*read)(void *reader, const uint8_t *record, uint32_t model), void *reader);

#endif
