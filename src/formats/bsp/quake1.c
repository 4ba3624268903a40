/* Quake 1 and Half-Life keep no brushes, unless a BSPX BRUSHLIST adds them. A model has one BSP tree that
 * classifies points, whose filled leaves become brushes here. It also has a hull for each size of box: a BSP
 * tree of the level grown by that box, which classifies the box's origin. */
#include "formats/bsp/quake1.h"

#include "formats/bsp/bspx.h"
#include "formats/bsp/quake1_clip.h"
#include "formats/bsp/quake1_faces.h"
#include "formats/draw/bsp_faces.h"

enum { LUMP_COUNT = 15, MODEL_SIZE = 64, HEXEN_MODEL_SIZE = 80 };

/* Byte offsets within records. */
enum { MODEL_HIGH = 12, MODEL_ROOTS = 36, MODEL_FACES = 56, HEXEN_MODEL_FACES = 72, NODE_CHILDREN = 4 };

/* What a leaf holds. */
enum { SOLID = -2, WATER = -3, SLIME = -4, LAVA = -5, SKY = -6, CLIP = -8, LADDER = -16 };
enum { FIRST_CURRENT = -9, LAST_CURRENT = -14 };

/* Map units. Compilers store a model's box this much too small on every side. */
#define BOX_SHORTFALL 1.0
/* Map units. This much of the solid void around a level is kept, to stop what flies out through the sky. */
#define VOID_DEPTH 0.01

typedef struct {
    Bsp *bsp;
    FaceLumps lumps;
    Lump nodes, clip_nodes, leaves;
    ListedBrushes *listed; /* for each model */
} Quake1;

typedef struct {
    Quake1 *map;
    bool is_hull;
    Cells *cells; /* takes the filled leaves of the point tree, or the empty ones of a hull */
} Traversal;

static uint32_t contents_of(int32_t kind)
{
    switch (kind) {
    case SOLID:
        return CAROM_SOLID;
    case WATER:
        return CAROM_WATER;
    case SLIME:
        return CAROM_SLIME;
    case LAVA:
        return CAROM_LAVA;
    case SKY:
        return CAROM_SKY;
    case CLIP:
        return QUAKE1_CLIP;
    case LADDER:
        return CAROM_LADDER;
    default:
        return kind <= FIRST_CURRENT && kind >= LAST_CURRENT ? CAROM_WATER : 0;
    }
}

/* Large maps use the whole 16 bits for nodes, so a number is negative only if no node has it. */
static int32_t child_of(const Bsp *bsp, const Lump *nodes, const uint8_t *node, size_t side)
{
    uint32_t child = bsp_index(bsp, node + NODE_CHILDREN, side);
    return bsp_index_size(bsp) == 2 && child >= nodes->count ? (int16_t)child : (int32_t)child;
}

/* The contents of the cell to make of a leaf, or 0 to make none. In a hull, a negative child is itself the
 * kind of leaf. In the point tree, it is the bitwise complement of an index into the leaf lump. */
static uint32_t leaf_contents(const Traversal *traversal, int32_t child)
{
    if (traversal->is_hull)
        return contents_of(child) & (CAROM_SHOT | QUAKE1_CLIP) ? 0 : CAROM_ALL;
    const uint8_t *leaf = bsp_record(traversal->map->bsp, &traversal->map->leaves, ~(uint32_t)child);
    return leaf ? contents_of((int32_t)bsp_u32(leaf)) : 0;
}

/* Splits the solid, which it takes over, by each node's plane on the way down, so that every leaf gets its
 * convex cell. A branch that gets no space has a NULL solid, and is still checked for damage. */
