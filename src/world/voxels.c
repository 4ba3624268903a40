/* Conservative rasterization, a row at a time. The separating axes (SAT) of a piece and one cell give planes,
 * which cut each row down to the cells that the piece overlaps. */
#include "world/voxels.h"

#include "collide/sat.h"
#include "collide/distance.h"

enum { WORD_BITS = 64 };

/* Overlap of less than this share of a cell is rounding. */
static const double ROUNDING_SHARE = 1e-7;

typedef void PieceVisitor(void *context, const Convex *piece);

typedef struct {
    Query *query;
    Bounds region;
    Instance instance;
    PieceVisitor *visit;
    void *context;
} RegionVisit;

static void visit_piece(void *context, uint32_t index)
{
    RegionVisit *region_visit = context;
    TriangleSolid room;
    Convex piece = instance_piece(&region_visit->instance, index, &room);
    piece.origin = vec_add(piece.origin, region_visit->instance.position);
    region_visit->visit(region_visit->context, &piece);
}

static void visit_body(void *context, uint32_t slot)
{
    RegionVisit *region_visit = context;
    if (query_instance(region_visit->query, (carom_body)slot, &region_visit->instance))
        kernels_visit_pieces(region_visit->query->world->kernels, &region_visit->instance,
                             region_visit->region, region_visit->query->mask, visit_piece, region_visit);
}

/* Visits at least the pieces in a region, each where it is in the world. */
static void visit_region(Query *query, Bounds region, PieceVisitor *visit, void *context)
{
    const double limit = 1;
    query_aim(query, bounds_center(region), bounds_center(region));
    query->sweep.half = bounds_half(region);
    query_visit_bodies(query, &limit, visit_body,
                       &(RegionVisit){query, region, .visit = visit, .context = context});
}

static void extend(void *bounds, const Convex *piece)
{
    *(Bounds *)bounds = bounds_join(*(Bounds *)bounds, convex_bounds(piece));
}

Bounds voxels_extent(Query *query)
{
    Bounds bounds = BOUNDS_EMPTY;
    visit_region(query, bounds_around(vec_all(0), vec_all(COORDINATE_LIMIT)), extend, &bounds);
    return bounds;
}

static uint64_t *row_of(const Voxels *voxels, int32_t y, int32_t z)
{
    return voxels->words + ((size_t)z * (size_t)voxels->size[1] + (size_t)y) * voxels->row_words;
}

static bool bit_at(const uint64_t *row, int32_t x)
{
    return row[x / WORD_BITS] >> x % WORD_BITS & 1;
}

/* The bits of a word that are among those from `low` to before `high`; the word must have one. */
static uint64_t span_in(int32_t word, int32_t low, int32_t high)
{
    int32_t before = low - word * WORD_BITS, after = (word + 1) * WORD_BITS - high;
    return UINT64_MAX << (before > 0 ? before : 0) & UINT64_MAX >> (after > 0 ? after : 0);
}

static void set_span(uint64_t *row, int32_t low, int32_t high, bool filled)
{
    for (int32_t word = low / WORD_BITS; low < high && word * WORD_BITS < high; word++)
        row[word] = filled ? row[word] | span_in(word, low, high) : row[word] & ~span_in(word, low, high);
}

typedef struct {
    Voxels *voxels;
    const Convex *piece;
    Convex cube; /* the first cell */
    /* In cells: the piece overlaps the cells whose indices are strictly inside them all. */
    ARRAY(Plane) planes;
    bool complete;
} Rasterizer;

/* An AxisVisitor. */
static bool keep_plane(void *context, Vec normal, double distance)
{
    Rasterizer *rasterizer = context;
    Plane plane = {normal, -distance / rasterizer->voxels->cell - ROUNDING_SHARE};
    if (vec_dot(normal, normal) > 0)
        rasterizer->complete &= ARRAY_PUSH(rasterizer->planes, plane);
    return rasterizer->complete;
}

/* For a round piece the planes are not enough. */
static bool reaches(const Rasterizer *rasterizer, int32_t x, int32_t y, int32_t z)
{
    double cell = rasterizer->voxels->cell;
    Proximity near =
        distance_between(&rasterizer->cube, vec_scale(vec(x, y, z), cell), rasterizer->piece, vec_all(0));
    return near.distance == 0 || near.distance < rasterizer->piece->radius - cell * ROUNDING_SHARE;
}

static void rasterize_row(const Rasterizer *rasterizer, double first, double last, int32_t y, int32_t z)
{
    for (size_t i = 0; i < rasterizer->planes.count && first <= last; i++) {
        Plane plane = rasterizer->planes.items[i];
        double room = plane.offset - plane.normal.y * y - plane.normal.z * z;
        if (plane.normal.x > 0)
            last = lesser(last, ceil(room / plane.normal.x) - 1);
        else if (plane.normal.x < 0)
            first = greater(first, floor(room / plane.normal.x) + 1);
        else if (room <= 0)
            return;
    }
    if (!(first <= last))
        return;
    int32_t low = (int32_t)first, high = (int32_t)last + 1;
    while (rasterizer->piece->radius > 0 && low < high && !reaches(rasterizer, low, y, z))
        low++;
    while (rasterizer->piece->radius > 0 && low < high && !reaches(rasterizer, high - 1, y, z))
        high--;
    set_span(row_of(rasterizer->voxels, y, z), low, high, true);
}

