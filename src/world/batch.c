#include "world/batch.h"

#include "broadphase/shape_box.h"
#include "collide/obb.h"
#include "world/trace.h"

/* The items that a thread takes at a time: some tens of microseconds of work, which is what waking it costs.
 */
enum { QUERY_GRAIN = 128, PAIR_GRAIN = 2048 };

typedef struct {
    const Query *query;
    const BatchLine *lines;
    BatchHit *hits;
} Traces;

typedef struct {
    const Query *query;
    const BatchBox *boxes, *others;
    double *answers;
} Tests;

static size_t trace_some(const void *context, size_t first, size_t last)
{
    const Traces *traces = context;
    Query query = *traces->query;
    size_t found = 0;
    for (size_t i = first; i < last; i++) {
        carom_hit hit;
        query_trace(&query, traces->lines[i].from, traces->lines[i].to, &hit);
        double id = hit.hit ? (double)world_body(query.world, hit.body)->id : 0;
        int flags = hit.start_solid * BATCH_START_SOLID + hit.all_solid * BATCH_ALL_SOLID;
        traces->hits[i] = (BatchHit){hit.fraction, hit.normal, hit.contents, id, hit.surface, flags};
        found += hit.hit;
    }
    return found;
}

static size_t overlap_some(const void *context, size_t first, size_t last)
{
    const Tests *tests = context;
    size_t found = 0;
    for (size_t i = first; i < last; i++) {
        const BatchBox *box = &tests->boxes[i];
        carom_shape shape = shape_temporary_box(box->half, box->rotation);
        Query query;
        query_begin(&query, tests->query->world, NO_BODY, &shape, tests->query->mask, tests->query->filter);
        tests->answers[i] = query_contents(&query, box->center);
        found += tests->answers[i] != 0;
    }
    return found;
}

static bool boxes_meet(const BatchBox *box, const BatchBox *other)
{
    if (obb_spheres_apart(box->center, box->half, other->center, other->half))
        return false;
    Obb a = {box->center, box->half, matrix_from_quat(box->rotation)};
    Obb b = {other->center, other->half, matrix_from_quat(other->rotation)};
    return obb_intersects(&a, &b);
}

static size_t intersect_some(const void *context, size_t first, size_t last)
{
    const Tests *tests = context;
    size_t found = 0;
    for (size_t i = first; i < last; i++) {
        bool meet = boxes_meet(&tests->boxes[i], &tests->others[i]);
        tests->answers[i] = meet;
        found += meet;
    }
    return found;
}

size_t batch_trace(Threads *threads, const Query *query, const BatchLine *lines, BatchHit *hits, size_t count)
{
    return threads_run(threads, count, QUERY_GRAIN, trace_some, &(Traces){query, lines, hits});
}

size_t batch_overlap(Threads *threads, const Query *query, const BatchBox *boxes, double *contents,
                     size_t count)
{
    return threads_run(threads, count, QUERY_GRAIN, overlap_some, &(Tests){query, boxes, NULL, contents});
}

size_t batch_intersect(Threads *threads, const BatchBox *boxes, const BatchBox *others, double *answers,
                       size_t count)
{
    return threads_run(threads, count, PAIR_GRAIN, intersect_some, &(Tests){NULL, boxes, others, answers});
}
