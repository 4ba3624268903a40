/* Levels are built and tested against the coarse grid that Quake 3 collides with, not against the true curve,
 * so the same grid is made here by adaptive subdivision. A span is one quadratic Bezier curve: an end, a
 * control point and an end. Its sag is how far its middle lies from the middle of its chord.
 *
 * The grid is held as lines of points. Each step adds or removes whole lines, and the grid is transposed to
 * do the same in the other direction. */
#include "formats/patch.h"

#include "base/memory.h"

/* Map units. A span whose middle lies nearer than this to its chord's is replaced by the chord. */
#define SAG_LIMIT 16.0
/* Map units, on each axis. Nearer points are one point: editors make seams and poles by eye. */
#define WELD_DISTANCE 0.1
/* Map units. How far the surface may move when a line that adds no shape is left out. */
#define FLAT_DISTANCE 0.001

typedef struct {
    Vec *points;
    size_t lines, length;
} PatchGrid;

static Vec *grid_line(const PatchGrid *grid, size_t line)
{
    return grid->points + line * grid->length;
}

static Vec midpoint(Vec a, Vec b)
{
    return vec_scale(vec_add(a, b), 0.5);
}

static bool welds(Vec a, Vec b)
{
    return vec_largest(vec_abs(vec_sub(a, b))) <= WELD_DISTANCE;
}

static void remove_line(PatchGrid *grid, size_t line)
{
    grid->lines--;
    memmove(grid_line(grid, line), grid_line(grid, line + 1),
            (grid->lines - line) * grid->length * sizeof(Vec));
}

static double sag(Vec from, Vec control, Vec to)
{
    return vec_length(vec_sub(control, midpoint(from, to))) / 2;
}

static bool span_sags(const PatchGrid *grid, size_t first)
{
    const Vec *from = grid_line(grid, first), *control = from + grid->length, *to = control + grid->length;
    for (size_t i = 0; i < grid->length; i++)
        if (sag(from[i], control[i], to[i]) >= SAG_LIMIT)
            return true;
    return false;
}

/* Splits a span at its middle by de Casteljau's algorithm: its three lines become five. */
static void halve_span(PatchGrid *grid, size_t first)
{
    size_t length = grid->length;
    Vec *at = grid_line(grid, first);
    memmove(at + 4 * length, at + 2 * length, (grid->lines - first - 2) * length * sizeof(Vec));
    grid->lines += 2;
    for (size_t i = 0; i < length; i++, at++) {
        at[3 * length] = midpoint(at[length], at[4 * length]);
        at[length] = midpoint(at[0], at[length]);
        at[2 * length] = midpoint(at[length], at[3 * length]);
    }
}

/* Halves the spans that sag and drops the control line of each that does not, which leaves only lines that
 * lie on the curve. Once the grid is at its limit, no more spans are halved. */
static void subdivide(PatchGrid *grid)
{
    for (size_t first = 0; first + 2 < grid->lines;) {
        if (grid->lines + 2 <= PATCH_SIDE_LIMIT && span_sags(grid, first))
            halve_span(grid, first);
        else
            remove_line(grid, ++first);
    }
}

static bool repeats_previous(const PatchGrid *grid, size_t line)
{
    for (size_t i = 0; i < grid->length; i++)
        if (!welds(grid_line(grid, line - 1)[i], grid_line(grid, line)[i]))
            return false;
    return true;
}

static void remove_repeats(PatchGrid *grid)
{
    for (size_t line = 1; line < grid->lines;) {
        if (repeats_previous(grid, line))
            remove_line(grid, line);
        else
            line++;
    }
}

static bool lies_between(Vec point, Vec from, Vec to)
{
    Vec along = vec_sub(to, from), offset = vec_sub(point, from);
    double squared = vec_dot(along, along);
    double share = squared > 0 ? clamp(vec_dot(offset, along) / squared, 0, 1) : 0;
    return vec_length(vec_along(offset, along, -share)) <= FLAT_DISTANCE;
}

/* Whether the quad is flat and convex, so that any way of cutting it up covers the same surface. */
static bool is_flat_convex_quad(Vec a, Vec b, Vec c, Vec d)
{
    Vec normal = vec_unit(vec_cross(vec_sub(c, a), vec_sub(d, b)));
    Vec corners[] = {a, b, c, d, a, b};
    for (int i = 0; i < 4; i++) {
        Vec side = vec_sub(corners[i + 1], corners[i]), next = vec_sub(corners[i + 2], corners[i + 1]);
        if (fabs(vec_dot(normal, side)) > FLAT_DISTANCE || vec_dot(normal, vec_cross(side, next)) < 0)
            return false;
    }
    return true;
}

static bool adds_no_shape(const PatchGrid *grid, size_t line)
{
    const Vec *before = grid_line(grid, line - 1), *own = before + grid->length, *after = own + grid->length;
    for (size_t i = 0; i < grid->length; i++) {
        if (!lies_between(own[i], before[i], after[i]))
            return false;
        if (i > 0 && !is_flat_convex_quad(before[i - 1], before[i], after[i], after[i - 1]))
            return false;
    }
    return true;
}

static void remove_flat_lines(PatchGrid *grid)
{
    for (size_t line = 1; line + 1 < grid->lines;) {
        if (adds_no_shape(grid, line))
            remove_line(grid, line);
        else
            line++;
    }
}

