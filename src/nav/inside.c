#include "nav/inside.h"

/* How many floors of a region are looked from, at most, to tell what kind of region it is. */
enum { SAMPLES = 24 };

/* The most surfaces that are counted above a point. */
enum { MOST_CROSSINGS = 32 };

/* In shape widths, and at most in columns: how far the roof of a room may reach beyond its floor. */
enum { EAVES = 3, MOST_EAVES = 8 };

typedef struct {
    uint32_t floors, seen;
    int8_t hollow; /* its samples that are inside a closed mesh, less those that are not */
    bool inspected, seeded;
    bool exposed; /* a ray gets out of it */
    bool cut;     /* it reaches the edge of a bounded build, so its seeds may lie beyond */
} Region;

typedef struct {
    Survey *survey;
    Scout *scout;
    Region *regions; /* by the span that stands for each */
    double diameter;
} Judge;

static Region *region_of(Judge *judge, uint32_t span)
{
    return &judge->regions[survey_region(judge->survey, span)];
}

static bool is_floor(const Judge *judge, uint32_t span)
{
    return judge->survey->spans.items[span].flags & SPAN_FLOOR;
}

/* A crevice among the roofs may be too tight for the shape to leave, but a ray gets out. */
static bool sees_out(Judge *judge, Vec eye)
{
    double far = judge->diameter;
    if (!scout_ray(judge->scout, eye, raised(eye, far))->hit)
        return true;
    for (int ray = 0; ray < 2 * WAYS; ray++) {
        int way = ray / 2;
        Vec direction = vec(WAY_I[way], WAY_J[way], ray % 2 == 0);
        if (!scout_ray(judge->scout, eye, vec_along(eye, direction, far))->hit)
            return true;
    }
    return false;
}

/* A closed mesh is hollow. From within, it shows the back of a triangle, and the way out crosses an odd
 * number of them. The count keeps a room whose slabs are wound the wrong way. */
static bool is_in_closed_mesh(Judge *judge, Vec eye)
{
    static const carom_filter FRONTS = {.front_faces_only = true};
    Scout *scout = judge->scout;
    Query any, fronts;
    carom_hit hit, front;
    Vec from = scout_turn(scout, eye), to = scout_turn(scout, at_height(eye, judge->survey->top));
    query_begin(&any, scout->stage->solids, NO_BODY, NULL, scout->settings->mask, NULL);
    query_begin(&fronts, scout->stage->solids, NO_BODY, NULL, scout->settings->mask, &FRONTS);
    query_trace(&any, from, to, &hit);
    query_trace(&fronts, from, to, &front);
    if (front.fraction <= hit.fraction)
        return false;
    for (int crossings = 0; crossings <= MOST_CROSSINGS; crossings++) {
        if (!hit.hit)
            return crossings % 2 == 1;
        query_trace(&any, vec_along(hit.point, scout->walk.up, scout->skin), to, &hit);
    }
    return true;
}

static bool sees_span(Judge *judge, Vec seed, Square column, const Span *span)
{
    Scout *scout = judge->scout;
    Vec place = column_middle(column, scout->settings->spacing, clamp(seed.z, span->low, span->high));
    return is_clear(scout_ray(scout, seed, scout_waist(scout, place)));
}

static bool is_bounded(const Judge *judge)
{
    return judge->scout->settings->region.high.x < INFINITY;
}

/* The region that a seed is in, or NULL. Beyond a bounded build, a room is stood for by `elsewhere`. */
static Region *region_at(Judge *judge, Vec seed, Region *elsewhere)
{
    Survey *survey = judge->survey;
    Square middle = column_at(seed, judge->scout->settings->spacing);
    seed = raised(seed, 2 * judge->scout->skin);
    if (is_bounded(judge) && !patch_has(survey->patch, middle))
        return sees_out(judge, seed) ? &judge->regions[OUTSIDE] : elsewhere;
    for (int way = -1; way < WAYS; way++) {
        Square column = way < 0 ? middle : column_toward(middle, way, 1);
        if (is_bounded(judge) && !patch_has(survey->patch, column))
            continue;
        SpanRange range = survey_measure(survey, column);
        if (range.first == range.end)
            range = (SpanRange){OUTSIDE, OUTSIDE + 1};
        for (uint32_t span = range.first; span < range.end; span++)
            if (sees_span(judge, seed, column, &survey->spans.items[span]))
                return region_of(judge, span);
    }
    return NULL;
}

typedef struct {
    size_t enclosed, outside;
} SeedCounts;

static SeedCounts sow(Judge *judge, const VecList *seeds)
{
    SeedCounts counts = {0, 0};
    Region elsewhere;
    for (size_t i = 0; i < seeds->count; i++) {
        Region *region = region_at(judge, seeds->items[i], &elsewhere);
        if (region == &judge->regions[OUTSIDE]) {
            counts.outside++;
        } else if (region) {
            region->seeded = true;
            counts.enclosed++;
        }
    }
    return counts;
}

