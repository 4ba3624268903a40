#include "nav/walks.h"

#include "nav/footing.h"
#include "nav/stride.h"

/* In spacings: a corner makes a follower stop. */
static const double CORNER_EFFORT = 2;

/* How many floors of one column are tried. */
enum { MOST_FLOORS = 6 };

/* The sites of a column that a walk might end at. */
typedef struct {
    int count;
    uint32_t sites[MOST_FLOORS + 1];
} Ends;

typedef struct {
    Field *field;
    Scout *scout;
    uint32_t site;
    Square column;
    Stance stance; /* its ground is NO_BODY until it is needed */
    Ends ends[WAYS];
    uint32_t reached[WAYS];
    uint8_t walled; /* a bit for each way in which a wall stopped a walk */
} Start;

static Stance stance_of(Start *start)
{
    if (start->stance.ground == NO_BODY)
        start->stance = scout_stance(start->scout, start->stance.at);
    return start->stance;
}

static void add_walk(Start *start, int way, uint32_t to, const Detour *detour)
{
    Field *field = start->field;
    Vec at = start->stance.at, end = field_place(field, to);
    field_admit(field, to);
    start->reached[way] = to;
    double effort = 0, length = 0;
    /* A door is named once, before the corners. */
    for (int i = 0, count = detour ? detour->count : 0; i <= count && !field->drafts->loose; i++)
        effort = drafts_door(field->drafts, start->scout, i ? detour->at[i - 1] : at,
                             i < count ? detour->at[i] : end);
    for (int i = 0; detour && i < detour->count; at = detour->at[i++]) {
        drafts_via(field->drafts, detour->at[i], KIND_WALK, 0);
        length += vec_length(vec_sub(detour->at[i], at));
        effort += CORNER_EFFORT;
    }
    Site *site = field_site(field, start->site);
    site->walks |= (uint8_t)(1 << way);
    if (!field->drafts->loose) {
        site->steps[way] = to;
        return;
    }
    const Graph scale = {.spacing = start->scout->settings->spacing};
    uint32_t cost = graph_cost_of(&scale, length + vec_length(vec_sub(end, at)) + effort * scale.spacing);
    drafts_add(field->drafts, start->site, to, KIND_WALK, cost + node_toll(&field_site(field, to)->node));
}

/* Only a walk along an axis, with a diagonal beside it blocked, is looked at. The open side takes one sweep.
 */
static bool is_squeezed(const Start *start, int way, Vec end)
{
    if (way >= AXIAL_WAYS)
        return false;
    if (start->reached[AXIAL_WAYS + way] == NO_NODE)
        return stride_is_squeezed(start->scout, end, start->stance.at);
    return start->reached[AXIAL_WAYS + (way + AXIAL_WAYS - 1) % AXIAL_WAYS] == NO_NODE &&
           stride_is_squeezed(start->scout, start->stance.at, end);
}

static bool has_floor_at(Start *start, int way)
{
    Survey *survey = start->field->survey;
    SpanRange range = survey_measure(survey, column_toward(start->column, way, 1));
    for (const Span *span = survey->spans.items + range.first; span < survey->spans.items + range.end; span++)
        if (span->flags & SPAN_FLOOR &&
            fabs(span->low - start->stance.at.z) <= start->scout->settings->step_height)
            return true;
    return false;
}

static bool passes_void(Start *start, int way)
{
    return way >= AXIAL_WAYS &&
           !(has_floor_at(start, way - AXIAL_WAYS) && has_floor_at(start, (way + 1) % AXIAL_WAYS));
}

