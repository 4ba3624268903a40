/* GJK, the Gilbert-Johnson-Keerthi algorithm. The distance between two convex solids is that from the origin
 * to their Minkowski difference, mover - piece. A simplex of up to three support points of the difference
 * steps toward the origin until it gets no nearer. The commonest pairs have closed forms instead. */
#include "collide/distance.h"

#include "collide/triangle_rim.h"

/* On reaching the cap, the nearest point so far is the answer. Real pairs take under ten steps. */
enum { STEP_LIMIT = 64 };

/* A step that gains less than this share of the lengths involved is only rounding. */
static const double PROGRESS_SHARE = 1e-14;

/* A corner of the simplex: a point of the Minkowski difference, and the point of the piece that it came from.
 */
typedef struct {
    Vec difference, on_piece;
} SupportPoint;

typedef struct {
    SupportPoint corners[4];
    int count;
    SupportPoint nearest;
    double square; /* of the nearest point's distance */
} Simplex;

static SupportPoint blend(SupportPoint a, SupportPoint b, double share)
{
    return (SupportPoint){vec_along(a.difference, vec_sub(b.difference, a.difference), share),
                          vec_along(a.on_piece, vec_sub(b.on_piece, a.on_piece), share)};
}

/* Whether a point is nearer than the best so far; if so it becomes that, and the caller sets the corners. */
static bool improves(Simplex *best, SupportPoint nearest, int count)
{
    double square = vec_dot(nearest.difference, nearest.difference);
    if (!(square < best->square))
        return false;
    best->nearest = nearest;
    best->square = square;
    best->count = count;
    return true;
}

/* In these two, `fresh` is the newest corner. Only features that include it can be nearer than before. */
static void try_edge(Simplex *best, const SupportPoint *fresh, const SupportPoint *other)
{
    Vec edge = vec_sub(other->difference, fresh->difference);
    double along = -vec_dot(fresh->difference, edge), square = vec_dot(edge, edge);
    if (along <= 0 || along >= square)
        return;
    SupportPoint nearest = blend(*fresh, *other, along / square);
    /* A second projection takes out what rounding left along a long edge. */
    nearest.difference = vec_along(nearest.difference, edge, -vec_dot(nearest.difference, edge) / square);
    if (improves(best, nearest, 2))
        best->corners[1] = *other;
}

static void try_face(Simplex *best, const SupportPoint *fresh, const SupportPoint *b, const SupportPoint *c)
{
    Vec a = fresh->difference, to_b = vec_sub(b->difference, a), to_c = vec_sub(c->difference, a);
    Vec normal = vec_cross(to_b, to_c);
    double square = vec_dot(normal, normal);
    double of_b = vec_dot(vec_cross(to_c, a), normal), of_c = vec_dot(vec_cross(a, to_b), normal);
    if (of_b <= 0 || of_c <= 0 || of_b + of_c >= square)
        return;
    Vec on_piece = vec_along(fresh->on_piece, vec_sub(b->on_piece, fresh->on_piece), of_b / square);
    SupportPoint nearest = {vec_scale(normal, vec_dot(normal, a) / square),
                            vec_along(on_piece, vec_sub(c->on_piece, fresh->on_piece), of_c / square)};
    if (improves(best, nearest, 3)) {
        best->corners[1] = *b;
        best->corners[2] = *c;
    }
}

static bool encloses_origin(const SupportPoint *corners, Vec d)
{
    Vec a = corners[0].difference, b = corners[1].difference, c = corners[2].difference;
    Vec ab = vec_cross(a, b), cd = vec_cross(c, d);
    double parts[] = {vec_dot(b, cd), -vec_dot(a, cd), vec_dot(d, ab), -vec_dot(c, ab)};
    double least = lesser(lesser(parts[0], parts[1]), lesser(parts[2], parts[3]));
    double most = greater(greater(parts[0], parts[1]), greater(parts[2], parts[3]));
    return least >= 0 || most <= 0;
}

static void reduce(const Simplex *old, SupportPoint fresh, Simplex *best)
{
    best->square = INFINITY;
    best->corners[0] = fresh;
    improves(best, fresh, 1);
    for (int i = 0; i < old->count; i++) {
        try_edge(best, &fresh, &old->corners[i]);
        for (int j = 0; j < i; j++)
            try_face(best, &fresh, &old->corners[j], &old->corners[i]);
    }
}

INLINE SupportPoint support_toward(const Convex *mover, Vec shift, const Convex *piece, Vec normal)
{
    Vec on_piece = convex_support(piece, normal);
    return (SupportPoint){vec_sub(vec_add(convex_support(mover, vec_negate(normal)), shift), on_piece),
                          on_piece};
}

