#include "nav/survey.h"

/* More spans in one column are left out. */
enum { MOST_SPANS = UINT16_MAX };

static Bounds solid_bounds(const Scout *scout)
{
    return scout_turn_bounds(scout, stage_bounds(scout->stage, scout->settings->mask));
}

Patch survey_patch(const Scout *scout)
{
    const NavSettings *settings = scout->settings;
    Bounds all = solid_bounds(scout);
    if (bounds_is_empty(all))
        return PATCH_EMPTY;
    all = bounds_grow(all, vec_all(scout->reach + settings->spacing));
    Square low = column_at(vec_max(all.low, settings->region.low), settings->spacing);
    Square high = column_at(vec_min(all.high, settings->region.high), settings->spacing);
    Patch patch = {low.i, low.j, high.i, high.j};
    return patch_is_empty(patch) ? PATCH_EMPTY : patch;
}

void survey_begin(Survey *survey, Scout *scout, Patch patch)
{
    Bounds all = solid_bounds(scout);
    survey->scout = scout;
    survey->patch = patch;
    survey->top = all.high.z - scout->foot + scout->height;
    survey->bottom = all.low.z - scout->foot - 2 * scout->height;
    survey->firsts = memory_zeroed(patch_size(patch) + 1, sizeof *survey->firsts);
    survey->swept = memory_zeroed(patch_size(patch), sizeof *survey->swept);
    survey->failed = !survey->firsts || !survey->swept ||
                     !ARRAY_PUSH(survey->spans, (Span){survey->bottom, survey->top, OUTSIDE, SPAN_OPEN});
    if (survey->firsts)
        survey->firsts[0] = 1;
    if (survey->former && survey->former->survey.count)
        survey->runs = wire_reader(survey->former->survey.items, survey->former->survey.count);
}

void survey_free(Survey *survey)
{
    ARRAY_FREE(survey->spans);
    ARRAY_FREE(survey->scratch);
    ARRAY_FREE(survey->record);
    ARRAY_FREE(survey->entry);
    ARRAY_FREE(survey->run);
    memory_free(survey->firsts);
    memory_free(survey->swept);
}

uint32_t survey_region(Survey *survey, uint32_t span)
{
    Span *spans = survey->spans.items;
    while (spans[span].parent != span)
        span = spans[span].parent = spans[spans[span].parent].parent;
    return span;
}

/* The lower number stands for both, so the outside always stands for itself. */
static void unite(Survey *survey, uint32_t a, uint32_t b)
{
    a = survey_region(survey, a);
    b = survey_region(survey, b);
    survey->spans.items[a > b ? a : b].parent = a > b ? b : a;
}

static void note_span(Survey *survey, Vec low, uint32_t flags)
{
    Span span = {low.z, survey->top, 0, flags | SPAN_OPEN};
    if (survey->scratch.count || survey->scout->hit.start_solid || flags & SPAN_OPEN) {
        const carom_hit *above = scout_sweep(survey->scout, low, at_height(low, survey->top));
        if (above->hit)
            span = (Span){low.z, scout_round(survey->scout, above->position.z), 0, flags};
    }
    survey->failed |= !ARRAY_PUSH(survey->scratch, span);
}

/* Leaves the column's spans in `scratch`. */
static void sweep_column(Survey *survey, Square column)
{
    Scout *scout = survey->scout;
    Vec at = column_middle(column, scout->settings->spacing, survey->top);
    survey->scratch.count = 0;
    while (at.z > survey->bottom && survey->scratch.count < MOST_SPANS) {
        Stance stance;
        bool stands = scout_stand(scout, at, at.z - survey->bottom, &stance);
        if (scout->hit.all_solid || (!scout->hit.hit && at.z == survey->top))
            return;
        if (!scout->hit.hit) {
            note_span(survey, at_height(at, survey->bottom), SPAN_OPEN);
            return;
        }
        Vec rest = at_height(at, scout_round(scout, stance.at.z));
        if (!scout->hit.start_solid || !scout_is_inside(scout, stance.at))
            note_span(survey, rest, stands ? SPAN_FLOOR : 0);
        /* What was hit is in the shape's way for at least this far, and a sweep that starts inside goes on.
         */
        double next = rest.z - scout->height / 2;
        if (next >= at.z)
            return;
        at.z = next;
    }
}

SpanRange survey_measure(Survey *survey, Square column)
{
    if (!patch_has(survey->patch, column))
        return (SpanRange){0, 0};
    uint32_t index = patch_index(survey->patch, column);
    SpanRange range = survey_spans(survey, index);
    if (survey->swept[index] || range.first == range.end)
        return range;
    survey->swept[index] = true;
    sweep_column(survey, column);
    for (uint32_t at = range.first; at < range.end; at++) {
        Span *span = &survey->spans.items[at];
        /* The two differ only if the world has changed where no update was asked for. */
        const Span *found =
            at - range.first < survey->scratch.count ? &survey->scratch.items[at - range.first] : NULL;
        span->low = found ? found->low : survey->bottom;
        span->high = found ? found->high : survey->bottom;
        span->flags &= found && found->flags & SPAN_FLOOR ? ~0U : ~(uint32_t)SPAN_FLOOR;
    }
    return range;
}

static void put_count(Survey *survey, Wire *wire, uint64_t count)
{
    if (wire_reserve(wire, WIRE_NUMBER))
        wire_put_count(wire, count);
    else
        survey->failed = true;
}

static void put_bytes(Survey *survey, Wire *wire, const uint8_t *bytes, size_t size)
{
    if (!wire_reserve(wire, size))
        survey->failed = true;
    else if (size)
        wire_put_bytes(wire, bytes, size);
}

