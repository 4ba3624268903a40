#include "formats/bsp/winding.h"

/* Map units. A corner this near a plane lies in it, so that a cut through a corner adds none. */
#define ON_PLANE 1e-6

void winding_add(Winding *winding, Vec point)
{
    if (winding->count < WINDING_LIMIT)
        winding->points[winding->count++] = point;
}

/* Collects the face's edges, turned to run the same way round, and chains them end to start. */
void winding_from_face(Winding *winding, const Polytope *polytope, uint32_t face)
{
    Edge sides[WINDING_LIMIT];
    size_t count = 0;
    for (const Edge *edge = polytope->edges; edge < polytope->edges + polytope->edge_count; edge++) {
        if (edge->left == face && count < WINDING_LIMIT)
            sides[count++] = *edge;
        else if (edge->right == face && count < WINDING_LIMIT)
            sides[count++] = (Edge){.from = edge->to, .to = edge->from};
    }
    winding->count = 0;
    for (size_t side = 0; side < count && winding->count < count;) {
        uint16_t next = sides[side].to;
        winding_add(winding, polytope->vertices[next]);
        for (side = 0; side < count && sides[side].from != next;)
            side++;
    }
}

static void copy(Winding *to, const Winding *from)
{
    to->count = from->count;
    memcpy(to->points, from->points, from->count * sizeof(Vec));
}

/* Sutherland-Hodgman clipping against one plane, keeping both halves. `distances` has each corner's signed
 * distance from the plane. */
static void divide(const Winding *whole, const double *distances, Winding *back, Winding *front)
{
    back->count = front->count = 0;
    for (size_t i = 0; i < whole->count; i++) {
        size_t next = i + 1 < whole->count ? i + 1 : 0;
        Vec point = whole->points[i];
        double here = distances[i], there = distances[next];
        if (here <= 0)
            winding_add(back, point);
        if (here >= 0)
            winding_add(front, point);
        if (here * there < 0) {
            Vec crossing = vec_along(point, vec_sub(whole->points[next], point), here / (here - there));
            winding_add(back, crossing);
            winding_add(front, crossing);
        }
    }
}

void winding_cut(Winding *winding, Plane plane, Winding *rest)
{
    Winding whole, unwanted;
    double distances[WINDING_LIMIT], least = 0, most = 0;
    for (size_t i = 0; i < winding->count; i++) {
        double distance = plane_distance(plane, winding->points[i]);
        distances[i] = fabs(distance) > ON_PLANE ? distance : 0;
        least = lesser(least, distances[i]);
        most = greater(most, distances[i]);
    }
    rest = rest ? rest : &unwanted;
    rest->count = 0;
    if (most > 0 && least < 0) {
        copy(&whole, winding);
        divide(&whole, distances, winding, rest);
    } else if (most > 0) {
        copy(rest, winding);
        winding->count = 0;
    }
}

Bounds winding_bounds(const Winding *winding)
{
    Bounds bounds = BOUNDS_EMPTY;
    for (size_t i = 0; i < winding->count; i++)
        bounds = bounds_add(bounds, winding->points[i]);
    return bounds;
}

double winding_area(const Winding *winding)
{
    const Vec *points = winding->points;
    Vec sum = vec_all(0);
    for (size_t i = 2; i < winding->count; i++)
        sum = vec_add(sum, vec_cross(vec_sub(points[i - 1], points[0]), vec_sub(points[i], points[0])));
    return vec_length(sum) / 2;
}

bool winding_is_wider(const Winding *winding, double width)
{
    return winding->count >= 3 &&
           winding_area(winding) > width * vec_length(bounds_half(winding_bounds(winding)));
}
