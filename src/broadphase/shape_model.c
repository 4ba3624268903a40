/* Meshes and the models of maps: a composite whose data is a Model. */
#include "broadphase/packet_cull.h"
#include "broadphase/triangulate.h"

static Convex piece_convex(const carom_shape *shape, uint32_t piece, int up)
{
    (void)up;
    const Model *model = shape->data;
    return brush_convex(&model->brushes, piece);
}

/* `center` and `half` would give these back rounded. */
static Bounds exact_bounds(const carom_shape *shape, int up, const Matrix *basis)
{
    (void)up;
    const Model *model = shape->data;
    return basis ? bounds_transform(model->bounds, basis, vec_all(0)) : model->bounds;
}

/* Every piece in its order, triangles without area too: snapshots store and identify a mesh by this list. */
static bool triangulate_in_order(const carom_shape *shape, uint32_t mask, int up, Corners *corners)
{
    const Model *model = shape->data;
    for (uint32_t piece = 0; piece < model->brushes.list.count + model->triangles.count; piece++)
        if (model_contents(model, piece) & mask && !triangulate_piece(corners, shape, piece, up))
            return false;
    return true;
}

static void free_model(void *model)
{
    model_free(model);
    memory_free(model);
}

static void visit_pieces(const carom_shape *shape, const PieceQuery *query)
{
    const Model *model = shape->data;
    if (query->traverse == bvh_visit_all) {
        for (uint32_t piece = 0; piece < model->brushes.list.count + model->triangles.count; piece++)
            if (model_hit_contents(model, piece) & query->mask)
                query->visitor(query->context, piece);
        return;
    }
    SweptAabb swept = model_swept_aabb(model, query->swept);
    WideSweptAabb wide = wide_swept_aabb_of(&swept);
    Unpacker unpacker = {model,          query->mask,    query->limit,
                         query->visitor, query->context, rounded_sweep(&wide, 0)};
    query->traverse(&model->bvh, &swept, query->mask, query->limit, unpack_item, &unpacker);
}

static bool piece_triangle(const carom_shape *shape, uint32_t piece, int up, Vec corners[3])
{
    (void)up;
    const Model *model = shape->data;
    if (piece < model->brushes.list.count)
        return false;
    model_corners(model, piece - model->brushes.list.count, corners);
    return true;
}

static uint32_t piece_contents(const carom_shape *shape, uint32_t piece)
{
    return model_contents(shape->data, piece);
}

static uint32_t piece_surface(const carom_shape *shape, uint32_t piece, Vec direction)
{
    const Model *model = shape->data;
    const BrushSet *brushes = &model->brushes;
    return piece < brushes->list.count ? brush_surface_toward(brushes, &brushes->list.items[piece], direction)
                                       : model_material(model, piece - brushes->list.count).surface;
}

static const ShapeOps model_ops = {.convex = piece_convex,
                                   .bounds = exact_bounds,
                                   .triangulate = triangulate_in_order,
                                   .free_data = free_model,
                                   .visit_pieces = visit_pieces,
                                   .triangle = piece_triangle,
                                   .contents = piece_contents,
                                   .surface = piece_surface};

carom_shape *shape_from_model(Model *model)
{
    Model *owned = memory_allocate(1, sizeof *owned);
    if (owned)
        *owned = *model;
    else
        model_free(model);
    *model = (Model){0};
    if (!owned)
        return NULL;
    carom_shape *shape = shape_create(SHAPE_COMPOSITE, &model_ops, bounds_center(owned->bounds),
                                      bounds_half(owned->bounds), owned);
    if (shape) {
        shape->model = owned;
        shape->contents = owned->contents;
    }
    return shape;
}
