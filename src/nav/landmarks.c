#include "nav/landmarks.h"

#include "nav/queue.h"

#define NEVER UINT32_MAX

/* A link counts for no more than this, so that the toll of a shut door does not use up the bits of a mark. */
enum { MOST_COUNTED = 128 * COST_STRAIGHT };

/* A greater cost from a landmark counts as this. */
enum { FARTHEST = 1 << 28 };

/* How many nodes are tried for one that is in the main part of the graph. */
enum { STARTS = 8 };

typedef struct {
    uint32_t to, cost;
} Arc;

/* The links of each node as a list, in one direction. */
typedef struct {
    size_t *firsts;
    Arc *edges;
} Adjacency;

typedef struct {
    uint32_t count;
    Adjacency ahead, behind;
    NodeQueue queue;
    uint32_t *costs[MARKS]; /* from and to each landmark in turn */
    uint32_t *trips;        /* the least cost of a round trip from each node to a landmark */
    bool failed;
} Surveyor;

static size_t list_edges(const Graph *graph, uint32_t from, Arc *edges)
{
    const Node *node = &graph->nodes[from];
    size_t count = 0;
    for (int way = 0; way < WAYS; way++)
        if (node->steps[way])
            edges[count++] = (Arc){from + (uint32_t)node->steps[way],
                                   graph_step_cost(graph, node, node + node->steps[way], way)};
    for (uint32_t at = node->first_link; at < node[1].first_link; at++)
        edges[count++] = (Arc){graph->links.items[at].to, graph->links.items[at].cost};
    for (size_t i = 0; i < count; i++)
        edges[i].cost = edges[i].cost < MOST_COUNTED ? edges[i].cost : MOST_COUNTED;
    return count;
}

static void fill_adjacency(Surveyor *surveyor, const Graph *graph)
{
    Adjacency *ahead = &surveyor->ahead, *behind = &surveyor->behind;
    for (uint32_t node = 0; node < graph->count; node++)
        ahead->firsts[node + 1] =
            ahead->firsts[node] + list_edges(graph, node, ahead->edges + ahead->firsts[node]);
    for (size_t at = 0; at < ahead->firsts[graph->count]; at++)
        behind->firsts[ahead->edges[at].to]++;
    for (uint32_t node = 1; node <= graph->count; node++)
        behind->firsts[node] += behind->firsts[node - 1];
    for (uint32_t node = 0; node < graph->count; node++)
        for (size_t at = ahead->firsts[node]; at < ahead->firsts[node + 1]; at++)
            behind->edges[--behind->firsts[ahead->edges[at].to]] = (Arc){node, ahead->edges[at].cost};
}

/* Dijkstra's algorithm. */
static void spread(Surveyor *surveyor, const Adjacency *adjacency, uint32_t start, uint32_t *costs)
{
    NodeQueue *queue = &surveyor->queue;
    memset(costs, 0xff, surveyor->count * sizeof *costs);
    costs[start] = 0;
    queue_clear(queue);
    queue_push(queue, 0, start, 0);
    for (QueueItem item; queue_pop(queue, &item);) {
        uint32_t cost = queue->rank;
        if (cost != costs[item.node])
            continue;
        for (size_t at = adjacency->firsts[item.node], end = adjacency->firsts[item.node + 1]; at < end;
             at++) {
            Arc arc = adjacency->edges[at];
            uint32_t total = cost + arc.cost < FARTHEST ? cost + arc.cost : FARTHEST;
            if (total < costs[arc.to])
                queue_push(queue, total, arc.to, costs[arc.to] = total);
        }
    }
    surveyor->failed |= queue->failed;
}

/* Gives how many nodes have a way both to and from the landmark. */
static uint32_t measure(Surveyor *surveyor, size_t landmark, uint32_t node)
{
    uint32_t *from = surveyor->costs[2 * landmark], *to = surveyor->costs[2 * landmark + 1], count = 0;
    spread(surveyor, &surveyor->ahead, node, from);
    spread(surveyor, &surveyor->behind, node, to);
    for (uint32_t i = 0; i < surveyor->count; i++)
        count += from[i] != NEVER && to[i] != NEVER;
    return count;
}

