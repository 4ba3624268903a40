#include "nav/field.h"

#include "nav/footing.h"
#include "nav/passages.h"

static uint32_t *new_numbers(Field *field, size_t count)
{
    uint32_t *numbers = memory_allocate(count, sizeof *numbers);
    if (numbers)
        memset(numbers, 0xff, count * sizeof *numbers);
    field->failed |= !numbers;
    return numbers;
}

void field_free(Field *field)
{
    ARRAY_FREE(field->sites);
    ARRAY_FREE(field->trials);
    ARRAY_FREE(field->queue);
    memory_free(field->first_sites);
    memory_free(field->first_trials);
    memory_free(field->heirs);
}

/* The order of the nodes of a column: below zero if `a` comes first. */
static int compare(const Node *a, const Node *b)
{
    if (a->z != b->z)
        return a->z > b->z ? -1 : 1;
    return a->aside != b->aside ? a->aside - b->aside : (a->flags & NODE_ASIDE_Y) - (b->flags & NODE_ASIDE_Y);
}

static uint32_t find_former(const Field *field, Square column, const Node *node)
{
    const Graph *former = field->survey->former;
    NodeRange range = former ? graph_nodes_in(former, column, 0) : (NodeRange){0, 0};
    for (uint32_t at = range.first; at < range.end; at++)
        if (compare(&former->nodes[at], node) == 0)
            return at;
    return NO_NODE;
}

static bool is_in_region(const Field *field, Square column, const Node *node)
{
    const NavSettings *settings = field->scout->settings;
    Vec at = node_place(node, column, settings->spacing);
    return patch_has(field->survey->patch, column) && bounds_meet((Bounds){at, at}, settings->region);
}

/* Finds the site at a node's place, or makes it. A column's sites are kept in order. */
static uint32_t site_at(Field *field, Square column, Node node, uint32_t former)
{
    if (!is_in_region(field, column, &node))
        return NO_NODE;
    if (field->sites.count == NO_NODE - 1 || !ARRAY_RESERVE(field->sites, field->sites.count + 1)) {
        field->failed = true;
        return NO_NODE;
    }
    node.column = patch_index(field->survey->patch, column);
    uint32_t *link = &field->first_sites[node.column];
    while (*link != NO_NODE && compare(&field_site(field, *link)->node, &node) < 0)
        link = &field_site(field, *link)->next;
    if (*link != NO_NODE && compare(&field_site(field, *link)->node, &node) == 0)
        return *link;
    uint32_t number = (uint32_t)field->sites.count++;
    Site *site = field_site(field, number);
    *site = (Site){.node = node, .next = *link, .number = NO_NODE};
    site->former = former != NO_NODE ? former : find_former(field, column, &node);
    memset(site->steps, 0xff, sizeof site->steps);
    if (site->former != NO_NODE)
        field->heirs[site->former] = number;
    return *link = number;
}

uint32_t field_floor(Field *field, Square column, uint32_t span)
{
    const Survey *survey = field->survey;
    uint32_t storey = span - survey->firsts[patch_index(survey->patch, column)];
    Node node = {.z = survey->spans.items[span].low, .storey = (uint16_t)storey};
    uint32_t site = site_at(field, column, node, NO_NODE);
    if (site != NO_NODE)
        field_site(field, site)->node.storey = node.storey;
    return site;
}

uint32_t field_aside(Field *field, Square column, double z)
{
    double unit = field->scout->settings->unit;
    uint32_t *first = &field->first_trials[patch_index(field->survey->patch, column)];
    z = ceil(z / unit) * unit;
    for (uint32_t at = *first; at != NO_NODE; at = field->trials.items[at].next)
        if (field->trials.items[at].z == z)
            return field->trials.items[at].site;
    Node node = {0};
    bool found = passage_find_aside(field->scout, column, z, &node);
    uint32_t site = found ? site_at(field, column, node, NO_NODE) : NO_NODE;
    if (ARRAY_PUSH(field->trials, (Trial){z, site, *first}))
        *first = (uint32_t)field->trials.count - 1;
    else
        field->failed = true;
    return site;
}

uint32_t field_heir(Field *field, uint32_t former)
{
    const Graph *graph = field->survey->former;
    if (field->heirs[former] != NO_NODE)
        return field->heirs[former];
    return site_at(field, graph_column(graph, former), graph->nodes[former], former);
}

/* Whether a floor turns so fast that a walker could hardly keep its place there. */
static bool sweeps_away(const Scout *scout, const Part *floor, Vec at)
{
    Vec velocity = vec_cross(floor->spin, vec_sub(scout_turn(scout, at), floor->home));
    return vec_length(velocity) > scout->settings->speed / 2;
}

/* Whether a floor is a door that is there only when open. In its own doorway, a walker never finds it shut.
 */
static bool is_missing(Scout *scout, const Part *floor, Vec at)
{
    return floor->roles & PART_LIP && !scout_door(scout, DOOR_PLAIN | DOOR_GATE, at, at);
}