/* A straight line can cut across a corner of the void: to or from a brink, or past a column with no floor. */
static bool prove_straight(Start *start, int way, uint32_t to)
{
    Field *field = start->field;
    Scout *scout = start->scout;
    Vec end = field_place(field, to);
    bool on_brink = (field_flags(field, start->site) | field_flags(field, to)) & NODE_BRINK;
    scout->on_brink = on_brink;
    bool level = end.z == start->stance.at.z && stride_is_level(scout, start->stance.at, end);
    bool proved = level || stride_reaches(scout, stance_of(start), end);
    scout->on_brink = false;
    if (!proved || ((on_brink || passes_void(start, way)) && stride_has_gap(scout, start->stance.at, end)))
        return false;
    if (level)
        field_site(field, start->site)->level |= (uint8_t)(1U << way);
    return true;
}

static bool try_straight(Start *start, int way, uint32_t to)
{
    const Site *other = field_site(start->field, to);
    if (is_squeezed(start, way, field_place(start->field, to)))
        return false;
    bool known = other->level >> (way ^ 2) & 1 && other->steps[way ^ 2] == start->site;
    if (!known && way >= AXIAL_WAYS &&
        footing_shaves_zone(start->scout, start->stance.at, field_place(start->field, to)))
        return false;
    if (known || prove_straight(start, way, to)) {
        add_walk(start, way, to, NULL);
        return true;
    }
    start->walled |= (uint8_t)(start->scout->walled << way);
    start->ends[way].sites[start->ends[way].count++] = to;
    return false;
}

static bool is_unsafe(Field *field, uint32_t site)
{
    return site != NO_NODE && field_flags(field, site) & NODE_UNSAFE;
}

static void walk_straight(Start *start, int way)
{
    Field *field = start->field;
    const NavSettings *settings = start->scout->settings;
    Square column = column_toward(start->column, way, 1);
    if (!patch_has(field->survey->patch, column))
        return;
    double climb = 2 * settings->spacing * greater(start->scout->steepest, 1) + settings->step_height;
    double z = start->stance.at.z, nearest = INFINITY;
    SpanRange range = survey_measure(field->survey, column);
    for (uint32_t at = range.first; at < range.end && start->ends[way].count < MOST_FLOORS; at++) {
        const Span *span = &field->survey->spans.items[at];
        if (!(span->flags & SPAN_FLOOR) || fabs(span->low - z) > climb)
            continue;
        uint32_t to = field_floor(field, column, at);
        if (is_unsafe(field, to))
            continue;
        nearest = lesser(nearest, fabs(span->low - z));
        if (to != NO_NODE && try_straight(start, way, to))
            return;
    }
    if (nearest <= settings->step_height + start->scout->skin)
        return;
    uint32_t to = field_aside(field, column, z);
    if (to != NO_NODE && !is_unsafe(field, to))
        try_straight(start, way, to);
}

/* Whether two straight walks lead there, so that a detour would add nothing. The second must be one that its
 * own site will prove, and any between the middles of neighbouring columns is. */
static bool has_way_round(Start *start, int way, uint32_t to)
{
    Field *field = start->field;
    for (int other = 0; other < WAYS; other++) {
        int di = WAY_I[other] - WAY_I[way], dj = WAY_J[other] - WAY_J[way];
        uint32_t by = start->reached[other];
        if (by == NO_NODE || di * di > 1 || dj * dj > 1 || other == way)
            continue;
        Vec middle = field_place(field, by), end = field_place(field, to);
        if ((middle.z == end.z && stride_is_level(start->scout, middle, end)) ||
            stride_reaches(start->scout, scout_stance(start->scout, middle), end))
            return true;
    }
    return false;
}

/* The mouth of a passage is easier to find from outside, so a detour is also sought from its end. */
static bool find_detour(Start *start, uint32_t to, Detour *detour)
{
    Scout *scout = start->scout;
    Vec end = field_place(start->field, to);
    return passage_bend(scout, stance_of(start), end, detour) ||
           passage_thread(scout, stance_of(start), end, detour) ||
           (passage_thread(scout, scout_stance(scout, end), start->stance.at, detour) &&
            passage_reverse(scout, stance_of(start), end, detour));
}