static void rasterize_piece(void *context, const Convex *piece)
{
    Rasterizer *rasterizer = context;
    const Voxels *voxels = rasterizer->voxels;
    Bounds bounds = bounds_shift(convex_bounds(piece), vec_negate(voxels->origin));
    double nudge = 4 * ROUNDING_SHARE * voxels->cell;
    Vec half = bounds_half(bounds), center = vec_add(voxels->origin, vec_all(voxels->cell / 2));
    center = vec_along(center, vec(half.x < nudge, half.y < nudge, half.z < nudge), -nudge);
    rasterizer->piece = piece;
    rasterizer->cube = convex_box(center, vec_all(voxels->cell / 2));
    rasterizer->planes.count = 0;
    if (!sat_all_axes(&rasterizer->cube, piece, keep_plane, rasterizer))
        return;
    double first[3], last[3];
    for (int axis = 0; axis < 3; axis++) {
        first[axis] = clamp(floor(vec_at(bounds.low, axis) / voxels->cell), 0, voxels->size[axis]);
        last[axis] =
            clamp(floor((vec_at(bounds.high, axis) + nudge) / voxels->cell), -1, voxels->size[axis] - 1);
    }
    for (int32_t z = (int32_t)first[2]; z <= last[2]; z++)
        for (int32_t y = (int32_t)first[1]; y <= last[1]; y++)
            rasterize_row(rasterizer, first[0], last[0], y, z);
}

static size_t word_count(const Voxels *voxels)
{
    return voxels->row_words * (size_t)voxels->size[1] * (size_t)voxels->size[2];
}

bool voxels_fill(Voxels *voxels, Query *query)
{
    voxels->row_words = ((size_t)voxels->size[0] + WORD_BITS - 1) / WORD_BITS;
    voxels->words = memory_zeroed(word_count(voxels), sizeof *voxels->words);
    if (!voxels->words)
        return false;
    Rasterizer rasterizer = {.voxels = voxels, .complete = true};
    Vec size = vec(voxels->size[0], voxels->size[1], voxels->size[2]);
    Bounds region = {voxels->origin, vec_along(voxels->origin, size, voxels->cell)};
    visit_region(query, bounds_grow(region, vec_all(voxels->cell)), rasterize_piece, &rasterizer);
    ARRAY_FREE(rasterizer.planes);
    return rasterizer.complete;
}

void voxels_free(Voxels *voxels)
{
    memory_free(voxels->words);
    voxels->words = NULL;
}

bool voxels_at(const Voxels *voxels, double x, double y, double z)
{
    return x >= 0 && x < voxels->size[0] && y >= 0 && y < voxels->size[1] && z >= 0 && z < voxels->size[2] &&
           bit_at(row_of(voxels, (int32_t)y, (int32_t)z), (int32_t)x);
}

size_t voxels_count(const Voxels *voxels)
{
    size_t count = 0;
    for (size_t i = 0; i < word_count(voxels); i++)
        count += (size_t)__builtin_popcountll(voxels->words[i]);
    return count;
}

static bool is_filled(const Voxels *voxels, const CellBox *box)
{
    int32_t low = box->low[0], high = box->high[0];
    for (int32_t z = box->low[2]; z < box->high[2]; z++)
        for (int32_t y = box->low[1]; y < box->high[1]; y++)
            for (int32_t word = low / WORD_BITS; word * WORD_BITS < high; word++)
                if (~row_of(voxels, y, z)[word] & span_in(word, low, high))
                    return false;
    return true;
}

static void grow(const Voxels *voxels, CellBox *box, int axis)
{
    for (CellBox layer = *box; box->high[axis] < voxels->size[axis]; box->high[axis]++) {
        layer.low[axis] = layer.high[axis]++;
        if (!is_filled(voxels, &layer))
            return;
    }
}

/* Takes the box that starts at the lowest filled cell of a word out of the grid. */
static CellBox take_box(Voxels *voxels, size_t word, bool merged)
{
    size_t row = word / voxels->row_words, rows = (size_t)voxels->size[1];
    int32_t x = (int32_t)(word % voxels->row_words) * WORD_BITS + __builtin_ctzll(voxels->words[word]);
    int32_t y = (int32_t)(row % rows), z = (int32_t)(row / rows);
    CellBox box = {{x, y, z}, {x + 1, y + 1, z + 1}};
    for (int axis = 0; merged && axis < 3; axis++)
        grow(voxels, &box, axis);
    for (z = box.low[2]; z < box.high[2]; z++)
        for (y = box.low[1]; y < box.high[1]; y++)
            set_span(row_of(voxels, y, z), x, box.high[0], false);
    return box;
}

bool voxels_boxes(const Voxels *voxels, bool merged, CellBoxes *boxes)
{
    Voxels left = *voxels;
    left.words = memory_allocate(word_count(voxels), sizeof *left.words);
    if (!left.words)
        return false;
    memcpy(left.words, voxels->words, word_count(voxels) * sizeof *left.words);
    bool complete = true;
    for (size_t word = 0; word < word_count(voxels); word++)
        while (complete && left.words[word])
            complete = ARRAY_PUSH(*boxes, take_box(&left, word, merged));
    voxels_free(&left);
    return complete;
}