static uint8_t flags_at(Scout *scout, Vec at)
{
    const uint32_t harmful = CAROM_LAVA | CAROM_SLIME, liquid = harmful | CAROM_WATER;
    uint32_t held = scout_contents(scout, at, liquid | CAROM_TRIGGER), roles = 0;
    if (scout->roles & (PART_RESTLESS | PART_LIFT | PART_LIP)) {
        const Part *ground = stage_part_of(scout->stage, scout_stance(scout, at).ground);
        roles = ground ? ground->roles : 0;
        held |=
            ground && (is_missing(scout, ground, at) || sweeps_away(scout, ground, at)) ? CAROM_TRIGGER : 0;
    }
    Footing footing = held & CAROM_TRIGGER ? FOOTING_NONE : footing_at(scout, at);
    return (uint8_t)((footing != FOOTING_FIRM ? NODE_BRINK : 0) |
                     (footing == FOOTING_NONE ? NODE_UNSAFE : 0) |
                     (held & liquid && scout_swims(scout, at) ? NODE_WET : 0) |
                     (held & harmful ? NODE_HARMFUL : 0) | (roles & PART_RESTLESS ? NODE_RESTLESS : 0) |
                     (roles & PART_LIFT ? NODE_ON_LIFT : 0));
}

uint8_t field_flags(Field *field, uint32_t number)
{
    Site *site = field_site(field, number);
    if (site->flagged)
        return site->node.flags;
    site->flagged = true;
    if (site->former != NO_NODE && !patch_has(field->changed, field_column(field, number)))
        return site->node.flags = field->survey->former->nodes[site->former].flags;
    site->node.flags &= NODE_ASIDE | NODE_ASIDE_Y;
    return site->node.flags |= flags_at(field->scout, field_place(field, number));
}

void field_admit(Field *field, uint32_t number)
{
    if (number == NO_NODE || field_site(field, number)->admitted)
        return;
    field_site(field, number)->admitted = true;
    field_flags(field, number);
    field->failed |= !ARRAY_PUSH(field->queue, number);
}

/* The former node on a storey of a column, if nothing has changed there. Columns are asked for in order, and
 * `cursor` follows them through the former nodes. */
static uint32_t former_floor(const Field *field, Square column, uint32_t storey, uint32_t *cursor)
{
    const Graph *former = field->survey->former;
    if (!former || !patch_has(former->patch, column) || patch_has(field->changed, column))
        return NO_NODE;
    uint32_t index = patch_index(former->patch, column);
    while (*cursor < former->count && former->nodes[*cursor].column < index)
        ++*cursor;
    for (uint32_t at = *cursor; at < former->count && former->nodes[at].column == index; at++)
        if (!former->nodes[at].aside && former->nodes[at].storey == storey)
            return at;
    return NO_NODE;
}

void field_begin(Field *field)
{
    Survey *survey = field->survey;
    size_t columns = patch_size(survey->patch);
    uint32_t cursor = 0, formers = survey->former ? survey->former->count : 0;
    field->first_sites = new_numbers(field, columns);
    field->first_trials = new_numbers(field, columns);
    field->heirs = new_numbers(field, formers);
    field->failed |= !ARRAY_RESERVE(field->sites, formers + formers / 16);
    for (uint32_t index = 0; index < columns && !field->failed; index++) {
        SpanRange range = survey_spans(survey, index);
        for (uint32_t span = range.first; span < range.end; span++) {
            if (!(survey->spans.items[span].flags & SPAN_INSIDE))
                continue;
            Square column = patch_column(survey->patch, index);
            uint32_t former = former_floor(field, column, span - range.first, &cursor);
            if (former == NO_NODE)
                survey_measure(survey, column);
            field_admit(field,
                        former == NO_NODE ? field_floor(field, column, span) : field_heir(field, former));
        }
    }
}

static uint16_t weight_of(const Field *field, const Site *site)
{
    const Survey *survey = field->survey;
    if (!survey->former)
        return WEIGHT_ONE;
    if (site->former == NO_NODE || patch_has(field->changed, patch_column(survey->patch, site->node.column)))
        return WEIGHT_UNKNOWN;
    return survey->former->nodes[site->former].weight;
}

/* A walk to a node whose number is too far off is listed like any other link. */
static void set_steps(Field *field, Graph *graph, const Site *site)
{
    Node *node = &graph->nodes[site->number];
    for (int way = 0; way < WAYS; way++) {
        uint32_t to =
            site->steps[way] == NO_NODE ? site->number : field_site(field, site->steps[way])->number;
        int64_t step = (int64_t)to - site->number;
        node->steps[way] = (int16_t)(step >= INT16_MIN && step <= INT16_MAX ? step : 0);
        if (node->steps[way] != step)
            drafts_add(field->drafts, site->number, to, KIND_WALK,
                       graph_step_cost(graph, node, &graph->nodes[to], way));
    }
}

bool field_settle(Field *field, Graph *graph, uint32_t **order)
{
    graph->patch = field->survey->patch;
    graph->nodes = memory_allocate(field->queue.count + 1, sizeof(Node));
    *order = memory_allocate(field->queue.count, sizeof **order);
    if (!graph->nodes || !*order)
        return false;
    for (size_t index = 0; index < patch_size(graph->patch); index++) {
        for (uint32_t at = field->first_sites[index]; at != NO_NODE; at = field_site(field, at)->next) {
            Site *site = field_site(field, at);
            if (!site->admitted)
                continue;
            site->number = graph->count++;
            site->node.weight = weight_of(field, site);
            graph->nodes[site->number] = site->node;
            (*order)[site->number] = at;
        }
    }
    graph->nodes[graph->count] = (Node){0};
    for (size_t i = 0; i < field->drafts->list.count; i++) {
        Draft *draft = &field->drafts->list.items[i];
        draft->from = field_site(field, draft->from)->number;
        draft->link.to = field_site(field, draft->link.to)->number;
    }
    for (uint32_t node = 0; node < graph->count; node++)
        set_steps(field, graph, field_site(field, (*order)[node]));
    return true;
}