static void shorten_trips(Surveyor *surveyor, size_t landmark)
{
    const uint32_t *from = surveyor->costs[2 * landmark], *to = surveyor->costs[2 * landmark + 1];
    for (uint32_t i = 0; i < surveyor->count; i++)
        if (from[i] != NEVER && to[i] != NEVER && from[i] + to[i] < surveyor->trips[i])
            surveyor->trips[i] = from[i] + to[i];
}

static void forget_trips(Surveyor *surveyor)
{
    memset(surveyor->trips, 0xff, surveyor->count * sizeof *surveyor->trips);
}

/* Each landmark is the node of the graph's main part that is farthest from the others. */
static void choose(Surveyor *surveyor)
{
    uint32_t most = 0;
    forget_trips(surveyor);
    for (uint64_t try = 0; try < STARTS && most <= surveyor->count / 3; try++) {
        uint32_t start =
            (uint32_t)(surveyor->count * (2 * ((try * 3 + STARTS / 2) % STARTS) + 1) / ((size_t)2 * STARTS));
        uint32_t size = surveyor->trips[start] == NEVER ? measure(surveyor, 0, start) : 0;
        if (size > most) {
            most = size;
            forget_trips(surveyor);
            shorten_trips(surveyor, 0);
        }
    }
    for (int landmark = 0; landmark < LANDMARKS; landmark++) {
        uint32_t farthest = 0;
        for (uint32_t i = 0; i < surveyor->count; i++)
            if (surveyor->trips[i] + 1 > surveyor->trips[farthest] + 1)
                farthest = i;
        measure(surveyor, landmark, farthest);
        if (landmark == 0)
            forget_trips(surveyor);
        shorten_trips(surveyor, landmark);
    }
}

static void pack(const Surveyor *surveyor, Landmarks *landmarks)
{
    landmarks->shift = 0;
    for (int mark = 0; mark < MARKS; mark++)
        for (uint32_t i = 0; i < surveyor->count; i++)
            while (surveyor->costs[mark][i] != NEVER &&
                   surveyor->costs[mark][i] >> landmarks->shift >= MARK_NEVER)
                landmarks->shift++;
    for (int mark = 0; mark < MARKS; mark++) {
        for (uint32_t i = 0; i < surveyor->count; i++) {
            uint32_t cost = surveyor->costs[mark][i],
                     value = cost == NEVER ? MARK_NEVER : cost >> landmarks->shift;
            landmarks->marks[i].values[mark] = (int16_t)(mark % 2 ? MARK_NEVER - value : value);
        }
    }
}

bool landmarks_make(Landmarks *landmarks, const Graph *graph)
{
    size_t count = graph->count, edge_count = count * WAYS + graph->links.count;
    size_t *firsts = memory_zeroed(count + 1, 2 * sizeof *firsts);
    Arc *edges = memory_allocate(edge_count, 2 * sizeof *edges);
    uint32_t *costs = memory_allocate(count, (MARKS + 1) * sizeof *costs);
    landmarks->marks = memory_allocate(count, sizeof(Marks));
    bool done = firsts && edges && costs && landmarks->marks;
    if (done && count) {
        Surveyor surveyor = {
            graph->count, {firsts, edges}, {firsts + count + 1, edges + edge_count}, .trips = costs};
        for (int mark = 0; mark < MARKS; mark++)
            surveyor.costs[mark] = costs + (size_t)(mark + 1) * count;
        fill_adjacency(&surveyor, graph);
        choose(&surveyor);
        pack(&surveyor, landmarks);
        queue_free(&surveyor.queue);
        done = !surveyor.failed;
    }
    memory_free(firsts);
    memory_free(edges);
    memory_free(costs);
    if (!done)
        landmarks_free(landmarks);
    return done;
}

void landmarks_free(Landmarks *landmarks)
{
    memory_free(landmarks->marks);
    landmarks->marks = NULL;
}

bool landmarks_rule_out(const Landmarks *landmarks, uint32_t start, uint32_t goal)
{
    const int16_t *from = landmarks->marks[start].values, *to = landmarks->marks[goal].values;
    for (int i = 0; i < MARKS; i += 2)
        if ((from[i] != MARK_NEVER && to[i] == MARK_NEVER) || (from[i + 1] == 0 && to[i + 1] != 0))
            return true;
    return false;
}
