#include "nav/graph.h"

const int WAY_I[WAYS] = {1, 0, -1, 0, 1, -1, -1, 1}, WAY_J[WAYS] = {0, 1, 0, -1, 1, 1, -1, -1};

void graph_free(Graph *graph)
{
    memory_free(graph->nodes);
    ARRAY_FREE(graph->links);
    ARRAY_FREE(graph->vias);
    ARRAY_FREE(graph->survey);
    *graph = (Graph){.spacing = graph->spacing, .patch = PATCH_EMPTY};
}

Patch patch_add(Patch patch, Square column)
{
    int64_t i = column.i, j = column.j;
    if (patch_is_empty(patch))
        return (Patch){i, j, i, j};
    return (Patch){i < patch.i0 ? i : patch.i0, j < patch.j0 ? j : patch.j0, i > patch.i1 ? i : patch.i1,
                   j > patch.j1 ? j : patch.j1};
}

Square column_at(Vec point, double spacing)
{
    return (Square){(int64_t)floor(clamp(point.x / spacing, -COLUMN_LIMIT, COLUMN_LIMIT)),
                    (int64_t)floor(clamp(point.y / spacing, -COLUMN_LIMIT, COLUMN_LIMIT))};
}

/* A binary search, without branches, for the first node that is not in an earlier column. */
static uint32_t first_from(const Graph *graph, uint32_t column)
{
    uint32_t first = 0, count = graph->count;
    for (; count > 1; count -= count / 2)
        first += graph->nodes[first + count / 2 - 1].column < column ? count / 2 : 0;
    return first + (count && graph->nodes[first].column < column);
}

NodeRange graph_nodes_in(const Graph *graph, Square column, int64_t more)
{
    Patch patch = graph->patch;
    Square last = {column.i, column.j + more < patch.j1 ? column.j + more : patch.j1};
    column.j = column.j > patch.j0 ? column.j : patch.j0;
    if (!patch_has(patch, column) || last.j < column.j)
        return (NodeRange){0, 0};
    uint32_t first = first_from(graph, patch_index(patch, column)), end = first;
    while (end < graph->count && graph->nodes[end].column <= patch_index(patch, last))
        end++;
    return (NodeRange){first, end};
}

size_t graph_around(const Graph *graph, Vec point, int64_t rings, NearNode *list, size_t room)
{
    Square middle = column_at(point, graph->spacing);
    int64_t last = middle.i + rings < graph->patch.i1 ? middle.i + rings : graph->patch.i1;
    size_t count = 0;
    for (int64_t i = middle.i - rings > graph->patch.i0 ? middle.i - rings : graph->patch.i0; i <= last;
         i++) {
        NodeRange range = graph_nodes_in(graph, (Square){i, middle.j - rings}, 2 * rings);
        for (uint32_t node = range.first; node < range.end; node++) {
            double distance = vec_length(vec_sub(graph_place(graph, node), point));
            if (graph->nodes[node].flags & NODE_UNSAFE ||
                (count == room && distance >= list[room - 1].distance))
                continue;
            size_t at = count < room ? count++ : room - 1;
            for (; at > 0 && list[at - 1].distance > distance; at--)
                list[at] = list[at - 1];
            list[at] = (NearNode){distance, node};
        }
    }
    return count;
}

uint32_t graph_aside_cost(const Graph *graph, const Node *from, const Node *to, int way)
{
    Vec start = node_place(from, (Square){0, 0}, graph->spacing);
    Vec end = node_place(to, (Square){WAY_I[way], WAY_J[way]}, graph->spacing);
    return graph_cost_of(graph, vec_length(vec_sub(end, start)));
}

bool graph_add_link(Graph *graph, uint32_t from, Link link)
{
    if (!ARRAY_RESERVE(graph->links, graph->links.count + 1))
        return false;
    uint32_t at = graph->nodes[from + 1].first_link;
    memmove(graph->links.items + at + 1, graph->links.items + at, (graph->links.count++ - at) * sizeof link);
    graph->links.items[at] = link;
    for (uint32_t node = from + 1; node <= graph->count; node++)
        graph->nodes[node].first_link++;
    return true;
}