/* Whether a follower could not keep to a detour. */
static bool is_too_tight(Start *start, const Detour *detour, uint32_t to)
{
    Vec at = start->stance.at;
    for (int i = 0; i < detour->count; at = detour->at[i++])
        if (stride_is_squeezed(start->scout, at, detour->at[i]) ||
            footing_at(start->scout, detour->at[i]) == FOOTING_NONE)
            return true;
    return stride_is_squeezed(start->scout, at, field_place(start->field, to));
}

/* Whether a way is a diagonal, and one beside it has a site. A passage is then sought from there. */
static bool is_flanked(const Start *start, int way)
{
    const int sides[] = {way - AXIAL_WAYS, (way + 1) % AXIAL_WAYS};
    for (size_t i = 0; way >= AXIAL_WAYS && i < COUNT_OF(sides); i++)
        if (start->reached[sides[i]] != NO_NODE || start->ends[sides[i]].count)
            return true;
    return false;
}

static void walk_round(Start *start, int way)
{
    Field *field = start->field;
    double climb = 2 * (start->scout->settings->step_height + start->scout->skin);
    for (int i = 0; i < start->ends[way].count; i++) {
        uint32_t to = start->ends[way].sites[i];
        const Node *from = &field_site(field, start->site)->node, *end = &field_site(field, to)->node;
        Detour detour;
        if (fabs(end->z - from->z) > climb || (!from->aside && !end->aside && is_flanked(start, way)))
            continue;
        if (!has_way_round(start, way, to) && find_detour(start, to, &detour) &&
            !is_too_tight(start, &detour, to)) {
            add_walk(start, way, to, &detour);
            start->reached[way] = NO_NODE;
            return;
        }
    }
}

static int way_between(Square from, Square to)
{
    int way = 0;
    while (way < WAYS && (from.i + WAY_I[way] != to.i || from.j + WAY_J[way] != to.j))
        way++;
    return way;
}

static void inherit(Field *field, uint32_t site, Square column)
{
    const Graph *former = field->survey->former;
    uint32_t number = field_site(field, site)->former, walks = 0;
    const Node *node = &former->nodes[number];
    for (int way = 0; way < WAYS; way++) {
        uint32_t to = node->steps[way] ? field_heir(field, number + (uint32_t)node->steps[way]) : NO_NODE;
        field_admit(field, to);
        field_site(field, site)->steps[way] = to;
        walks |= (uint32_t)(to != NO_NODE) << way;
    }
    for (uint32_t at = node->first_link; at < node[1].first_link; at++) {
        const Link *link = &former->links.items[at];
        uint32_t to = link->kind == KIND_WALK ? field_heir(field, link->to) : NO_NODE;
        int way = to == NO_NODE ? WAYS : way_between(column, field_column(field, to));
        if (way == WAYS)
            continue;
        field_admit(field, to);
        walks |= 1U << way;
        if (link->via)
            drafts_copy(field->drafts, former, link, site, to);
        else
            field_site(field, site)->steps[way] = to;
    }
    field_site(field, site)->walks = (uint8_t)walks;
}

void walks_spread(Field *field, uint32_t number)
{
    const Site *site = field_site(field, number);
    Square column = field_column(field, number);
    if (site->node.flags & NODE_UNSAFE)
        return;
    /* A former graph has lost some walks of a lift's deck: see lifts.c. */
    if (site->former != NO_NODE && !patch_has(field->changed, column) && !(site->node.flags & NODE_ON_LIFT)) {
        inherit(field, number, column);
        return;
    }
    Start start = {field,      field->scout, number, column, {field_place(field, number), {0, 0, 1}, NO_BODY},
                   .walled = 0};
    memset(start.reached, 0xff, sizeof start.reached);
    /* The diagonals go first, since `is_squeezed` asks about them. */
    for (int way = WAYS - 1; way >= 0; way--)
        walk_straight(&start, way);
    for (int way = 0; way < WAYS; way++)
        if (start.reached[way] == NO_NODE && start.walled >> way & 1)
            walk_round(&start, way);
}
