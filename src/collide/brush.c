#include "collide/brush.h"

/* A normal's component below this counts as none: a bevel made from it would only repeat a plane. */
static const double FLAT_COMPONENT = 1e-7;

/* A brush while its planes are being appended. */
typedef struct {
    BrushSet *set;
    Brush brush;
    unsigned plane_count;
} MapBuilder;

/* The number of the box side that the normal belongs to, or -1. */
static int side_of(Vec normal)
{
    for (int axis = 0; axis < 3; axis++)
        if (vec_at(normal, (axis + 1) % 3) == 0 && vec_at(normal, (axis + 2) % 3) == 0)
            return vec_at(normal, axis) > 0 ? BRUSH_HIGH_SIDES + axis : axis;
    return -1;
}

static void set_side(Bounds *box, int side, double offset)
{
    Vec *corner = side < BRUSH_HIGH_SIDES ? &box->low : &box->high;
    double *components[] = {&corner->x, &corner->y, &corner->z};
    *components[side % BRUSH_HIGH_SIDES] = side < BRUSH_HIGH_SIDES ? 0 - offset : offset;
}

static bool append_plane(MapBuilder *builder, Plane plane, uint32_t surface)
{
    BrushSet *set = builder->set;
    unsigned lane = builder->plane_count++ % 4;
    if (lane == 0) {
        PlaneBlock unused = {.offset = {PLANE_UNUSED, PLANE_UNUSED, PLANE_UNUSED, PLANE_UNUSED}};
        if (!ARRAY_PUSH(set->blocks, unused))
            return false;
        builder->brush.blocks++;
    }
    PlaneBlock *block = &set->blocks.items[set->blocks.count - 1];
    block->x[lane] = plane.normal.x + 0;
    block->y[lane] = plane.normal.y + 0;
    block->z[lane] = plane.normal.z + 0;
    block->offset[lane] = plane.offset;
    return ARRAY_PUSH(set->surfaces, surface);
}

/* Seen along an axis, an edge on the outline has one face toward the eye and one away. The blend of the two
 * that is edge-on is where a box's edge along that axis would rest. */
static bool append_bevel(MapBuilder *builder, const Polytope *solid, Edge edge, int axis,
                         const uint32_t *surfaces)
{
    Plane a = solid->faces[edge.left], b = solid->faces[edge.right];
    double of_b = vec_at(a.normal, axis), of_a = vec_at(b.normal, axis);
    if (of_a * of_b >= 0 || lesser(fabs(of_a), fabs(of_b)) < FLAT_COMPONENT)
        return true;
    Vec blend = vec_along(vec_scale(a.normal, fabs(of_a)), b.normal, fabs(of_b));
    Vec normal = vec_unit(blend);
    if (lesser(fabs(vec_at(normal, (axis + 1) % 3)), fabs(vec_at(normal, (axis + 2) % 3))) < FLAT_COMPONENT)
        return true;
    double offset = (a.offset * fabs(of_a) + b.offset * fabs(of_b)) / vec_length(blend);
    uint16_t nearest = fabs(of_a) >= fabs(of_b) ? edge.left : edge.right;
    return append_plane(builder, (Plane){normal, offset}, surfaces[solid->sources[nearest]]);
}

static uint32_t face_toward(const Polytope *solid, Vec direction)
{
    uint32_t best = 0;
    for (uint32_t i = 1; i < solid->face_count; i++)
        if (vec_dot(solid->faces[i].normal, direction) > vec_dot(solid->faces[best].normal, direction))
            best = i;
    return best;
}

static bool append_solid(MapBuilder *builder, const Polytope *solid, const uint32_t *surfaces)
{
    builder->brush.box = polytope_bounds(solid);
    for (unsigned side = 0; side < BRUSH_BOX_PLANES; side++)
        if (!ARRAY_PUSH(builder->set->surfaces,
                        surfaces[solid->sources[face_toward(solid, brush_normal(NULL, side))]]))
            return false;
    for (uint32_t i = 0; i < solid->face_count; i++) {
        int side = side_of(solid->faces[i].normal);
        if (side >= 0)
            set_side(&builder->brush.box, side, solid->faces[i].offset);
        else if (!append_plane(builder, solid->faces[i], surfaces[solid->sources[i]]))
            return false;
    }
    builder->brush.face_blocks = builder->brush.blocks;
    for (uint32_t i = 0; i < solid->edge_count; i++)
        for (int axis = 0; axis < 3; axis++)
            if (!append_bevel(builder, solid, solid->edges[i], axis, surfaces))
                return false;
    return true;
}

