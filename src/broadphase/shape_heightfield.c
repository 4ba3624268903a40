/* Terrain: a composite of triangles whose data is a Heightfield. */
#include "broadphase/heightfield_search.h"
#include "broadphase/triangulate.h"

static Bounds upright_bounds(const Heightfield *field, int up)
{
    Vec high = vec(field->columns * field->spacing, field->rows * field->spacing, field->high);
    return (Bounds){field_swap(vec(0, 0, field->low), up), field_swap(high, up)};
}

static Bounds field_bounds(const carom_shape *shape, int up, const Matrix *basis)
{
    Bounds bounds = upright_bounds(shape->field, up);
    return basis ? bounds_transform(bounds, basis, vec_all(0)) : bounds;
}

static uint8_t cell_of(const Heightfield *field, uint32_t piece)
{
    return field_cell(field, piece / 2 % field->columns, piece / 2 / field->columns);
}

static bool triangulate_in_order(const carom_shape *shape, uint32_t mask, int up, Corners *corners)
{
    const Heightfield *field = shape->field;
    for (uint32_t piece = 0; mask & CAROM_SOLID && piece < 2 * field->columns * field->rows; piece++)
        if (!(cell_of(field, piece) & CELL_HOLE) && !triangulate_piece(corners, shape, piece, up))
            return false;
    return true;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): a TriangleVisitor */
static void pass_piece(void *context, uint32_t piece, Vec corners[3])
{
    (void)corners;
    const PieceQuery *query = context;
    query->visitor(query->context, piece);
}

static void visit_pieces(const carom_shape *shape, const PieceQuery *query)
{
    PieceQuery own = *query;
    FieldSearch search;
    field_search_begin(&search, shape->field, query->up, query->limit, pass_piece, &own);
    if (query->mask & CAROM_SOLID)
        field_search(&search, &query->swept);
}

static bool piece_triangle(const carom_shape *shape, uint32_t piece, int up, Vec corners[3])
{
    const Heightfield *field = shape->field;
    uint32_t column = piece / 2 % field->columns, row = piece / 2 / field->columns;
    field_corners(field, column, row, field_cell_heights(field, column, row), piece % 2, up, corners);
    return true;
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
    return cell_of(shape->field, piece) & CELL_SURFACE;
}

static const ShapeOps heightfield_ops = {.bounds = field_bounds,
                                         .triangulate = triangulate_in_order,
                                         .free_data = heightfield_free,
                                         .visit_pieces = visit_pieces,
                                         .triangle = piece_triangle,
                                         .contents = piece_contents,
                                         .surface = piece_surface};

carom_shape *shape_from_heightfield(Heightfield *field)
{
    Bounds bounds = upright_bounds(field, 2);
    carom_shape *shape =
        shape_create(SHAPE_COMPOSITE, &heightfield_ops, bounds_center(bounds), bounds_half(bounds), field);
    if (shape) {
        shape->field = field;
        shape->contents = CAROM_SOLID;
    }
    return shape;
}
