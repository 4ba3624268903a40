#include "blocks/faces.h"

enum { PADDED = CHUNK_SIDE + 2 };

static const int STRIDES[3] = {1, PADDED, PADDED *PADDED};

typedef struct {
    const Blocks *blocks;
    Cell corner;
    BlockFaces *faces;
    bool complete;
    uint8_t kinds[PADDED * PADDED * PADDED]; /* the chunk, and the cells that adjoin its sides */
} Mesher;

/* The visible faces in one layer of cells that look one way, by their kinds. Rows run along the axis after
 * `axis`. */
typedef struct {
    int axis, depth;
    bool positive;
    uint8_t kinds[CHUNK_SIDE][CHUNK_SIDE];
} Sheet;

static int place_of(int axis, int depth, int column, int row)
{
    return (depth + 1) * STRIDES[axis] + (column + 1) * STRIDES[(axis + 1) % 3] +
           (row + 1) * STRIDES[(axis + 2) % 3];
}

static Cell cell_of(const Mesher *mesher, int axis, int depth, int column, int row)
{
    Cell cell = mesher->corner;
    cell.at[axis] += depth;
    cell.at[(axis + 1) % 3] += column;
    cell.at[(axis + 2) % 3] += row;
    return cell;
}

static void load_layer(Mesher *mesher, int axis, int depth, uint32_t mask)
{
    const Chunk *chunk = tree_find(mesher->blocks->store.root, cell_of(mesher, axis, depth, 0, 0));
    for (int row = 0; chunk && row < CHUNK_SIDE; row++) {
        for (int column = 0; column < CHUNK_SIDE; column++) {
            uint8_t kind = chunk_kind(chunk, cell_index(cell_of(mesher, axis, depth, column, row)));
            if (mesher->blocks->kinds[kind].contents & mask)
                mesher->kinds[place_of(axis, depth, column, row)] = kind;
        }
    }
}

static void find_visible(const Mesher *mesher, Sheet *sheet)
{
    const BlockKind *kinds = mesher->blocks->kinds;
    int ahead = sheet->positive ? STRIDES[sheet->axis] : -STRIDES[sheet->axis];
    int step = STRIDES[(sheet->axis + 1) % 3];
    for (int row = 0; row < CHUNK_SIDE; row++) {
        int place = place_of(sheet->axis, sheet->depth, 0, row);
        for (int column = 0; column < CHUNK_SIDE; column++, place += step) {
            uint8_t own = mesher->kinds[place], other = mesher->kinds[place + ahead];
            bool hidden = own == other || kinds[own].shape || (kinds[other].opaque && !kinds[other].shape);
            sheet->kinds[row][column] = hidden ? 0 : own;
        }
    }
}

/* Takes the widest, and then tallest, rectangle of one kind that starts at a cell out of the sheet. */
static void take_rectangle(Mesher *mesher, Sheet *sheet, int column, int row)
{
    const uint8_t *first = &sheet->kinds[row][column];
    int width = 1, height = 1;
    while (column + width < CHUNK_SIDE && first[width] == *first)
        width++;
    while (row + height < CHUNK_SIDE &&
           memcmp(&sheet->kinds[row + height][column], first, (size_t)width) == 0)
        height++;
    BlockFace face = {.count = 4, .kind = *first};
    for (int i = 0; i < 4; i++) {
        Cell corner = cell_of(mesher, sheet->axis, sheet->depth + sheet->positive,
                              column + (i == 1 || i == 2) * width, row + (i >= 2) * height);
        face.corners[sheet->positive ? i : 3 - i] = blocks_point(mesher->blocks, corner);
    }
    for (int i = 0; i < height; i++)
        memset(&sheet->kinds[row + i][column], 0, (size_t)width);
    mesher->complete &= ARRAY_PUSH(*mesher->faces, face);
}

static void add_sheet(Mesher *mesher, int axis, int depth, bool positive)
{
    Sheet sheet = {.axis = axis, .depth = depth, .positive = positive};
    find_visible(mesher, &sheet);
    for (int row = 0; row < CHUNK_SIDE; row++)
        for (int column = 0; column < CHUNK_SIDE; column++)
            if (sheet.kinds[row][column])
                take_rectangle(mesher, &sheet, column, row);
}

static void add_shapes(Mesher *mesher, const Chunk *chunk, uint32_t mask)
{
    for (unsigned index = 0; index < CHUNK_CELLS; index++) {
        BlockFace face = {.count = 3, .kind = chunk_kind(chunk, index)};
        const BlockKind *kind = &mesher->blocks->kinds[face.kind];
        for (size_t i = 0; kind->contents & mask && i < kind->triangles.count; i++) {
            face.corners[i % 3] = vec_add(kind->triangles.items[i],
                                          blocks_point(mesher->blocks, index_cell(chunk->corner, index)));
            if (i % 3 == 2)
                mesher->complete &= ARRAY_PUSH(*mesher->faces, face);
        }
    }
}

bool blocks_faces(const Blocks *blocks, const Chunk *chunk, uint32_t mask, BlockFaces *faces)
{
    Mesher mesher = {blocks, chunk->corner, faces, true, {0}};
    for (int depth = 0; depth < CHUNK_SIDE; depth++)
        load_layer(&mesher, 2, depth, mask);
    for (int axis = 0; axis < 3; axis++) {
        load_layer(&mesher, axis, -1, mask);
        load_layer(&mesher, axis, CHUNK_SIDE, mask);
        for (int depth = 0; depth < CHUNK_SIDE; depth++) {
            if (!chunk->uniform || depth == 0)
                add_sheet(&mesher, axis, depth, false);
            if (!chunk->uniform || depth == CHUNK_SIDE - 1)
                add_sheet(&mesher, axis, depth, true);
        }
    }
    add_shapes(&mesher, chunk, mask);
    return mesher.complete;
}

typedef struct {
    const Blocks *blocks;
    uint32_t mask;
    Corners *corners;
    BlockFaces faces;
    bool complete;
} Triangulation;

static void triangulate_chunk(void *context, Cell corner, const Chunk *none, const Chunk *chunk)
{
    (void)corner, (void)none;
    Triangulation *job = context;
    job->faces.count = 0;
    job->complete = job->complete && blocks_faces(job->blocks, chunk, job->mask, &job->faces);
    for (size_t i = 0; i < job->faces.count; i++) {
        const BlockFace *face = &job->faces.items[i];
        for (int last = 2; job->complete && last < face->count; last++)
            job->complete = ARRAY_PUSH(*job->corners, face->corners[0]) &&
                            ARRAY_PUSH(*job->corners, face->corners[last - 1]) &&
                            ARRAY_PUSH(*job->corners, face->corners[last]);
    }
}

bool blocks_triangulate(const carom_shape *shape, uint32_t mask, int up, Corners *corners)
{
    (void)up;
    Triangulation job = {.blocks = shape->data, .mask = mask, .corners = corners, .complete = true};
    tree_compare(NULL, job.blocks->store.root, triangulate_chunk, &job);
    ARRAY_FREE(job.faces);
    return job.complete;
}