static NOINLINE Proximity gjk_distance(const Convex *mover, Vec shift, const Convex *piece, Vec guess)
{
    Simplex both[2], *now = &both[0], *next = &both[1];
    now->corners[0] = now->nearest = support_toward(mover, shift, piece, guess);
    now->count = 1;
    now->square = vec_dot(now->nearest.difference, now->nearest.difference);
    for (int step = 0; step < STEP_LIMIT && now->square > 0; step++) {
        Vec toward = now->nearest.difference;
        SupportPoint fresh = support_toward(mover, shift, piece, toward);
        double beyond = vec_dot(toward, fresh.difference);
        if (now->square - beyond <= PROGRESS_SHARE * vec_dot(vec_abs(toward), vec_abs(fresh.difference)))
            break;
        if (now->count == 3 && beyond <= 0 && encloses_origin(now->corners, fresh.difference))
            return (Proximity){0, vec_unit(toward), now->nearest.on_piece};
        reduce(now, fresh, next);
        if (!(next->square < now->square))
            break;
        Simplex *spare = now;
        now = next;
        next = spare;
    }
    return (Proximity){sqrt(now->square), vec_unit(now->nearest.difference), now->nearest.on_piece};
}

/* A point, or a segment along an axis, is itself an aligned box. */
static Proximity between_boxes(Vec center, Vec half, const Convex *box)
{
    Vec own = convex_half(box), apart = vec_sub(center, box->origin), both = vec_add(own, half);
    Vec way = vec_sub(apart, vec_min(vec_max(apart, vec_negate(both)), both));
    return (Proximity){vec_length(way), vec_unit(way),
                       vec_add(box->origin, vec_min(vec_max(apart, vec_negate(own)), own))};
}

/* The nearest point is on the face, or on an edge that the point lies beyond. */
static Proximity from_triangle(Vec point, const Polytope *triangle)
{
    Vec away = vec_scale(triangle->faces[0].normal,
                         vec_dot(triangle->faces[0].normal, vec_sub(point, triangle->vertices[0])));
    double least = INFINITY;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        Vec from = triangle->vertices[i], to = triangle->vertices[(i + 1) % 3];
        if (vec_dot(triangle->faces[2 + i].normal, vec_sub(point, from)) <= 0)
            continue;
        Vec way = away_from_edge(point, from, to);
        if (vec_dot(way, way) < least) {
            least = vec_dot(way, way);
            away = way;
        }
    }
    return (Proximity){vec_length(away), vec_unit(away), vec_sub(point, away)};
}

static bool is_over_face(Vec point, const Polytope *triangle)
{
    for (int i = 0; i < 3; i++)
        if (vec_dot(triangle->faces[2 + i].normal, vec_sub(point, triangle->vertices[i])) > 0)
            return false;
    return true;
}

/* A segment is nearest to the face at one of its ends, or else to the rim. False if it crosses the triangle,
 * or lies parallel to what is nearest, so that no one point is. */
static bool segment_from_triangle(Vec middle, Vec reach, const Polytope *triangle, Proximity *near)
{
    const Vec *corners = triangle->vertices;
    Vec face = triangle->faces[0].normal;
    double height = vec_dot(face, vec_sub(middle, corners[0]));
    Vec normal = vec_add(vec_scale(face, copysign(1, height)), vec_all(0));
    Vec to_end = axis_toward(reach, vec_negate(normal)), end = vec_add(middle, to_end);
    double distance = fabs(height) + vec_dot(normal, to_end);
    if (distance > 0 && is_over_face(end, triangle)) {
        *near = (Proximity){distance, normal, vec_along(end, normal, -distance)};
        return !vec_equal(to_end, vec_all(0));
    }
    Edges edges = edges_of(corners);
    Rim rim = rim_begin(&edges, reach);
    RimGap gap = rim_gap(&rim, middle);
    Vec way = vec_sub(corners[(gap.edge + 1) % 3], corners[gap.edge]), across = vec_cross(way, reach);
    *near = (Proximity){gap.distance, gap.normal, vec_along(corners[gap.edge], way, gap.on_edge)};
    double lengths = gap.distance + vec_largest(vec_abs(way)) + vec_largest(vec_abs(reach));
    return gap.distance - gap.clearance <= PROGRESS_SHARE * lengths &&
           vec_dot(across, across) >
               SQUARE_COSINE * SQUARE_COSINE * vec_dot(way, way) * vec_dot(reach, reach);
}

Proximity distance_between(const Convex *mover, Vec shift, const Convex *piece, Vec guess)
{
    if (mover->core == &polytope_point && piece->core->edges == triangle_edges)
        return from_triangle(vec_add(mover->origin, shift), piece->core);
    Proximity near;
    if (mover->core == &polytope_segment && piece->core->edges == triangle_edges &&
        segment_from_triangle(vec_add(mover->origin, shift), mover->basis.x, piece->core, &near))
        return near;
    Vec half = mover->core->vertex_count == 1 ? vec_all(0) : vec_abs(mover->basis.x);
    if (piece->aligned && mover->core->vertex_count <= 2 && (half.x > 0) + (half.y > 0) + (half.z > 0) <= 1)
        return between_boxes(vec_add(mover->origin, shift), half, piece);
    return gjk_distance(mover, shift, piece, guess);
}
