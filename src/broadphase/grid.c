#include "broadphase/grid.h"

#include "base/memory.h"

/* A grid of more cells would take longer to build than the BVH, and miss the cache as often. */
enum { LEAST_NODES = 4, ITEMS_A_CELL = 4, MOST_CELLS = 2048, MOST_ITEMS = 32 * MOST_CELLS };

/* Items more than this many standard deviations from the mean share the outer cells. */
static const double SPREAD = 2.5;

typedef struct {
    double count;
    Bounds bounds; /* of the middles of all but outliers */
} Plan;

static Plan plan_of(const Bvh *bvh)
{
    Plan plan = {0, BOUNDS_EMPTY};
    Vec sum = vec_all(0), squares = vec_all(0);
    for (size_t i = 0; i < (size_t)bvh->count * BVH_WIDTH; i++) {
        BvhEntry entry = node_entry(&bvh->nodes[i / BVH_WIDTH], i % BVH_WIDTH);
        if (!(entry.child & BVH_ITEM))
            continue;
        const float *low = entry.box.low, *high = entry.box.high;
        Vec middle = bounds_center((Bounds){{low[0], low[1], low[2]}, {high[0], high[1], high[2]}});
        plan = (Plan){plan.count + 1, bounds_add(plan.bounds, middle)};
        sum = vec_add(sum, middle);
        squares = vec_add(squares, vec_mul(middle, middle));
    }
    Vec mean = vec_scale(sum, 1 / plan.count);
    Vec variance = vec_abs(vec_sub(vec_scale(squares, 1 / plan.count), vec_mul(mean, mean)));
    Bounds near =
        bounds_around(mean, vec_scale(vec(sqrt(variance.x), sqrt(variance.y), sqrt(variance.z)), SPREAD));
    plan.bounds = (Bounds){vec_max(plan.bounds.low, near.low), vec_min(plan.bounds.high, near.high)};
    return plan;
}

/* False if the items have no ground plan. */
static bool lay_out(Grid *grid, Plan plan, int up)
{
    Vec extent = vec_sub(plan.bounds.high, plan.bounds.low);
    double cells = lesser(plan.count / ITEMS_A_CELL, MOST_CELLS);
    double length = vec_at(extent, (up + 1) % 3), width = vec_at(extent, (up + 2) % 3);
    double size = greater(sqrt(fabs(length * width) / cells), (length + width) / cells);
    if (!(size > 1 / COORDINATE_LIMIT))
        return false;
    uint32_t counts[3];
    for (int axis = 0; axis < 3; axis++) {
        double span = greater(vec_at(extent, axis), size);
        counts[axis] = axis == up ? 1 : (uint32_t)(span / size);
        grid->origin[axis] = vec_at(plan.bounds.low, axis);
        grid->scale[axis] = axis == up ? LAST_STEP / span : CELL_STEPS / size;
        grid->window[axis] = counts[axis] > 1 ? 2 * size : INFINITY;
        grid->last_cell[axis] = counts[axis] - 1;
        grid->last_step[axis] = grid->last_cell[axis] * CELL_STEPS + LAST_STEP;
    }
    grid->window[3] = INFINITY;
    grid->strides[0] = counts[0];
    grid->strides[1] = counts[0] * counts[1];
    grid->count = grid->strides[1] * counts[2];
    return true;
}

/* An entry of the BVH, in steps from the grid's origin. */
typedef struct {
    int32_t low[3], high[3];
    uint32_t child, contents;
} Lane;

/* A side is moved out by this share of a step, which is more than rounding within the grid can move it in. */
static const double STEP_SLACK = 0x1p-20;

static int32_t step_of(const Grid *grid, int axis, double coordinate, double slack)
{
    double steps = (coordinate - grid->origin[axis]) * grid->scale[axis] + slack;
    return (int32_t)clamp(steps, 0, grid->last_step[axis]);
}

static Lane lane_from(const Grid *grid, BvhEntry entry)
{
    Lane lane = {.child = entry.child, .contents = entry.contents};
    for (int axis = 0; axis < 3; axis++) {
        lane.low[axis] = step_of(grid, axis, entry.box.low[axis], -STEP_SLACK);
        lane.high[axis] = step_of(grid, axis, entry.box.high[axis], STEP_SLACK);
    }
    return lane;
}

