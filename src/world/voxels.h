/* Voxelization: turns a world's geometry into a grid of cubes with one bit each, set where geometry is. It is
 * an output, and takes no part in collision. A solid fills the cells that it overlaps, not those that it
 * touches. A flat piece that lies between two cells fills the higher one. */
#ifndef CAROM_VOXELS_H
#define CAROM_VOXELS_H

#include "world/query.h"

/* The cells of a row along x are consecutive bits, and each row starts a word. Rows go by y, then z. */
typedef struct {
    Vec origin;
    double cell;
    int32_t size[3];
    size_t row_words;
    uint64_t *words;
} Voxels;

/* The cells from `low` to before `high`. */
typedef struct {
    int32_t low[3], high[3];
} CellBox;

typedef ARRAY(CellBox) CellBoxes;

/* The bounds of the pieces that the query can meet, its shape aside. */
Bounds voxels_extent(Query *query);

/* Fills a grid whose first three fields are set. This and the last give false when memory runs out. */
bool voxels_fill(Voxels *voxels, Query *query);
void voxels_free(Voxels *voxels);

/* False outside the grid. */
bool voxels_at(const Voxels *voxels, double x, double y, double z);
size_t voxels_count(const Voxels *voxels);

/* Appends boxes that cover each filled cell once. With `merged` they are grown greedily along x, then y, then
 * z. */
bool voxels_boxes(const Voxels *voxels, bool merged, CellBoxes *boxes);

#endif
