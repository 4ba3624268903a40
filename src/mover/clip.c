#include "mover/clip.h"

/* A share of a vector's length that only rounding could make. */
static const double ROUNDING = 1e-12;

static bool clears(Vec move, const Vec *normals, int count, double noise)
{
    for (int i = 0; i < count; i++)
        if (vec_dot(move, normals[i]) < -noise)
            return false;
    return true;
}

Vec clip_to_surfaces(Vec wish, const Vec *normals, int count, double noise)
{
    if (clears(wish, normals, count, 0))
        return wish;
    for (int i = count - 1; i >= 0; i--) {
        double into = vec_dot(wish, normals[i]);
        Vec along = vec_along(wish, normals[i], -into);
        if (into < 0 && clears(along, normals, count, noise))
            return along;
    }
    Vec best = vec_all(0);
    for (int i = 0; i < count; i++) {
        for (int j = 0; j < i; j++) {
            Vec crease = vec_unit(vec_cross(normals[i], normals[j]));
            Vec along = vec_scale(crease, vec_dot(wish, crease));
            if (vec_dot(along, along) > vec_dot(best, best) && clears(along, normals, count, noise))
                best = along;
        }
    }
    return best;
}

Vec clip_with_load(Vec wish, Vec first, Vec second, double *load)
{
    const Vec normals[] = {first, second};
    Vec clipped = clip_to_surfaces(wish, normals, 2, vec_length(wish) * ROUNDING);
    Vec taken = vec_sub(clipped, wish);
    double cosine = vec_dot(first, second);
    /* If taken = a * first + b * second, its two dot products add up to (a + b) * (1 + cosine). */
    *load = cosine > -SAME_COSINE ? (vec_dot(taken, first) + vec_dot(taken, second)) / (1 + cosine)
                                  : vec_length(taken);
    return clipped;
}

void carom_clip(double *numbers, double x, double y, double z, double first_x, double first_y, double first_z,
                double second_x, double second_y, double second_z)
{
    Vec clipped = clip_with_load(vec(x, y, z), vec(first_x, first_y, first_z),
                                 vec(second_x, second_y, second_z), &numbers[3]);
    memcpy(numbers, &clipped, sizeof clipped);
}