typedef struct {
    const Lane *bvh;   /* every lane of every node */
    int32_t corner[3]; /* of the window */
    Lane lanes[COLUMN_LANES + BVH_WIDTH];
    unsigned count;
} Cut;

/* Puts the node's lanes that meet the window after the cut's own, and gives their count. */
static unsigned open_node(Cut *cut, uint32_t node)
{
    unsigned count = 0;
    for (size_t i = 0; i < BVH_WIDTH; i++) {
        const Lane *lane = &cut->bvh[(size_t)node * BVH_WIDTH + i];
        bool meets = lane->contents != 0;
        for (int axis = 0; axis < 3; axis++)
            meets &=
                (lane->high[axis] >= cut->corner[axis]) & (lane->low[axis] <= cut->corner[axis] + LAST_STEP);
        cut->lanes[cut->count + count] = *lane;
        count += meets;
    }
    return count;
}

/* Opens nodes, level by level, while there is room for what is in them. */
static void cut_tree(Cut *cut, uint32_t root)
{
    cut->count = 0;
    cut->count = open_node(cut, root);
    for (bool opened = true; opened;) {
        opened = false;
        for (unsigned i = cut->count; i-- > 0;) {
            if (cut->lanes[i].child & BVH_ITEM)
                continue;
            unsigned count = cut->count + open_node(cut, cut->lanes[i].child) - 1;
            if (count <= COLUMN_LANES) {
                cut->lanes[i] = cut->lanes[count];
                cut->count = count;
                opened = true;
            }
        }
    }
}

static void fill_column(Column *column, const Cut *cut, int up)
{
    memset(column, 0, sizeof *column);
    memset(column->sides[0], LAST_STEP, sizeof column->sides[0]);
    uint8_t places[LAST_STEP + 2] = {0};
    for (unsigned i = 0; i < cut->count; i++)
        places[cut->lanes[i].high[up]]++;
    for (int step = LAST_STEP; step >= 0; step--)
        places[step] += places[step + 1];
    for (const Lane *lane = cut->lanes; lane < cut->lanes + cut->count; lane++) {
        unsigned place = --places[lane->high[up]];
        for (int axis = 0; axis < 3; axis++) {
            int32_t low = lane->low[axis] - cut->corner[axis], high = lane->high[axis] - cut->corner[axis];
            column->sides[0][axis][place] = (uint8_t)(low > 0 ? low : 0);
            column->sides[1][axis][place] = (uint8_t)(high < LAST_STEP ? high : LAST_STEP);
        }
        column->children[place] = lane->child;
        column->contents[place] = lane->contents;
    }
}

static bool fill_columns(Grid *grid, const Bvh *bvh, int up)
{
    Lane *lanes = memory_allocate(bvh->count, BVH_WIDTH * sizeof *lanes);
    if (!lanes)
        return false;
    for (size_t i = 0; i < (size_t)bvh->count * BVH_WIDTH; i++)
        lanes[i] = lane_from(grid, node_entry(&bvh->nodes[i / BVH_WIDTH], i % BVH_WIDTH));
    Cut cut = {.bvh = lanes};
    for (uint32_t i = 0; i < grid->count; i++) {
        cut.corner[0] = (int32_t)(i % grid->strides[0] * CELL_STEPS);
        cut.corner[1] = (int32_t)(i % grid->strides[1] / grid->strides[0] * CELL_STEPS);
        cut.corner[2] = (int32_t)(i / grid->strides[1] * CELL_STEPS);
        cut_tree(&cut, bvh->root);
        fill_column(&grid->columns[i], &cut, up);
    }
    memory_free(lanes);
    return true;
}

bool grid_build(Grid *grid, const Bvh *bvh, Vec origin, int up)
{
    if (bvh->count < LEAST_NODES)
        return true;
    Plan plan = plan_of(bvh);
    Vec extent = vec_sub(plan.bounds.high, plan.bounds.low);
    if (up == UP_UNKNOWN)
        up = extent.y < extent.z ? 1 : 2;
    if (plan.count > MOST_ITEMS || !lay_out(grid, plan, up))
        return true;
    grid->columns = memory_aligned(grid->count, sizeof *grid->columns);
    if (!grid->columns || !fill_columns(grid, bvh, up))
        return false;
    for (int axis = 0; axis < 3; axis++)
        grid->origin[axis] += vec_at(origin, axis);
    return true;
}

void grid_free(Grid *grid)
{
    memory_free(grid->columns);
    *grid = (Grid){0};
}