/* NOLINTNEXTLINE(misc-no-recursion): bsp_descend bounds the depth. */
static void traverse(const Traversal *traversal, int32_t child, const NodePath *parent, Polytope *solid)
{
    Bsp *bsp = traversal->map->bsp;
    Lump *nodes = traversal->is_hull ? &traversal->map->clip_nodes : &traversal->map->nodes;
    uint32_t contents = child < 0 ? leaf_contents(traversal, child) : 0;
    NodePath path;
    Plane plane;
    if (contents != 0) {
        cells_add(bsp, traversal->cells, solid, contents);
    } else if (child >= 0 && bsp_descend(bsp, nodes, (uint32_t)child, parent, &path) &&
               bsp_plane_at(bsp, &traversal->map->lumps.planes, bsp_u32(path.node), &plane)) {
        Polytope *front = NULL, *back = NULL;
        if (vec_equal(plane.normal, vec_all(0)))
            bsp_fail(bsp, "the plane of %s %ld has no normal", nodes->name, (long)child);
        if (solid)
            cell_split(bsp, solid, plane, &front, &back);
        traverse(traversal, child_of(bsp, nodes, path.node, 0), &path, front);
        traverse(traversal, child_of(bsp, nodes, path.node, 1), &path, back);
    } else {
        memory_free(solid);
    }
}

static void read_tree(Quake1 *map, const uint8_t *record, size_t tree, Bounds bounds, Cells *cells)
{
    Plane planes[6];
    planes_of_box(bounds, planes);
    Traversal traversal = {map, tree > 0, cells};
    traverse(&traversal, (int32_t)bsp_u32(record + MODEL_ROOTS + 4 * tree), NULL,
             cell_from_planes(map->bsp, planes, 6));
    cells_merge(map->bsp, cells, cell_union, NULL);
}

/* Only the smallest hull is read. The others are the same level grown by larger boxes, so the clip brushes
 * that explain it explain them too. */
static void recover_clips(Quake1 *map, const uint8_t *record, Bounds bounds, const Cells *cells, Cells *clips)
{
    bool crouches = map->bsp->variant == BSP_HALF_LIFE;
    ClipHull hull = {.box = {{-16, -16, crouches ? -18 : -24}, {16, 16, crouches ? 18 : 32}}};
    Bounds origins = {vec_sub(bounds.low, hull.box.high), vec_sub(bounds.high, hull.box.low)};
    read_tree(map, record, crouches ? 3 : 1, bounds_grow(origins, vec_all(BOX_SHORTFALL)), &hull.empty);
    quake1_recover_clips(map->bsp, &hull, cells, bounds, clips);
    cells_free(&hull.empty);
}

static bool add_brush(Bsp *bsp, const Faces *faces, BuilderBrush brush, Bounds bounds, uint32_t model)
{
    uint32_t surfaces[POLYTOPE_PLANE_LIMIT];
    brush.surfaces = surfaces;
    if (brush.contents == QUAKE1_CLIP) {
        if (!bsp_check(bsp, builder_surface(bsp->builder, SPAN("clip"), &surfaces[0])))
            return false;
        for (size_t i = 1; i < brush.count; i++)
            surfaces[i] = surfaces[0];
    } else if (!faces_name(bsp, faces, &brush, bounds, surfaces)) {
        return false;
    }
    return bsp_check(bsp, builder_brush(bsp->builder, model, &brush));
}

static void add_cells(Bsp *bsp, const Faces *faces, const Cells *cells, uint32_t model)
{
    for (size_t i = 0; i < cells->list.count && !bsp->failed; i++) {
        Cell cell = cells->list.items[i];
        if (cell.solid)
            add_brush(bsp, faces, cell_brush(cell), polytope_bounds(cell.solid), model);
    }
}

static void derive_brushes(Quake1 *map, const uint8_t *record, Faces *faces, uint32_t model)
{
    Bsp *bsp = map->bsp;
    Bounds bounds;
    if (!bsp_point(bsp, record, &bounds.low) || !bsp_point(bsp, record + MODEL_HIGH, &bounds.high))
        return;
    bounds = bounds_grow(bounds, vec_all(BOX_SHORTFALL));
    Cells cells = {0}, clips = {0};
    read_tree(map, record, 0, bounds_grow(bounds, vec_all(VOID_DEPTH)), &cells);
    cells_confine(bsp, &cells, bounds);
    if (map->clip_nodes.count > 0)
        recover_clips(map, record, bounds, &cells, &clips);
    faces_drop_behind_sky(bsp, faces, &cells);
    faces_divide(bsp, faces, &cells);
    add_cells(bsp, faces, &cells, model);
    add_cells(bsp, faces, &clips, model);
    cells_free(&cells);
    cells_free(&clips);
}

