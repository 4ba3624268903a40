/* Finishing a model: its triangles are paired into quads, the BVH is built over those and the brushes, and
 * the triangles are packed. */
#include "broadphase/model.h"

#include <stdlib.h>

/* A model has an origin of its own if it lies more than this many of its sizes from zero. */
static const double FAR_SIZES = 4;

/* The narrowphase rounds by less than this share of a coordinate. */
static const double SLACK_SHARE = 0x1p-48;

enum { ORIGIN_SAMPLES = 31 };

INLINE void given_corners(const Model *model, size_t triangle, Vec corners[3])
{
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++)
        corners[i] = model->vertices.items[model->triangles.items[triangle].corners[i]];
}

static Vec point_of_piece(const Model *model, size_t piece)
{
    size_t brush_count = model->brushes.list.count;
    return piece < brush_count
               ? bounds_center(model->brushes.list.items[piece].box)
               : model->vertices.items[model->triangles.items[piece - brush_count].corners[0]];
}

static int ascending(const void *first, const void *second)
{
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

/* The median of a sample, and its spread between the quartiles: a few stray pieces move neither. */
static double origin_along(const Model *model, size_t pieces, int axis)
{
    double sample[ORIGIN_SAMPLES];
    size_t count = pieces < ORIGIN_SAMPLES ? pieces : ORIGIN_SAMPLES;
    for (size_t i = 0; i < count; i++)
        sample[i] = vec_at(point_of_piece(model, (2 * i + 1) * pieces / (2 * count)), axis);
    qsort(sample, count, sizeof *sample, ascending);
    double median = sample[count / 2], size = sample[3 * count / 4] - sample[count / 4];
    return fabs(median) > FAR_SIZES * size ? median : 0;
}

static BvhLeaf leaf_of(const Model *model, Bounds bounds, uint32_t item, uint32_t contents)
{
    return bvh_leaf(bounds_shift(bounds, vec_negate(model->origin)), item, contents);
}

static size_t list_brushes(Model *model, BvhLeaf *leaves)
{
    size_t count = 0;
    for (uint32_t piece = 0; piece < model->brushes.list.count; piece++) {
        const Brush *brush = &model->brushes.list.items[piece];
        model->bounds = bounds_join(model->bounds, brush->box);
        if (brush->contents)
            leaves[count++] = leaf_of(model, brush->box, piece, brush->contents);
    }
    return count;
}

typedef struct {
    Vec corners[3];
    Bounds bounds;
    uint32_t contents; /* with which it can be hit */
} Candidate;

static size_t list_quads(Model *model, BvhLeaf *leaves)
{
    Candidate both[2];
    both[1].contents = 0;
    size_t count = 0;
    for (size_t i = 0; i < model->triangles.count; i++) {
        Candidate *now = &both[i % 2], *before = &both[1 - i % 2];
        given_corners(model, i, now->corners);
        now->contents = triangle_has_area(now->corners, &now->bounds)
                            ? model->materials.items[model->triangles.items[i].material].contents
                            : 0;
        model->bounds = bounds_join(model->bounds, now->bounds);
        uint32_t joined = now->contents && before->contents ? quad_join(before->corners, now->corners) : 0;
        if (joined) {
            leaves[count - 1] = leaf_of(model, bounds_join(before->bounds, now->bounds),
                                        leaves[count - 1].item | joined, before->contents | now->contents);
            now->contents = 0;
        } else if (now->contents) {
            uint32_t piece = (uint32_t)(model->brushes.list.count + i);
            leaves[count++] = leaf_of(model, now->bounds, QUAD_FIRST | piece, now->contents);
        }
    }
    return count;
}

INLINE void local_corners(const Model *model, size_t triangle, Vec corners[3])
{
    given_corners(model, triangle, corners);
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++)
        corners[i] = vec_sub(corners[i], model->origin);
}

/* A BvhGrouper. */
static bool add_packet(void *context, const BvhLeaf *leaves, size_t count, FloatBox box, uint32_t *item)
{
    Model *model = context;
    if (!ARRAY_RESERVE(model->packets, model->packets.count + 1))
        return false;
    *item = MODEL_PACKET | (uint32_t)model->packets.count;
    Packet *packet = &model->packets.items[model->packets.count++];
    packet_begin(packet, box);
    for (size_t lane = 0; lane < count; lane++) {
        uint32_t quad = leaves[lane].item;
        size_t triangle = (quad & QUAD_PIECE) - model->brushes.list.count;
        Vec first[3], second[3];
        local_corners(model, triangle, first);
        local_corners(model, triangle + (quad & QUAD_SECOND ? 1 : 0), second);
        packet_set(packet, lane, quad, first, second);
    }
    return true;
}

static bool trim_packets(Model *model)
{
    if (model->packets.count == model->packets.capacity)
        return true;
    Packet *packets = memory_resize(model->packets.items, model->packets.count, sizeof *packets);
    if (!packets)
        return false;
    model->packets.items = packets;
    model->packets.capacity = model->packets.count;
    return true;
}

static bool build_bvh(Model *model, size_t pieces)
{
    BvhLeaf *leaves = memory_aligned(pieces, sizeof *leaves);
    if (!leaves)
        return false;
    model->origin =
        vec(origin_along(model, pieces, 0), origin_along(model, pieces, 1), origin_along(model, pieces, 2));
    model->slack = vec_largest(vec_abs(model->origin)) * SLACK_SHARE;
    model->bounds = BOUNDS_EMPTY;
    size_t brushes = list_brushes(model, leaves), quads = list_quads(model, leaves + brushes);
    bool built = ARRAY_RESERVE(model->packets, quads / (BVH_WIDTH - 2)) &&
                 bvh_build(&model->bvh, leaves, brushes + quads, add_packet, model);
    memory_free(leaves);
    model->contents = model->bvh.contents;
    return built && trim_packets(model);
}

static bool pack_triangles(Model *model)
{
    size_t vertices = model->triangles.count ? model->vertices.count : 0, triangles = model->triangles.count;
    if (!mesh_pack(&model->mesh, model->vertices.items, vertices, model->triangles.items, triangles))
        return false;
    ARRAY_FREE(model->vertices);
    ARRAY_FREE(model->triangles);
    model->vertices.count = vertices;
    model->triangles.count = triangles;
    model->common_contents = CAROM_ALL;
    for (size_t i = 0; i < model->materials.count; i++)
        model->common_contents &= model->materials.items[i].contents;
    return true;
}

bool model_finish(Model *model, int up)
{
    size_t pieces = model->brushes.list.count + model->triangles.count;
    return pieces <= MODEL_PIECE_LIMIT && (pieces == 0 || build_bvh(model, pieces)) &&
           pack_triangles(model) && grid_build(&model->grid, &model->bvh, model->origin, up);
}
