#include "broadphase/shape_compound.h"

typedef struct {
    carom_shape *shape;
    uint32_t surface;
    Convex solids[2]; /* with y up, and with z up */
    Bounds bounds;    /* around both */
} Part;

typedef struct {
    uint32_t count;
    Part parts[];
} Compound;

/* A swept box is widened by this share of its coordinates, which covers the rounding of `meets`. */
static const double SLACK = 0x1p-40;

static const Part *part_of(const carom_shape *shape, uint32_t piece)
{
    return &((const Compound *)shape->data)->parts[piece];
}

static Convex piece_convex(const carom_shape *shape, uint32_t piece, int up)
{
    return part_of(shape, piece)->solids[up == 2];
}

Convex compound_part(const carom_shape *shape, uint32_t part, int up, const Matrix *basis)
{
    Convex solid = piece_convex(shape, part, up);
    if (basis) {
        Matrix normals = matrix_for_normals(basis);
        convex_transform(&solid, basis, &normals);
    }
    return solid;
}

static Bounds exact_bounds(const carom_shape *shape, int up, const Matrix *basis)
{
    Bounds bounds = BOUNDS_EMPTY;
    for (uint32_t i = 0; i < shape->part_count; i++) {
        Convex solid = compound_part(shape, i, up, basis);
        bounds = bounds_join(bounds, convex_bounds(&solid));
    }
    return bounds;
}

/* The slab test. */
static bool meets(const SweptAabb *swept, Bounds bounds, double limit)
{
    Vec size = vec_add(vec_add(vec_abs(swept->from), vec_abs(swept->delta)), swept->half);
    bounds = bounds_grow(bounds, vec_along(swept->half, size, SLACK));
    double enter = 0, leave = limit;
    for (int axis = 0; axis < 3 && enter <= leave; axis++) {
        double from = vec_at(swept->from, axis), speed = vec_at(swept->delta, axis);
        double low = vec_at(bounds.low, axis) - from, high = vec_at(bounds.high, axis) - from;
        if (speed != 0) {
            enter = greater(enter, (speed > 0 ? low : high) / speed);
            leave = lesser(leave, (speed > 0 ? high : low) / speed);
        } else if (low > 0 || high < 0) {
            return false;
        }
    }
    return enter <= leave;
}

static void visit_pieces(const carom_shape *shape, const PieceQuery *query)
{
    for (uint32_t i = 0; query->mask & CAROM_SOLID && i < shape->part_count; i++)
        if (meets(&query->swept, part_of(shape, i)->bounds, *query->limit))
            query->visitor(query->context, i);
}

static uint32_t piece_contents(const carom_shape *shape, uint32_t piece)
{
    (void)shape;
    (void)piece;
    return CAROM_SOLID;
}

static uint32_t piece_surface(const carom_shape *shape, uint32_t piece, Vec direction)
{
    (void)direction;
    return part_of(shape, piece)->surface;
}

static void free_compound(void *data)
{
    Compound *compound = data;
    for (uint32_t i = 0; i < compound->count; i++)
        carom_shape_release(compound->parts[i].shape);
    memory_free(compound);
}

static const ShapeOps compound_ops = {.convex = piece_convex,
                                      .bounds = exact_bounds,
                                      .free_data = free_compound,
                                      .visit_pieces = visit_pieces,
                                      .contents = piece_contents,
                                      .surface = piece_surface};

static Convex place(const CompoundPart *part, int up)
{
    bool turned = !quat_is_identity(part->rotation) && part->shape->kind != SHAPE_SPHERE;
    Matrix basis = matrix_from_quat(part->rotation);
    Convex solid = shape_convex(part->shape, up, turned ? &basis : NULL);
    solid.origin = vec_add(solid.origin, part->position);
    solid.aligned = part->shape->kind == SHAPE_BOX && !turned;
    return solid;
}

carom_shape *shape_from_parts(const CompoundPart *parts, uint32_t count)
{
    Compound *compound = memory_allocate(1, sizeof *compound + count * sizeof(Part));
    if (!compound)
        return NULL;
    compound->count = count;
    Bounds bounds = BOUNDS_EMPTY;
    for (uint32_t i = 0; i < count; i++) {
        Convex y_up = place(&parts[i], 1), z_up = place(&parts[i], 2);
        Bounds own = bounds_join(convex_bounds(&y_up), convex_bounds(&z_up));
        compound->parts[i] = (Part){shape_retain(parts[i].shape), parts[i].surface, {y_up, z_up}, own};
        bounds = bounds_join(bounds, own);
    }
    carom_shape *shape =
        shape_create(SHAPE_COMPOSITE, &compound_ops, bounds_center(bounds), bounds_half(bounds), compound);
    if (shape) {
        shape->part_count = count;
        shape->contents = CAROM_SOLID;
    }
    return shape;
}