/* Most brushes are six planes, one for each side of a box. */
static bool read_box(const Plane *planes, const uint32_t *surfaces, size_t count, Bounds *box,
                     uint32_t *sides)
{
    unsigned seen = 0;
    for (size_t i = 0; count == 6 && i < count; i++) {
        int side = side_of(planes[i].normal);
        if (side < 0)
            return false;
        set_side(box, side, planes[i].offset);
        sides[side] = surfaces[i];
        seen |= 1U << side;
    }
    return seen == 0x77 && vec_smallest(bounds_half(*box)) > 0;
}

/* There is always room for a block, so that `brush_blocks` never adds to a null pointer. */
static bool make_room(BrushSet *set)
{
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers */
    return ARRAY_RESERVE(set->solids, set->solids.count + 1) && ARRAY_RESERVE(set->blocks, 1) &&
           ARRAY_RESERVE(set->list, set->list.count + 1) && set->surfaces.count <= INT32_MAX &&
           ARRAY_RESERVE(set->surfaces, set->surfaces.count + BRUSH_BOX_PLANES);
}

PolytopeStatus brushes_add(BrushSet *set, const Plane *planes, const uint32_t *surfaces, size_t count,
                           uint32_t contents)
{
    if (!make_room(set))
        return POLYTOPE_NO_MEMORY;
    MapBuilder builder = {set,
                          {.first_block = (uint32_t)set->blocks.count,
                           .first_surface = (uint32_t)set->surfaces.count,
                           .contents = contents},
                          0};
    Polytope *solid = NULL;
    uint32_t sides[BRUSH_BOX_PLANES] = {0};
    if (read_box(planes, surfaces, count, &builder.brush.box, sides)) {
        memcpy(set->surfaces.items + set->surfaces.count, sides, sizeof sides);
        set->surfaces.count += BRUSH_BOX_PLANES;
    } else {
        PolytopeStatus status = polytope_from_planes(planes, count, &solid);
        if (status != POLYTOPE_MADE)
            return status;
        if (!append_solid(&builder, solid, surfaces)) {
            memory_free(solid);
            return POLYTOPE_NO_MEMORY;
        }
        if (builder.brush.blocks == 0) {
            memory_free(solid);
            solid = NULL;
        }
    }
    set->list.items[set->list.count++] = builder.brush;
    set->solids.items[set->solids.count++] = solid;
    return POLYTOPE_MADE;
}

uint32_t brush_surface_toward(const BrushSet *set, const Brush *brush, Vec direction)
{
    const PlaneBlock *blocks = brush_blocks(set, brush);
    unsigned best = 0;
    double most = -INFINITY;
    for (unsigned plane = 0; plane < BRUSH_BOX_PLANES + 4U * brush->face_blocks; plane++) {
        double facing = vec_dot(brush_normal(blocks, plane), direction);
        if (facing > most) {
            most = facing;
            best = plane;
        }
    }
    return set->surfaces.items[brush->first_surface + best];
}

void brushes_free(BrushSet *set)
{
    for (size_t i = 0; i < set->solids.count; i++)
        memory_free(set->solids.items[i]);
    ARRAY_FREE(set->list);
    ARRAY_FREE(set->solids);
    ARRAY_FREE(set->blocks);
    ARRAY_FREE(set->surfaces);
}

size_t brushes_bytes(const BrushSet *set)
{
    size_t bytes = set->list.capacity * sizeof(Brush) + set->solids.capacity * sizeof(Polytope *) +
                   set->blocks.capacity * sizeof(PlaneBlock) + set->surfaces.capacity * sizeof(uint32_t);
    for (size_t i = 0; i < set->solids.count; i++) {
        const Polytope *solid = set->solids.items[i];
        if (solid)
            bytes += sizeof *solid + solid->vertex_count * sizeof(Vec) + solid->edge_count * sizeof(Edge) +
                     solid->face_count * (sizeof(Plane) + sizeof(uint16_t));
    }
    return bytes;
}
