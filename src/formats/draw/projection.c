#include "formats/draw/projection.h"

#define RADIANS_A_DEGREE (3.14159265358979323846 / 180)
/* Parts of a normal that differ by less count as equal, and a smaller part counts as zero. */
#define NORMAL_NOISE 1e-6

/* Compilers take a scale of zero for one. */
static Projection scaled(Vec u, Vec v, double shift_u, double shift_v, const double scales[2])
{
    return (Projection){
        {vec_scale(u, scales[0] != 0 ? 1 / scales[0] : 1), vec_scale(v, scales[1] != 0 ? 1 / scales[1] : 1)},
        {shift_u, shift_v}};
}

/* The texture is cast along the world axis nearest the normal. A tie goes to z, and then to x. */
static Projection standard(const double *numbers, Vec normal)
{
    Vec size = vec_abs(normal);
    bool is_floor = size.z + NORMAL_NOISE >= greater(size.x, size.y);
    bool faces_x = !is_floor && size.x + NORMAL_NOISE >= size.y;
    Vec right = vec_axis(faces_x ? 1 : 0, 1), up = vec_axis(is_floor ? 1 : 2, 1);
    double sine = sin(numbers[2] * RADIANS_A_DEGREE), cosine = cos(numbers[2] * RADIANS_A_DEGREE);
    return scaled(vec_along(vec_scale(right, cosine), up, sine),
                  vec_along(vec_scale(right, sine), up, -cosine), numbers[0], numbers[1], numbers + 3);
}

/* The axes are already turned: the angle after them is only for the editor. */
static Projection valve(const double *numbers)
{
    return scaled(vec(numbers[0], numbers[1], numbers[2]), vec(numbers[4], numbers[5], numbers[6]),
                  numbers[3], numbers[7], numbers + 9);
}

/* The matrix applies to two directions in the side: a level one, and the one straight down its slope. */
static Projection brush_primitive(const double *numbers, Vec normal)
{
    Vec level =
        vec(fabs(normal.y) < NORMAL_NOISE ? 0 : -normal.y, fabs(normal.x) < NORMAL_NOISE ? 0 : normal.x, 0);
    level = vec_length(level) > 0 ? vec_unit(level) : vec(0, 1, 0);
    Vec down = vec_cross(level, normal);
    return (Projection){{vec_along(vec_scale(level, numbers[0]), down, numbers[1]),
                         vec_along(vec_scale(level, numbers[3]), down, numbers[4])},
                        {numbers[2], numbers[5]}};
}

Projection projection_of_side(const MapAlignment *alignment, Vec normal)
{
    switch (alignment->form) {
    case ALIGN_VALVE:
        return valve(alignment->numbers);
    case ALIGN_MATRIX:
        return brush_primitive(alignment->numbers, normal);
    default:
        return standard(alignment->numbers, normal);
    }
}
