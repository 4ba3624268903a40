/* A binary space partition: the mesh's box is split by the plane of any triangle that passes through it, and
 * so are the halves, until no triangle passes through a cell. Each cell is then wholly inside or outside, and
 * the winding number at its middle says which. */
#include "formats/mesh/carve.h"

#include "base/memory.h"
#include "formats/bsp/winding.h"

enum { CELL_LIMIT = 2048, BOX_SIDES = 6 };

/* Shares of the mesh's size. A triangle must reach this far into a cell to split it, which absorbs the
 * rounding of 32-bit files; and cells overlap by so much, so that a point on a seam is inside. */
static const double SLACK = 1e-5, OVERLAP = 1e-7;

/* Along no edge or diagonal that a level is likely to have. */
static const Vec PROBES[] = {{0.8273, 0.1931, 0.5279}, {-0.3571, 0.9137, 0.2239}, {0.1783, -0.4421, 0.8819}};

typedef struct {
    const Vec *corners;
    size_t triangle_count, cell_count, inside_count;
    double size;
    Plane planes[CARVE_PLANE_LIMIT];  /* the first `depth` of them bound the cell at hand */
    size_t resume[CARVE_PLANE_LIMIT]; /* for each, the first triangle to try in front of it; 0 once that is
                                         begun */
    CellVisitor *visit;               /* NULL on the trial run */
    void *context;
} Carving;

static Vec normal_of(const Vec at[3])
{
    return vec_cross(vec_sub(at[1], at[0]), vec_sub(at[2], at[0]));
}

static bool passes_through(const Carving *carving, const Vec at[3], size_t depth)
{
    double slack = SLACK * carving->size;
    Winding winding;
    winding.count = 0;
    for (int i = 0; i < 3; i++)
        winding_add(&winding, at[i]);
    for (size_t i = depth; i > 0 && winding.count > 0; i--)
        winding_cut(&winding, (Plane){carving->planes[i - 1].normal, carving->planes[i - 1].offset - slack},
                    NULL);
    return winding.count > 0 && vec_length(normal_of(at)) > slack * slack;
}

/* 1 if the line goes out through the triangle's front, -1 if it comes in there, and 0 if it misses. */
static int crossing(const Vec at[3], Vec point, Vec direction)
{
    int sides = 0;
    for (int i = 0; i < 3; i++) {
        double turn = vec_dot(direction, vec_cross(vec_sub(at[i], point), vec_sub(at[(i + 1) % 3], point)));
        sides += (turn > 0) - (turn < 0);
    }
    return sides / 3;
}

/* A closed mesh winds around a point equally often, whichever way one looks from it. False if this one does
 * not. */
static bool winding_number(const Carving *carving, Vec point, int *number)
{
    for (size_t probe = 0; probe < sizeof PROBES / sizeof *PROBES; probe++) {
        int ahead = 0, behind = 0;
        for (size_t i = 0; i < carving->triangle_count; i++) {
            const Vec *at = &carving->corners[3 * i];
            int way = crossing(at, point, PROBES[probe]);
            if (way * vec_dot(normal_of(at), vec_sub(at[0], point)) > 0)
                ahead += way;
            else
                behind -= way;
        }
        if (ahead != behind || (probe > 0 && ahead != *number))
            return false;
        *number = ahead;
    }
    return true;
}

Vec carve_middle(const Polytope *polytope)
{
    Vec middle = vec_all(0);
    for (uint32_t i = 0; i < polytope->vertex_count; i++)
        middle = vec_along(middle, polytope->vertices[i], 1.0 / polytope->vertex_count);
    return middle;
}

static CarveStatus keep_cell(Carving *carving, const Polytope *cell)
{
    Plane planes[CARVE_PLANE_LIMIT];
    for (uint32_t i = 0; i < cell->face_count; i++)
        planes[i] = (Plane){cell->faces[i].normal, cell->faces[i].offset + OVERLAP * carving->size};
    carving->inside_count++;
    return !carving->visit || carving->visit(carving->context, planes, cell->face_count) ? CARVE_DONE
                                                                                         : CARVE_STOPPED;
}

static CarveStatus finish_cell(Carving *carving, size_t depth)
{
    if (++carving->cell_count > CELL_LIMIT)
        return CARVE_INTRICATE;
    Polytope *cell;
    PolytopeStatus made = polytope_from_planes(carving->planes, depth, &cell);
    if (made != POLYTOPE_MADE)
        return made == POLYTOPE_NO_MEMORY ? CARVE_NO_MEMORY : CARVE_DONE;
    int number = 0;
    CarveStatus status = winding_number(carving, carve_middle(cell), &number) ? CARVE_DONE : CARVE_OPEN;
    if (status == CARVE_DONE && number != 0)
        status = keep_cell(carving, cell);
    memory_free(cell);
    return status;
}

/* The cell is split again and again, always going on behind the plane, until it is whole. No triangle before
 * `first` passes through it, so the depth is at most the number of triangles. Gives the new depth. */
static size_t descend(Carving *carving, size_t depth, size_t first)
{
    for (size_t i = first; i < carving->triangle_count; i++) {
        const Vec *at = &carving->corners[3 * i];
        if (passes_through(carving, at, depth)) {
            Vec normal = vec_unit(normal_of(at));
            carving->planes[depth] = (Plane){normal, vec_dot(normal, at[0])};
            carving->resume[depth++] = i + 1;
        }
    }
    return depth;
}

static CarveStatus visit_cells(Carving *carving)
{
    carving->cell_count = 0;
    for (size_t depth = BOX_SIDES, first = 0;;) {
        depth = descend(carving, depth, first);
        CarveStatus status = finish_cell(carving, depth);
        while (depth > BOX_SIDES && carving->resume[depth - 1] == 0)
            depth--;
        if (status != CARVE_DONE || depth == BOX_SIDES)
            return status;
        Plane *last = &carving->planes[depth - 1];
        *last = (Plane){vec_negate(last->normal), 0 - last->offset};
        first = carving->resume[depth - 1];
        carving->resume[depth - 1] = 0;
    }
}

CarveStatus carve(const Vec *corners, size_t triangle_count, CellVisitor *visit, void *context)
{
    if (triangle_count > CARVE_TRIANGLE_LIMIT)
        return CARVE_INTRICATE;
    Bounds box = BOUNDS_EMPTY;
    for (size_t i = 0; i < 3 * triangle_count; i++)
        box = bounds_add(box, corners[i]);
    Carving carving = {.corners = corners,
                       .triangle_count = triangle_count,
                       .size = vec_largest(vec_sub(box.high, box.low)),
                       .context = context};
    for (int axis = 0; axis < 3; axis++) {
        Vec up = vec_axis(axis, 1), down = vec_axis(axis, -1);
        carving.planes[axis] = (Plane){up, vec_dot(up, box.high)};
        carving.planes[axis + 3] = (Plane){down, vec_dot(down, box.low)};
    }
    CarveStatus status = visit_cells(&carving);
    if (status != CARVE_DONE || carving.inside_count == 0)
        return status == CARVE_DONE ? CARVE_OPEN : status;
    carving.visit = visit;
    return visit_cells(&carving);
}