static void count_floors(Judge *judge)
{
    Survey *survey = judge->survey;
    Patch core = patch_grow(survey->patch, -1);
    for (uint32_t index = 0; index < patch_size(survey->patch); index++) {
        SpanRange range = survey_spans(survey, index);
        bool at_edge = is_bounded(judge) && !patch_has(core, patch_column(survey->patch, index));
        for (uint32_t span = range.first; span < range.end; span++) {
            Region *region = region_of(judge, span);
            region->floors += is_floor(judge, span);
            region->cut |= at_edge;
        }
    }
}

static void inspect_floor(Judge *judge, Region *region, Square column, uint32_t span)
{
    survey_measure(judge->survey, column);
    Vec place = column_middle(column, judge->scout->settings->spacing, judge->survey->spans.items[span].low);
    Vec eye = scout_waist(judge->scout, place);
    region->inspected = true;
    region->hollow = (int8_t)(region->hollow + (is_in_closed_mesh(judge, eye) ? 1 : -1));
    region->exposed = region->exposed || sees_out(judge, eye);
}

static void inspect(Judge *judge, bool only_cut)
{
    Survey *survey = judge->survey;
    for (uint32_t index = 0; index < patch_size(survey->patch); index++) {
        SpanRange range = survey_spans(survey, index);
        for (uint32_t span = range.first; span < range.end; span++) {
            Region *region = region_of(judge, span);
            if (!is_floor(judge, span) || region == judge->regions || region->seeded ||
                (only_cut && !region->cut))
                continue;
            if (region->seen++ % (region->floors / SAMPLES + 1) == 0)
                inspect_floor(judge, region, patch_column(survey->patch, index), span);
        }
    }
}

static bool is_room(const Region *region)
{
    return region->seeded || (region->inspected && !region->exposed && region->hollow <= 0);
}

static bool is_over_room(Judge *judge, Square middle, uint32_t floor, int64_t rings)
{
    Survey *survey = judge->survey;
    for (Square column = {middle.i - rings, 0}; column.i <= middle.i + rings; column.i++) {
        for (column.j = middle.j - rings; column.j <= middle.j + rings; column.j++) {
            SpanRange range = {0, 0};
            if (patch_has(survey->patch, column))
                range = survey_spans(survey, patch_index(survey->patch, column));
            for (uint32_t span = range.first; span < range.end; span++) {
                if (!is_room(region_of(judge, span)))
                    continue;
                survey_measure(survey, column);
                survey_measure(survey, middle);
                if (survey->spans.items[span].high < survey->spans.items[floor].low)
                    return true;
            }
        }
    }
    return false;
}

/* Without seeds, a level is sealed if next to nothing is outside but the roofs of its rooms. */
static bool looks_sealed(Judge *judge)
{
    Survey *survey = judge->survey;
    double eaves = ceil(EAVES * 2 * judge->scout->reach / judge->scout->settings->spacing);
    size_t indoors = 0, open_ground = 0;
    for (size_t span = 0; span < survey->spans.count; span++)
        indoors += is_room(&judge->regions[span]) ? judge->regions[span].floors : 0;
    for (uint32_t index = 0; index < patch_size(survey->patch) && 4 * open_ground < indoors; index++) {
        SpanRange range = survey_spans(survey, index);
        for (uint32_t span = range.first; span < range.end; span++)
            open_ground += is_floor(judge, span) && survey_region(survey, span) == OUTSIDE &&
                           !is_over_room(judge, patch_column(survey->patch, index), span,
                                         (int64_t)lesser(eaves, MOST_EAVES));
    }
    return 4 * open_ground < indoors;
}

void inside_choose(Survey *survey)
{
    Scout *scout = survey->scout;
    const NavSettings *settings = scout->settings;
    Bounds all = stage_bounds(scout->stage, settings->mask);
    Judge judge = {survey, scout, memory_zeroed(survey->spans.count, sizeof(Region)),
                   vec_length(vec_sub(all.high, all.low))};
    if (!judge.regions) {
        survey->failed = true;
        return;
    }
    count_floors(&judge);
    SeedCounts starts = sow(&judge, &settings->starts);
    bool seeded = starts.enclosed + starts.outside > 0;
    sow(&judge, &settings->signs);
    /* A map's compiler takes whatever holds no entity for the void. */
    bool seeds_decide = seeded && (settings->given_seeds || settings->compiled);
    if (!seeds_decide || is_bounded(&judge))
        inspect(&judge, seeds_decide);
    bool open = seeded ? starts.outside > 0 && (settings->given_seeds || 4 * starts.outside > starts.enclosed)
                       : !looks_sealed(&judge);
    for (uint32_t span = 0; span < survey->spans.count; span++) {
        const Region *region = region_of(&judge, span);
        bool outdoors = region == judge.regions || (region->exposed && region->hollow <= 0);
        if (is_floor(&judge, span) && (is_room(region) || (open && outdoors)))
            survey->spans.items[span].flags |= SPAN_INSIDE;
    }
    memory_free(judge.regions);
}
