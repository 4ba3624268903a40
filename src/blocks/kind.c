#include "blocks/kind.h"

#include "broadphase/triangulate.h"

/* A shape may stand out of its cell by this share of it, for rounding. Queries look farther than that. */
static const double ROUNDING_SHARE = 1e-7;

typedef struct {
    BlockKind *kind;
    const Matrix *turn;
    Vec shift;
    int up;
    size_t count;
    bool complete;
} Placing;

static Vec place_point(const Placing *placing, Vec point)
{
    return vec_add(matrix_apply(placing->turn, point), placing->shift);
}

/* A box stays an aligned box, for which the kernels are fastest. */
static Convex place_solid(const Placing *placing, Convex solid)
{
    if (solid.aligned || placing->kind->shape->kind == SHAPE_BOX) {
        solid = convex_box(place_point(placing, solid.origin),
                           vec_abs(matrix_apply(placing->turn, convex_half(&solid))));
        solid.aligned = true;
    } else {
        convex_transform(&solid, placing->turn, placing->turn);
        solid.origin = vec_add(solid.origin, placing->shift);
    }
    return solid;
}

static void add_part(void *context, uint32_t piece)
{
    Placing *placing = context;
    const carom_shape *shape = placing->kind->shape;
    if (++placing->count > PART_LIMIT)
        return;
    BlockPart part = {.bounds = BOUNDS_EMPTY};
    part.is_triangle = shape_triangle(shape, piece, placing->up, part.corners);
    if (part.is_triangle) {
        for (int i = 0; i < 3; i++) {
            part.corners[i] = place_point(placing, part.corners[i]);
            part.bounds = bounds_add(part.bounds, part.corners[i]);
        }
    } else {
        part.solid = place_solid(placing, shape->ops->convex(shape, piece, placing->up));
        part.bounds = convex_bounds(&part.solid);
    }
    placing->complete &= ARRAY_PUSH(placing->kind->parts, part);
}

static bool check_fit(const BlockKind *kind, double cell, carom_error *error)
{
    for (size_t i = 0; i < kind->parts.count; i++) {
        Bounds box = kind->parts.items[i].bounds;
        if (vec_smallest(box.low) < -cell * ROUNDING_SHARE ||
            vec_largest(box.high) > cell * (1 + ROUNDING_SHARE))
            return error_set(error, "must lie within its cell, from 0 to %g on each axis", cell);
    }
    return true;
}

bool kind_set_shape(BlockKind *kind, carom_shape *shape, const Matrix *turn, double cell, int up,
                    carom_error *error)
{
    Vec middle = vec_all(cell / 2);
    Placing placing = {kind, turn, vec_sub(middle, matrix_apply(turn, middle)), up, 0, true};
    kind->shape = shape_retain(shape);
    shape_visit_all(shape, CAROM_ALL, add_part, &placing);
    if (placing.count > PART_LIMIT)
        return error_set(error, "has %zu triangles or parts, and the limit is %d", placing.count, PART_LIMIT);
    if (!placing.complete || !shape_triangles(shape, CAROM_ALL, up, &kind->triangles))
        return error_set(error, "could not be read: out of memory");
    for (size_t i = 0; i < kind->triangles.count; i++)
        kind->triangles.items[i] = place_point(&placing, kind->triangles.items[i]);
    return check_fit(kind, cell, error);
}

void kind_free(BlockKind *kind)
{
    carom_shape_release(kind->shape);
    ARRAY_FREE(kind->parts);
    ARRAY_FREE(kind->triangles);
}
