/* Finding the floors. The shape is lowered through the middle of each column, which gives its spans: the
 * ranges of height in which it is free. Spans that it can pass between are joined into regions by union-find.
 * One region is the outside.
 *
 * A graph keeps a record of the spans and joins, without heights, so that an update can find the regions
 * again and sweep only the columns that have changed. The record is a list of runs of like columns: the count
 * of columns, the count of bytes that follow, the count of spans, the flags of each, and then the joins. A
 * join is the number of a span, doubled and with 1 added if the other is a row back, and the number of the
 * other. */
#ifndef CAROM_NAV_SURVEY_H
#define CAROM_NAV_SURVEY_H

#include "nav/graph.h"

enum { SPAN_FLOOR = 1, SPAN_OPEN = 2, SPAN_INSIDE = 4 };

/* The span that stands for the outside, and for the whole of an empty column. */
enum { OUTSIDE = 0 };

typedef struct {
    double low, high; /* only known once its column has been swept */
    uint32_t parent, flags;
} Span;

typedef struct {
    uint32_t first, end;
} SpanRange;

typedef struct {
    Scout *scout;
    Patch patch;
    double top, bottom;
    ARRAY(Span) spans;
    uint32_t *firsts; /* of each column's spans, and one more */
    bool *swept;
    ARRAY(Span) scratch;
    Wire record, entry, run; /* the whole, the column in hand, and the column that is being repeated */
    size_t run_length;

    const Graph *former; /* NULL if there is none */
    Patch changed;
    WireReader runs, former_entry;
    uint64_t former_end; /* the column after the run that was read last */
    bool failed;         /* memory has run out */
} Survey;

/* The columns that a graph of the stage has. */
Patch survey_patch(const Scout *scout);

/* `former` and `changed` must be set, and the rest be zero. */
void survey_begin(Survey *survey, Scout *scout, Patch patch);
void survey_free(Survey *survey);

/* Rows must be surveyed in order. */
void survey_row(Survey *survey, int64_t i);

INLINE SpanRange survey_spans(const Survey *survey, uint32_t column)
{
    return (SpanRange){survey->firsts[column], survey->firsts[column + 1]};
}

/* The spans of a column, from the top down, with their heights. An empty column has none. */
SpanRange survey_measure(Survey *survey, Square column);

/* The span that stands for a span's region. */
uint32_t survey_region(Survey *survey, uint32_t span);

#endif
