#include "collide/sat.h"

/* Edges whose sine is below this are parallel: their cross product is only rounding. */
static const double PARALLEL_SINE = 1e-10;

typedef struct {
    const Convex *mover, *piece;
    AxisVisitor *visit;
    void *context;
} Pair;

bool sat_face_axes(const Convex *mover, const Convex *piece, AxisVisitor *visit, void *context)
{
    for (uint32_t i = 0; i < piece->core->face_count; i++) {
        Plane face = convex_face(piece, i);
        double low = UNLIKELY(mover->core->tree) ? -convex_reach(mover, vec_negate(face.normal))
                                                 : convex_interval(mover, face.normal).low;
        if (!visit(context, face.normal, low - face.offset))
            return false;
    }
    return true;
}

static bool visit_mover_face(void *context, Vec normal, double distance)
{
    const Pair *pair = context;
    return pair->visit(pair->context, vec_negate(normal), distance);
}

static bool visit_both_ways(const Pair *pair, Vec normal)
{
    Interval mover = convex_interval(pair->mover, normal), piece = convex_interval(pair->piece, normal);
    return pair->visit(pair->context, normal, mover.low - piece.high) &&
           pair->visit(pair->context, vec_negate(normal), piece.low - mover.high);
}

/* A box has only three directions of edge. */
static uint32_t direction_count(const Convex *solid)
{
    return solid->core == &polytope_cube ? 3 : solid->core->edge_count;
}

INLINE Vec direction_of(const Convex *solid, uint32_t index)
{
    if (solid->core == &polytope_cube)
        return index == 0 ? solid->basis.x : index == 1 ? solid->basis.y : solid->basis.z;
    Edge edge = solid->core->edges[index];
    return vec_sub(convex_vertex(solid, edge.to), convex_vertex(solid, edge.from));
}

/* Two edges can meet only if each is on its solid's outline as seen along the other. */
INLINE bool on_outline(const Convex *solid, uint32_t index, Vec view)
{
    if (solid->core == &polytope_cube)
        return true;
    Edge edge = solid->core->edges[index];
    Vec local = solid->plain ? view : matrix_apply_transposed(&solid->normals, view);
    return vec_dot(solid->core->faces[edge.left].normal, local) *
               vec_dot(solid->core->faces[edge.right].normal, local) <=
           0;
}

typedef struct {
    const Pair *pair;
    uint32_t mover_edge;
    Vec along;
} Bevels;

/* An EdgeVisitor. On a solid's outline, the blend of an edge's two faces that is seen edge-on is the only
 * plane that counts, and its offset needs no search of the corners. */
static inline bool visit_bevel(void *context, uint32_t edge)
{
    const Bevels *bevels = context;
    const Pair *pair = bevels->pair;
    const Convex *piece = pair->piece;
    Vec along = bevels->along;
    if (!on_outline(piece, edge, along) ||
        !on_outline(pair->mover, bevels->mover_edge, direction_of(piece, edge)))
        return true;
    Plane a = convex_face(piece, piece->core->edges[edge].left),
          b = convex_face(piece, piece->core->edges[edge].right);
    double of_a = fabs(vec_dot(b.normal, along)), of_b = fabs(vec_dot(a.normal, along));
    Vec blend = vec_along(vec_scale(a.normal, of_a), b.normal, of_b);
    double length = vec_length(blend);
    if (lesser(lesser(of_a, of_b), length) <= PARALLEL_SINE * vec_largest(vec_abs(along)))
        return true;
    Vec normal = vec(blend.x / length, blend.y / length, blend.z / length);
    double offset = (a.offset * of_a + b.offset * of_b) / length;
    return pair->visit(pair->context, normal, -convex_reach(pair->mover, vec_negate(normal)) - offset);
}

INLINE Vec among_normals(const Convex *solid, Vec direction)
{
    return vec_unit(solid->plain ? direction : matrix_apply_transposed(&solid->normals, direction));
}

/* The normals of the piece that the mover's edge can lie against: those opposite to the arc between its
 * faces.
 */
static GaussArc facing_arc(const Bevels *bevels)
{
    const Convex *mover = bevels->pair->mover, *piece = bevels->pair->piece;
    Edge edge = mover->core->edges[bevels->mover_edge];
    Vec a = convex_face(mover, edge.left).normal, b = convex_face(mover, edge.right).normal;
    Vec sum = vec_add(a, b), chord = vec_sub(b, a);
    Vec inward = vec_scale(sum, -vec_dot(chord, chord)), sideways = vec_scale(chord, vec_dot(sum, sum));
    return (GaussArc){
        among_normals(piece, bevels->along),
        {among_normals(piece, vec_add(inward, sideways)), among_normals(piece, vec_sub(inward, sideways))}};
}

static bool visit_bevels(const Pair *pair, uint32_t mover_edge)
{
    Bevels bevels = {pair, mover_edge, direction_of(pair->mover, mover_edge)};
    const Polytope *piece = pair->piece->core, *mover = pair->mover->core;
    if (piece->tree && mover != &polytope_cube) {
        GaussArc arc = facing_arc(&bevels);
        return hull_tree_crossings(piece, &arc, visit_bevel, &bevels);
    }
    for (uint32_t i = 0; i < piece->edge_count; i++)
        if (!visit_bevel(&bevels, i))
            return false;
    return true;
}

static bool visit_crossings(const Pair *pair, uint32_t mover_edge)
{
    Vec along = direction_of(pair->mover, mover_edge);
    for (uint32_t i = 0; i < direction_count(pair->piece); i++) {
        if (!on_outline(pair->piece, i, along))
            continue;
        Vec other = direction_of(pair->piece, i), cross = vec_cross(along, other);
        double least = PARALLEL_SINE * PARALLEL_SINE * vec_dot(along, along) * vec_dot(other, other);
        if (vec_dot(cross, cross) <= least || !on_outline(pair->mover, mover_edge, other))
            continue;
        if (!visit_both_ways(pair, vec_unit(cross)))
            return false;
    }
    return true;
}

bool sat_all_axes(const Convex *mover, const Convex *piece, AxisVisitor *visit, void *context)
{
    Pair pair = {mover, piece, visit, context};
    const Convex *faced = mover, *facing = piece;
    if (!sat_face_axes(mover, piece, visit, context) ||
        !sat_face_axes(facing, faced, visit_mover_face, &pair))
        return false;
    bool has_volume = piece->core != &polytope_cube && piece->core->vertex_count > 3;
    for (uint32_t i = 0; i < direction_count(mover); i++)
        if (!(has_volume ? visit_bevels : visit_crossings)(&pair, i))
            return false;
    return true;
}