static void add_span(Survey *survey, Span span)
{
    span.parent = span.flags & SPAN_OPEN ? OUTSIDE : (uint32_t)survey->spans.count;
    survey->failed |= survey->spans.count == UINT32_MAX || !ARRAY_PUSH(survey->spans, span);
}

static bool is_passable(Scout *scout, Vec a, Vec b, double low, double high)
{
    double middle = (low + high) / 2, stepping = lesser(low + scout->settings->step_height, high);
    return is_clear(scout_sweep(scout, at_height(a, middle), at_height(b, middle))) ||
           is_clear(scout_sweep(scout, at_height(a, stepping), at_height(b, stepping)));
}

static SpanRange or_outside(SpanRange range)
{
    return range.first == range.end ? (SpanRange){OUTSIDE, OUTSIDE + 1} : range;
}

static Square column_behind(Square column, bool row_back)
{
    return (Square){column.i - row_back, column.j - !row_back};
}

static void join_columns(Survey *survey, Square column, bool row_back)
{
    Square other = column_behind(column, row_back);
    if (!patch_has(survey->patch, other))
        return;
    double spacing = survey->scout->settings->spacing;
    Vec here = column_middle(column, spacing, 0), there = column_middle(other, spacing, 0);
    SpanRange ours = or_outside(survey_measure(survey, column)),
              theirs = or_outside(survey_measure(survey, other));
    const Span *spans = survey->spans.items;
    for (uint32_t a = ours.first, b = theirs.first; a < ours.end && b < theirs.end;) {
        double low = greater(spans[a].low, spans[b].low), high = lesser(spans[a].high, spans[b].high);
        if (low <= high && !(spans[a].flags & spans[b].flags & SPAN_OPEN) &&
            is_passable(survey->scout, here, there, low, high)) {
            unite(survey, a, b);
            put_count(survey, &survey->entry, 2 * (uint64_t)(a - ours.first) + row_back);
            put_count(survey, &survey->entry, b - theirs.first);
        }
        if (spans[a].low > spans[b].low)
            a++;
        else
            b++;
    }
}

static void survey_column(Survey *survey, Square column, uint32_t index)
{
    sweep_column(survey, column);
    put_count(survey, &survey->entry, survey->scratch.count);
    for (size_t i = 0; i < survey->scratch.count; i++) {
        add_span(survey, survey->scratch.items[i]);
        put_count(survey, &survey->entry, survey->scratch.items[i].flags);
    }
    survey->firsts[index + 1] = (uint32_t)survey->spans.count;
    survey->swept[index] = true;
    join_columns(survey, column, true);
    join_columns(survey, column, false);
}

/* Finds the former record of a column, unless the column may have changed. Columns are asked for in order. */
static bool find_former(Survey *survey, Square column)
{
    const Graph *former = survey->former;
    if (!former || patch_has(survey->changed, column))
        return false;
    /* Where the edge of the grid has moved, a column has other neighbours to join. */
    for (int row_back = 0; row_back < 2; row_back++) {
        Square other = column_behind(column, row_back);
        if (!patch_has(former->patch, column) ||
            patch_has(former->patch, other) != patch_has(survey->patch, other))
            return false;
    }
    while (survey->former_end <= patch_index(former->patch, column) && !survey->runs.broken) {
        survey->former_end += wire_count(&survey->runs);
        uint64_t size = wire_count(&survey->runs);
        const void *bytes = survey->runs.broken ? "" : wire_bytes(&survey->runs, &size);
        survey->former_entry = wire_reader(bytes, survey->runs.broken ? 0 : (size_t)size);
    }
    return !survey->runs.broken;
}

/* The record may have come from a file, so no number in it is trusted. */
static void recall_column(Survey *survey, Square column, uint32_t index)
{
    WireReader entry = survey->former_entry;
    put_bytes(survey, &survey->entry, entry.at, wire_left(&entry));
    uint64_t count = wire_count(&entry);
    for (uint64_t i = 0; i < count && i < MOST_SPANS && wire_left(&entry); i++)
        add_span(survey, (Span){.flags = wire_count(&entry) & (SPAN_FLOOR | SPAN_OPEN)});
    survey->firsts[index + 1] = (uint32_t)survey->spans.count;
    SpanRange ours = or_outside(survey_spans(survey, index));
    while (wire_left(&entry)) {
        uint64_t a = wire_count(&entry), b = wire_count(&entry);
        Square other = column_behind(column, a % 2);
        if (!patch_has(survey->patch, other))
            continue;
        SpanRange theirs = or_outside(survey_spans(survey, patch_index(survey->patch, other)));
        if (a / 2 < ours.end - ours.first && b < theirs.end - theirs.first)
            unite(survey, ours.first + (uint32_t)(a / 2), theirs.first + (uint32_t)b);
    }
}

static void end_run(Survey *survey)
{
    if (survey->run_length) {
        put_count(survey, &survey->record, survey->run_length);
        put_count(survey, &survey->record, survey->run.count);
        put_bytes(survey, &survey->record, survey->run.items, survey->run.count);
    }
    survey->run_length = 0;
}

static void record_entry(Survey *survey)
{
    Wire entry = survey->entry, run = survey->run;
    if (entry.count != run.count || (entry.count && memcmp(entry.items, run.items, entry.count) != 0)) {
        end_run(survey);
        survey->run = entry;
        survey->entry = run;
    }
    survey->run_length++;
    survey->entry.count = 0;
}

void survey_row(Survey *survey, int64_t i)
{
    for (Square column = {i, survey->patch.j0}; column.j <= survey->patch.j1 && !survey->failed; column.j++) {
        uint32_t index = patch_index(survey->patch, column);
        if (find_former(survey, column))
            recall_column(survey, column, index);
        else
            survey_column(survey, column, index);
        record_entry(survey);
    }
    if (i == survey->patch.i1)
        end_run(survey);
}
