/* A piece is drawn a row at a time: its separating planes against one cell cut each row to the cells that
 * it overlaps. */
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
} Tour;

static void tour_piece(void *context, uint32_t index)
{
    Tour *tour = context;
    TriangleSolid room;
    Convex piece = instance_piece(&tour->instance, index, &room);
    piece.origin = vec_add(piece.origin, tour->instance.position);
    tour->visit(tour->context, &piece);
}

static void tour_body(void *context, uint32_t slot)
{
    Tour *tour = context;
    if (query_instance(tour->query, (carom_body)slot, &tour->instance))
        kernels_visit_pieces(tour->query->world->kernels, &tour->instance, tour->region, tour->query->mask,
                             tour_piece, tour);
}

/* Visits at least the pieces in a region, each where it is in the world. */
static void tour_region(Query *query, Bounds region, PieceVisitor *visit, void *context)
{
    const double limit = 1;
    query_aim(query, bounds_center(region), bounds_center(region));
    query->sweep.half = bounds_half(region);
    query_visit_bodies(query, &limit, tour_body, &(Tour){query, region, .visit = visit, .context = context});
}

static void extend(void *bounds, const Convex *piece)
{
    *(Bounds *)bounds = bounds_join(*(Bounds *)bounds, convex_bounds(piece));
}

Bounds voxels_extent(Query *query)
{
    Bounds bounds = BOUNDS_EMPTY;
    tour_region(query, bounds_around(vec_all(0), vec_all(COORDINATE_LIMIT)), extend, &bounds);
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
    ARRAY(Plane)
    planes; /* in cells: the piece overlaps the cells whose indices are strictly inside them all */
    bool complete;
} Drawing;

/* An AxisVisitor. */
static bool keep_plane(void *context, Vec normal, double distance)
{
    Drawing *drawing = context;
    Plane plane = {normal, -distance / drawing->voxels->cell - ROUNDING_SHARE};
    if (vec_dot(normal, normal) > 0)
        drawing->complete &= ARRAY_PUSH(drawing->planes, plane);
    return drawing->complete;
}

/* For a round piece the planes are not enough. */
static bool reaches(const Drawing *drawing, int32_t x, int32_t y, int32_t z)
{
    double cell = drawing->voxels->cell;
    Proximity near =
        distance_between(&drawing->cube, vec_scale(vec(x, y, z), cell), drawing->piece, vec_all(0));
    return near.distance == 0 || near.distance < drawing->piece->radius - cell * ROUNDING_SHARE;
}

static void draw_row(const Drawing *drawing, double first, double last, int32_t y, int32_t z)
{
    for (size_t i = 0; i < drawing->planes.count && first <= last; i++) {
        Plane plane = drawing->planes.items[i];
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
    while (drawing->piece->radius > 0 && low < high && !reaches(drawing, low, y, z))
        low++;
    while (drawing->piece->radius > 0 && low < high && !reaches(drawing, high - 1, y, z))
        high--;
    set_span(row_of(drawing->voxels, y, z), low, high, true);
}

static void draw_piece(void *context, const Convex *piece)
{
    Drawing *drawing = context;
    const Voxels *voxels = drawing->voxels;
    Bounds bounds = bounds_shift(convex_bounds(piece), vec_negate(voxels->origin));
    double nudge = 4 * ROUNDING_SHARE * voxels->cell;
    Vec half = bounds_half(bounds), center = vec_add(voxels->origin, vec_all(voxels->cell / 2));
    center = vec_along(center, vec(half.x < nudge, half.y < nudge, half.z < nudge), -nudge);
    drawing->piece = piece;
    drawing->cube = convex_box(center, vec_all(voxels->cell / 2));
    drawing->planes.count = 0;
    if (!sat_all_axes(&drawing->cube, piece, keep_plane, drawing))
        return;
    double first[3], last[3];
    for (int axis = 0; axis < 3; axis++) {
        first[axis] = clamp(floor(vec_at(bounds.low, axis) / voxels->cell), 0, voxels->size[axis]);
        last[axis] =
            clamp(floor((vec_at(bounds.high, axis) + nudge) / voxels->cell), -1, voxels->size[axis] - 1);
    }
    for (int32_t z = (int32_t)first[2]; z <= last[2]; z++)
        for (int32_t y = (int32_t)first[1]; y <= last[1]; y++)
            draw_row(drawing, first[0], last[0], y, z);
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
    Drawing drawing = {.voxels = voxels, .complete = true};
    Vec size = vec(voxels->size[0], voxels->size[1], voxels->size[2]);
    Bounds region = {voxels->origin, vec_along(voxels->origin, size, voxels->cell)};
    tour_region(query, bounds_grow(region, vec_all(voxels->cell)), draw_piece, &drawing);
    ARRAY_FREE(drawing.planes);
    return drawing.complete;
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