static PatchGrid transpose(const Vec *points, size_t lines, size_t length, Vec *into)
{
    for (size_t line = 0; line < lines; line++)
        for (size_t i = 0; i < length; i++)
            into[i * lines + line] = points[line * length + i];
    return (PatchGrid){into, length, lines};
}

/* Gives the finished grid, row by row. Each buffer holds the largest grid. */
static PatchGrid refine(const Vec *controls, size_t width, size_t height, Vec *first, Vec *second)
{
    PatchGrid columns = transpose(controls, height, width, first);
    subdivide(&columns);
    remove_repeats(&columns);
    PatchGrid rows = transpose(first, columns.lines, columns.length, second);
    subdivide(&rows);
    remove_repeats(&rows);
    remove_flat_lines(&rows);
    columns = transpose(second, rows.lines, rows.length, first);
    remove_flat_lines(&columns);
    return transpose(first, columns.lines, columns.length, second);
}

/* The earlier point that this one is welded to: a neighbour at a pole, or the far side of a seam. */
static size_t find_twin(const PatchGrid *grid, size_t at)
{
    size_t row = at / grid->length, column = at % grid->length;
    size_t candidates[] = {column > 0 ? at - 1 : at, row > 0 ? at - grid->length : at,
                           column + 1 == grid->length ? at - column : at,
                           row + 1 == grid->lines ? column : at};
    for (size_t i = 0; i < COUNT_OF(candidates); i++)
        if (candidates[i] != at && welds(grid->points[candidates[i]], grid->points[at]))
            return candidates[i];
    return at;
}

static bool add_vertices(MapBuilder *builder, uint32_t model, const PatchGrid *grid, uint32_t *indices)
{
    for (size_t at = 0; at < grid->lines * grid->length; at++) {
        size_t twin = find_twin(grid, at);
        if (twin != at) {
            grid->points[at] = grid->points[twin];
            indices[at] = indices[twin];
        } else if (!builder_vertex(builder, model, grid->points[at], &indices[at])) {
            return false;
        }
    }
    return true;
}

static bool has_area(Vec a, Vec b, Vec c)
{
    return !vec_equal(vec_cross(vec_sub(b, a), vec_sub(c, a)), vec_all(0));
}

static bool add_triangles(MapBuilder *builder, uint32_t model, const PatchGrid *grid, const uint32_t *indices,
                          uint32_t surface, uint32_t contents)
{
    for (size_t row = 0; row + 1 < grid->lines; row++) {
        for (size_t column = 0; column + 1 < grid->length; column++) {
            size_t at = row * grid->length + column;
            size_t fan[] = {at + 1, at + grid->length + 1, at + grid->length};
            for (int half = 0; half < 2; half++) {
                uint32_t corners[] = {indices[at], indices[fan[half]], indices[fan[half + 1]]};
                if (has_area(grid->points[at], grid->points[fan[half]], grid->points[fan[half + 1]]) &&
                    !builder_triangle(builder, model, corners, surface, contents))
                    return false;
            }
        }
    }
    return true;
}

/* An upper bound on the chords that subdivision makes in one direction. Along a curve the next point is
 * `step` elements on, and the next curve starts `across` elements on. Halving a span quarters its sag. */
static size_t most_chords(const Vec *controls, size_t points, size_t step, size_t curves, size_t across)
{
    size_t total = 0;
    for (size_t first = 0; first + 2 < points; first += 2) {
        double deepest = 0;
        for (size_t curve = 0; curve < curves; curve++) {
            const Vec *from = controls + curve * across + first * step;
            deepest = greater(deepest, sag(from[0], from[step], from[2 * step]));
        }
        size_t chords = 1;
        while (deepest >= SAG_LIMIT * (double)(chords * chords) && chords < PATCH_SIDE_LIMIT)
            chords *= 2;
        total += chords;
    }
    return total < PATCH_SIDE_LIMIT ? total : PATCH_SIDE_LIMIT;
}

size_t patch_most_triangles(const Vec *controls, size_t width, size_t height)
{
    return 2 * most_chords(controls, width, 1, height, width) *
           most_chords(controls, height, width, width, 1);
}

static bool side_is_valid(size_t side)
{
    return side >= 3 && side <= PATCH_SIDE_LIMIT && side % 2 == 1;
}

bool patch_tessellate(MapBuilder *builder, uint32_t model, const Vec *controls, size_t width, size_t height,
                      uint32_t surface, uint32_t contents)
{
    carom_error *error = builder_error(builder);
    if (!side_is_valid(width) || !side_is_valid(height))
        return error_set(error, "a patch has %lu by %lu points: each must be odd, from 3 to %d",
                         (unsigned long)width, (unsigned long)height, PATCH_SIDE_LIMIT);
    for (size_t i = 0; i < width * height; i++)
        if (!vec_in_range(controls[i]))
            return error_set(error, "a patch has a point that is not finite, or is too far away");

    enum { MOST_POINTS = PATCH_SIDE_LIMIT * PATCH_SIDE_LIMIT };
    struct {
        Vec first[MOST_POINTS], second[MOST_POINTS];
        uint32_t indices[MOST_POINTS];
    } *scratch = memory_allocate(1, sizeof *scratch);
    if (!scratch)
        return error_no_memory(error);
    PatchGrid grid = refine(controls, width, height, scratch->first, scratch->second);
    bool added = add_vertices(builder, model, &grid, scratch->indices) &&
                 add_triangles(builder, model, &grid, scratch->indices, surface, contents);
    memory_free(scratch);
    return added;
}