static NOINLINE void add_listed_brushes(Quake1 *map, const Faces *faces, uint32_t model)
{
    ListedBrush listed;
    while (bspx_next_brush(map->bsp, &map->listed[model], &listed)) {
        BuilderBrush brush = {listed.planes, .count = listed.count, contents_of(listed.kind)};
        add_brush(map->bsp, faces, brush, listed.bounds, model);
    }
}

static bool read_model(void *reader, const uint8_t *record, uint32_t model)
{
    Quake1 *map = reader;
    Faces faces = {0};
    if (faces_read(map->bsp, &map->lumps, bsp_u32(record + MODEL_FACES), bsp_u32(record + MODEL_FACES + 4),
                   &faces)) {
        if (map->listed[model].next)
            add_listed_brushes(map, &faces, model);
        else
            derive_brushes(map, record, &faces, model);
    }
    faces_free(&faces);
    return !map->bsp->failed;
}

/* Hexen II has Quake's version number, and longer models: the world's face count is found further on. */
static bool is_hexen(const Lump *model_bytes, size_t face_count)
{
    if (model_bytes->count == 0 || model_bytes->count % HEXEN_MODEL_SIZE != 0)
        return false;
    uint32_t faces = bsp_u32(model_bytes->bytes + HEXEN_MODEL_FACES + 4);
    return bsp_u32(model_bytes->bytes + MODEL_FACES + 4) == 0 && faces > 0 && faces <= face_count;
}

static void find_lumps(Quake1 *map)
{
    Bsp *bsp = map->bsp;
    bool narrow = bsp_index_size(bsp) == 2, wide = bsp->variant == BSP_WIDE;
    map->lumps.planes = bsp_lump(bsp, 1, "plane", 20);
    map->lumps.textures = bsp_lump(bsp, 2, "texture", 1);
    map->lumps.vertices = bsp_lump(bsp, 3, "vertex", 12);
    map->nodes = bsp_lump(bsp, 5, "node", narrow ? 24 : wide ? 44 : 32);
    map->lumps.mappings = bsp_lump(bsp, 6, "texture mapping", 40);
    map->lumps.faces = bsp_lump(bsp, 7, "face", narrow ? 20 : 28);
    map->clip_nodes = bsp_lump(bsp, 9, "clip node", narrow ? 8 : 12);
    map->leaves = bsp_lump(bsp, 10, "leaf", narrow ? 28 : wide ? 44 : 32);
    map->lumps.edges = bsp_lump(bsp, 12, "edge", narrow ? 4 : 8);
    map->lumps.face_edges = bsp_lump(bsp, 13, "face edge", 4);
}

bool quake1_read(Bsp *bsp)
{
    if (!bsp_directory(bsp, 4, LUMP_COUNT))
        return false;
    Quake1 map = {.bsp = bsp};
    find_lumps(&map);
    Lump models = bsp_lump(bsp, 14, "model", 1);
    if (is_hexen(&models, map.lumps.faces.count))
        return bsp_fail(bsp, "Hexen II maps are not supported");
    models = bsp_lump(bsp, 14, "model", MODEL_SIZE);
    map.listed = memory_zeroed(models.count, sizeof *map.listed);
    bool read = bsp_need(bsp, map.listed != NULL) && bsp_entities(bsp) &&
                bspx_find_brushes(bsp, map.listed, models.count) &&
                bsp_models(bsp, &models, read_model, &map) && draw_quake1(bsp, &map.lumps, &models);
    memory_free(map.listed);
    return read;
}
