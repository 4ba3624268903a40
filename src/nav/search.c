#include "nav/search.h"

/* A greater cost from the start counts as this, so that no sum overflows. */
enum { DEAREST = 1 << 30 };

void search_forget(Search *search)
{
    landmarks_free(&search->landmarks);
    memory_free(search->visits);
    search->visits = NULL;
    ARRAY_FREE(search->visited);
}

void search_free(Search *search)
{
    search_forget(search);
    ARRAY_FREE(search->tolls);
    queue_free(&search->queue);
}

static size_t place_of(const Search *search, int64_t id)
{
    size_t low = 0, high = search->tolls.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (search->tolls.items[middle].id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint32_t search_toll(const Search *search, int64_t id)
{
    size_t at = place_of(search, id);
    return at < search->tolls.count && search->tolls.items[at].id == id ? search->tolls.items[at].cost : 0;
}

bool search_set_toll(Search *search, int64_t id, uint32_t cost)
{
    size_t at = place_of(search, id);
    if (search_toll(search, id)) {
        Toll *tolls = search->tolls.items;
        memmove(tolls + at, tolls + at + 1, (--search->tolls.count - at) * sizeof *tolls);
    }
    if (!cost)
        return true;
    if (!ARRAY_RESERVE(search->tolls, search->tolls.count + 1))
        return false;
    Toll *tolls = search->tolls.items;
    memmove(tolls + at + 1, tolls + at, (search->tolls.count++ - at) * sizeof *tolls);
    tolls[at] = (Toll){id, cost};
    return true;
}

static NOINLINE uint32_t greatest_toll(const Search *search, const Link *link)
{
    uint32_t most = link->kind == KIND_ADDED ? search_toll(search, -(int64_t)link->via) : 0;
    for (const Waypoint *via = graph_via(search->graph, link); via; via = via_next(via)) {
        uint32_t toll = search_toll(search, via->entity);
        most = toll > most ? toll : most;
    }
    return most;
}

INLINE uint32_t link_cost(const Search *search, const Node *from, const Link *link)
{
    uint32_t toll = link->via && search->tolls.count ? greatest_toll(search, link) : 0;
    if (search->closed_kinds >> link->kind & 1 || toll == COST_CLOSED)
        return COST_CLOSED;
    return graph_weigh(from, &search->graph->nodes[link->to], link->cost) + toll;
}

uint32_t search_link_cost(const Search *search, const Node *from, const Link *link)
{
    return link_cost(search, from, link);
}

/* Each node is listed once at most, so the list never has to grow during a search. */
static bool begin(Search *search)
{
    size_t count = search->graph->count;
    if (!search->visits && ARRAY_RESERVE(search->visited, count + 1)) {
        search->visits = memory_allocate(count, sizeof *search->visits);
        if (search->visits)
            memset(search->visits, 0xff, count * sizeof *search->visits);
    }
    search->failed = !search->visits;
    for (size_t i = 0; search->visits && i < search->visited.count; i++)
        search->visits[search->visited.items[i]].cost = UNREACHED;
    search->visited.count = 0;
    queue_clear(&search->queue);
    return !search->failed;
}

/* What one search is after. A flood has no marks. */
typedef struct {
    const Marks *marks;
    uint32_t most; /* a flood visits no node that costs more */
} Quest;

INLINE void reach(Search *search, Quest quest, uint32_t from, uint32_t node, uint32_t cost)
{
    Visit *visit = &search->visits[node];
    cost = cost < DEAREST ? cost : DEAREST;
    if (cost >= visit->cost || (!quest.marks && cost > quest.most))
        return;
    search->visited.items[search->visited.count] = node;
    search->visited.count += visit->cost == UNREACHED;
    *visit = (Visit){cost, from};
    uint32_t bound = quest.marks ? landmarks_bound(&search->landmarks, node, quest.marks) : 0;
    queue_push(&search->queue, cost + bound, node, cost);
}

INLINE void expand(Search *search, Quest quest, uint32_t from)
{
    const Graph *graph = search->graph;
    const Node *nodes = graph->nodes, *node = &nodes[from];
    const Visit *visits = search->visits;
    uint32_t so_far = visits[from].cost;
    for (uint32_t at = node->first_link; at < node[1].first_link; at++) {
        const Link *link = &graph->links.items[at];
        if (so_far + link->cost >= visits[link->to].cost)
            continue;
        uint32_t cost = link_cost(search, node, link);
        if (cost < COST_CLOSED)
            reach(search, quest, from, link->to, so_far + cost);
    }
    /* No walk from the middle of a column costs less, not even one to a node that is aside. Most neighbours
     * have been reached for that already, and are sorted out without a branch for each. */
    uint32_t straight = so_far + (node->aside ? 1 : COST_STRAIGHT),
             diagonal = so_far + (node->aside ? 1 : COST_DIAGONAL);
    uint32_t ways = 0;
#pragma GCC unroll 8
    for (int way = 0; way < WAYS; way++)
        ways |= (uint32_t)(visits[from + (uint32_t)node->steps[way]].cost >
                           (way < AXIAL_WAYS ? straight : diagonal))
                << way;
    for (; ways; ways &= ways - 1) {
        int way = __builtin_ctz(ways);
        uint32_t to = from + (uint32_t)node->steps[way];
        uint32_t cost = graph_weigh(node, &nodes[to], graph_step_cost(graph, node, &nodes[to], way));
        if (cost < COST_CLOSED)
            reach(search, quest, from, to, so_far + cost);
    }
}

/* Expands nodes until the goal is the most promising. One that was reached more cheaply after it had been
 * queued is passed over. */
INLINE bool run(Search *search, Quest quest, uint32_t goal)
{
    QueueItem item;
    bool more;
    while ((more = queue_pop(&search->queue, &item)) && item.node != goal)
        if (item.cost == search->visits[item.node].cost || item.cost == ANY_COST)
            expand(search, quest, item.node);
    search->failed = search->queue.failed;
    return more;
}

bool search_path(Search *search, uint32_t start, uint32_t goal)
{
    if (!begin(search))
        return false;
    search->failed = !search->landmarks.marks && !landmarks_make(&search->landmarks, search->graph);
    if (search->failed || landmarks_rule_out(&search->landmarks, start, goal))
        return false;
    const Marks marks = search->landmarks.marks[goal];
    const Quest quest = {&marks, 0};
    reach(search, quest, NO_NODE, start, 0);
    return run(search, quest, goal);
}

void search_flood(Search *search, const uint32_t *starts, size_t count, uint32_t most)
{
    const Quest quest = {NULL, most};
    if (!begin(search))
        return;
    for (size_t i = 0; i < count; i++)
        reach(search, quest, NO_NODE, starts[i], 0);
    run(search, quest, NO_NODE);
}
