/* A curve is a grid of biquadratic Bezier pieces, each of three by three control points. All the pieces of a
 * column are cut into the same number of steps across, and those of a row down, so no cracks open. */
#include "formats/draw/curves.h"

#include "formats/patch.h"

/* Map units. How far a chord may lie from the curve, unless that takes more than MOST_STEPS. */
#define SAG_LIMIT 1.0
/* At a pole the surface has no normal, so it is taken this share of the way toward the piece's middle. */
#define POLE_OFFSET 1e-3

enum { FEWEST_STEPS = 2, MOST_STEPS = 16, PIECE_LIMIT = PATCH_SIDE_LIMIT / 2 };

typedef struct {
    size_t across[PIECE_LIMIT], down[PIECE_LIMIT];
} Steps;

/* For `count` parallel spans: a span's points are `along` apart, and the next span starts `aside` on. */
static size_t steps_for(const DrawVertex *first, size_t along, size_t count, size_t aside)
{
    double sag = 0;
    for (size_t i = 0; i < count; i++) {
        const DrawVertex *span = first + i * aside;
        Vec middle = vec_scale(vec_add(span[0].position, span[2 * along].position), 0.5);
        sag = greater(sag, vec_length(vec_sub(span[along].position, middle)) / 2);
    }
    return (size_t)clamp(ceil(sqrt(sag / SAG_LIMIT)), FEWEST_STEPS, MOST_STEPS);
}

/* Gives the number of quads. */
static size_t count_steps(const Curve *curve, Steps *steps)
{
    assert(curve->width <= PATCH_SIDE_LIMIT && curve->height <= PATCH_SIDE_LIMIT);
    size_t across = 0, down = 0;
    for (size_t i = 0; i < curve->width / 2; i++) {
        steps->across[i] = steps_for(curve->controls + 2 * i, 1, curve->height, curve->width);
        across += steps->across[i];
    }
    for (size_t i = 0; i < curve->height / 2; i++) {
        steps->down[i] = steps_for(curve->controls + 2 * i * curve->width, curve->width, curve->width, 1);
        down += steps->down[i];
    }
    return across * down;
}

size_t curve_triangles(const Curve *curve)
{
    Steps steps;
    return 2 * count_steps(curve, &steps);
}

static double weight(size_t point, double t)
{
    return point == 0 ? (1 - t) * (1 - t) : point == 1 ? 2 * t * (1 - t) : t * t;
}

/* The derivative of `weight`. */
static double slope(size_t point, double t)
{
    return point == 0 ? 2 * t - 2 : point == 1 ? 2 - 4 * t : 2 * t;
}

/* False at a pole, where one tangent vanishes or the two run the same way. */
static bool find_normal(const DrawVertex *piece, size_t width, double s, double t, Vec *normal)
{
    Vec across = {0}, down = {0};
    for (size_t i = 0; i < 9; i++) {
        Vec point = vec_sub(piece[i / 3 * width + i % 3].position, piece->position);
        across = vec_along(across, point, slope(i % 3, s) * weight(i / 3, t));
        down = vec_along(down, point, weight(i % 3, s) * slope(i / 3, t));
    }
    *normal = vec_cross(across, down);
    return vec_length(*normal) > 1e-9 * (vec_dot(across, across) + vec_dot(down, down));
}

static DrawVertex evaluate(const DrawVertex *piece, size_t width, double s, double t)
{
    DrawVertex vertex = {0};
    double luxel[2] = {0}, color[4] = {0};
    for (size_t i = 0; i < 9; i++) {
        const DrawVertex *control = &piece[i / 3 * width + i % 3];
        double share = weight(i % 3, s) * weight(i / 3, t);
        vertex.position = vec_along(vertex.position, control->position, share);
        for (size_t axis = 0; axis < 2; axis++) {
            vertex.uv[axis] += share * control->uv[axis];
            luxel[axis] += share * control->luxel[axis];
        }
        for (size_t channel = 0; channel < 4; channel++)
            color[channel] += share * control->color[channel];
    }
    for (size_t axis = 0; axis < 2; axis++)
        vertex.luxel[axis] = (float)luxel[axis];
    for (size_t channel = 0; channel < 4; channel++)
        vertex.color[channel] = (uint8_t)lround(color[channel]);
    if (!find_normal(piece, width, s, t, &vertex.normal) &&
        !find_normal(piece, width, s + (0.5 - s) * POLE_OFFSET, t + (0.5 - t) * POLE_OFFSET, &vertex.normal))
        vertex.normal = vec_all(0);
    return vertex;
}

static bool draw_piece(MapBuilder *builder, const DrawTarget *target, const DrawVertex *piece, size_t width,
                       size_t across, size_t down)
{
    DrawVertex rows[2][MOST_STEPS + 1];
    for (size_t y = 0; y <= down; y++) {
        DrawVertex *row = rows[y % 2], *before = rows[(y + 1) % 2];
        for (size_t x = 0; x <= across; x++)
            row[x] = evaluate(piece, width, (double)x / (double)across, (double)y / (double)down);
        for (size_t x = 0; y > 0 && x < across; x++)
            if (!draw_polygon(builder, target, (DrawVertex[]){before[x], before[x + 1], row[x + 1], row[x]},
                              4))
                return false;
    }
    return true;
}

bool draw_curve(MapBuilder *builder, const DrawTarget *target, const Curve *curve)
{
    Steps steps;
    count_steps(curve, &steps);
    for (size_t y = 0; y < curve->height / 2; y++)
        for (size_t x = 0; x < curve->width / 2; x++)
            if (!draw_piece(builder, target, curve->controls + 2 * (y * curve->width + x), curve->width,
                            steps.across[x], steps.down[y]))
                return false;
    return true;
}
