/* Many queries in one call. Records are plain doubles, so that Lua can keep them in flat buffers. Each answer
 * depends on its own record alone, so the count of threads changes no bit. Each call gives how many hit. */
#ifndef CAROM_BATCH_H
#define CAROM_BATCH_H

#include "base/threads.h"
#include "world/query.h"

typedef struct {
    Vec from, to;
} BatchLine;

enum { BATCH_START_SOLID = 1, BATCH_ALL_SOLID = 2 };

/* All but the first two are whole numbers; `id` is zero for a miss. */
typedef struct {
    double fraction;
    Vec normal;
    double contents, id, surface, flags;
} BatchHit;

/* A rotation of all zero is none. */
typedef struct {
    Vec center, half;
    Quat rotation;
} BatchBox;

size_t batch_trace(Threads *threads, const Query *query, const BatchLine *lines, BatchHit *hits,
                   size_t count);

/* The contents of all that each box is inside. The query lends its world, mask and filter. */
size_t batch_overlap(Threads *threads, const Query *query, const BatchBox *boxes, double *contents,
                     size_t count);

/* 1 where the two boxes of an index intersect, and 0 elsewhere. */
size_t batch_intersect(Threads *threads, const BatchBox *boxes, const BatchBox *others, double *answers,
                       size_t count);

#endif
