#include "nav/store.h"

/* The fewest bytes that a node takes, and the most, without its links. */
enum { LEAST_NODE_SIZE = 7 + WAYS, MOST_NODE_SIZE = LEAST_NODE_SIZE * WIRE_NUMBER };

/* The most grains from zero that a height may be. */
#define GRAIN_LIMIT 0x1p61

static bool list_owners(const Stage *stage, IdList *owners)
{
    for (size_t i = 0; i < stage->parts.count; i++)
        if (stage->parts.items[i].roles & PART_NAMED && !ARRAY_PUSH(*owners, stage->parts.items[i].owner))
            return false;
    return true;
}

static uint64_t number_of(const IdList *owners, int64_t id)
{
    for (size_t i = 0; id && i < owners->count; i++)
        if (owners->items[i] == id)
            return i + 1;
    return 0;
}

static bool write_link(const Graph *graph, const IdList *owners, uint32_t from, const Link *link, Wire *wire)
{
    size_t count = 0;
    for (const Waypoint *via = graph_via(graph, link); via; via = via_next(via))
        count++;
    if (!wire_reserve(wire, (4 + 5 * count) * WIRE_NUMBER))
        return false;
    wire_put_signed(wire, (int64_t)link->to - from);
    wire_put_count(wire, link->cost);
    wire_put_count(wire, link->kind);
    wire_put_count(wire, count);
    for (const Waypoint *via = graph_via(graph, link); via; via = via_next(via)) {
        wire_put_count(wire, via->kind);
        wire_put_count(wire, number_of(owners, via->entity));
        for (int axis = 0; via->kind < KIND_CARRIER && axis < 3; axis++)
            wire_put_word(wire, wire_bits(vec_at(via->at, axis) + 0.0), sizeof(double));
    }
    return true;
}

static int64_t grains_of(const Scout *scout, const Node *node)
{
    return (int64_t)floor(clamp(node->z / scout->grain, -GRAIN_LIMIT, GRAIN_LIMIT) + 0.5);
}

static bool write_node(const Graph *graph, const Scout *scout, const IdList *owners, uint32_t number,
                       Wire *wire)
{
    const Node *node = &graph->nodes[number];
    uint32_t end = node[1].first_link;
    while (end > node->first_link && graph->links.items[end - 1].kind == KIND_ADDED)
        end--;
    if (!wire_reserve(wire, MOST_NODE_SIZE))
        return false;
    wire_put_count(wire, node->column - (number ? node[-1].column : 0));
    wire_put_signed(wire, grains_of(scout, node) - (number ? grains_of(scout, node - 1) : 0));
    wire_put_signed(wire, node->aside);
    wire_put_count(wire, node->storey);
    wire_put_count(wire, node->flags);
    wire_put_count(wire, node->sight);
    for (int way = 0; way < WAYS; way++)
        wire_put_signed(wire, node->steps[way]);
    wire_put_count(wire, end - node->first_link);
    for (uint32_t at = node->first_link; at < end; at++)
        if (!write_link(graph, owners, number, &graph->links.items[at], wire))
            return false;
    return true;
}

bool store_write(const Graph *graph, const Scout *scout, Wire *wire)
{
    const int64_t corners[] = {graph->patch.i0, graph->patch.j0, graph->patch.i1, graph->patch.j1};
    IdList owners = {0};
    bool done = list_owners(scout->stage, &owners) &&
                wire_reserve(wire, (size_t)6 * WIRE_NUMBER + graph->survey.count);
    if (done) {
        for (size_t i = 0; i < COUNT_OF(corners); i++)
            wire_put_signed(wire, corners[i]);
        wire_put_count(wire, graph->count);
        wire_put_count(wire, graph->survey.count);
        wire_put_bytes(wire, graph->survey.items, graph->survey.count);
    }
    for (uint32_t node = 0; done && node < graph->count; node++)
        done = write_node(graph, scout, &owners, node, wire);
    ARRAY_FREE(owners);
    return done;
}

typedef struct {
    WireReader wire;
    Graph *graph;
    IdList owners;
    double grain;
    int64_t grains; /* the height of the node before */
    bool failed;    /* memory has run out */
} Reader;

/* These two give their lower limit for a number that is out of range, and break the reader. */
static uint64_t read_count(Reader *reader, uint64_t most)
{
    uint64_t count = wire_count(&reader->wire);
    reader->wire.broken |= count > most;
    return count > most ? 0 : count;
}

static int64_t read_signed(Reader *reader, int64_t least, int64_t most)
{
    int64_t whole = wire_signed(&reader->wire);
    reader->wire.broken |= whole < least || whole > most;
    return whole < least || whole > most ? least : whole;
}

static void read_via(Reader *reader, bool last)
{
    Waypoint via = {.kind = (uint32_t)read_count(reader, KIND_GATE), .last = last};
    uint64_t number = read_count(reader, reader->owners.count);
    via.entity = number ? reader->owners.items[number - 1] : 0;
    if (via.kind < KIND_CARRIER) {
        via.at.x = wire_double(&reader->wire);
        via.at.y = wire_double(&reader->wire);
        via.at.z = wire_double(&reader->wire);
    }
    reader->wire.broken |= !vec_in_range(via.at) || reader->graph->vias.count + 1 >= VIA_LIMIT;
    reader->failed |= !ARRAY_PUSH(reader->graph->vias, via);
}

static bool is_sound(const Reader *reader)
{
    return !reader->wire.broken && !reader->failed;
}

static void read_link(Reader *reader, int64_t from)
{
    Graph *graph = reader->graph;
    Link link = {0};
    link.to = (uint32_t)(from + read_signed(reader, -from, graph->count - 1 - from));
    link.cost = (uint32_t)read_count(reader, COST_LIMIT);
    link.kind = read_count(reader, KIND_HATCH) % KIND_ADDED;
    uint64_t count = read_count(reader, wire_left(&reader->wire));
    link.via = count ? (graph->vias.count + 1) % VIA_LIMIT : 0;
    for (; count > 0 && is_sound(reader); count--)
        read_via(reader, count == 1);
    reader->wire.broken |= graph->links.count == UINT32_MAX;
    reader->failed |= !ARRAY_PUSH(graph->links, link);
}

static void read_node(Reader *reader, int64_t number)
{
    Graph *graph = reader->graph;
    Node *node = &graph->nodes[number];
    uint32_t column = number ? node[-1].column : 0;
    node->column = column + (uint32_t)read_count(reader, patch_size(graph->patch) - 1 - column);
    reader->grains +=
        read_signed(reader, -(int64_t)GRAIN_LIMIT - reader->grains, (int64_t)GRAIN_LIMIT - reader->grains);
    node->z = (double)reader->grains * reader->grain;
    node->aside = (int16_t)read_signed(reader, -ASIDE_PARTS / 2, ASIDE_PARTS / 2);
    node->storey = (uint16_t)read_count(reader, UINT16_MAX);
    node->flags = (uint8_t)read_count(reader, UINT8_MAX);
    node->sight = (uint8_t)read_count(reader, UINT8_MAX);
    node->weight = WEIGHT_ONE;
    for (int way = 0; way < WAYS; way++) {
        int64_t step = read_signed(reader, INT16_MIN, INT16_MAX);
        reader->wire.broken |= number + step < 0 || number + step >= graph->count;
        node->steps[way] = (int16_t)step;
    }
    reader->wire.broken |= !vec_in_range(graph_place(graph, (uint32_t)number));
    for (uint64_t count = read_count(reader, wire_left(&reader->wire)); count > 0 && is_sound(reader);
         count--)
        read_link(reader, number);
    node[1].first_link = (uint32_t)graph->links.count;
}

static void read_head(Reader *reader)
{
    const int64_t limit = (int64_t)COLUMN_LIMIT;
    Graph *graph = reader->graph;
    Patch *patch = &graph->patch;
    patch->i0 = read_signed(reader, -limit, limit);
    patch->j0 = read_signed(reader, -limit, limit);
    patch->i1 = read_signed(reader, patch->i0 - 1, patch->i0 + MOST_COLUMNS - 1);
    patch->j1 = read_signed(reader, patch->j0 - 1, patch->j0 + MOST_COLUMNS - 1);
    size_t most = patch_is_empty(*patch) ? 0 : wire_left(&reader->wire) / LEAST_NODE_SIZE;
    graph->count = (uint32_t)read_count(reader, most < NO_NODE ? most : NO_NODE - 1);
    reader->wire.broken |= (patch->i1 - patch->i0 + 1) * patch_row(*patch) > MOST_COLUMNS;
    size_t size = (size_t)read_count(reader, wire_left(&reader->wire));
    graph->survey.items = memory_allocate(size, 1);
    graph->survey.capacity = size;
    graph->nodes = memory_zeroed((size_t)graph->count + 1, sizeof(Node));
    reader->failed |= !graph->survey.items || !graph->nodes;
    if (is_sound(reader))
        wire_pass(&reader->wire, &graph->survey, size);
}

StoreStatus store_read(Graph *graph, const Scout *scout, WireReader wire)
{
    Reader reader = {.wire = wire, .graph = graph, .grain = scout->grain};
    reader.failed = !list_owners(scout->stage, &reader.owners);
    read_head(&reader);
    for (uint32_t node = 0; node < graph->count && is_sound(&reader); node++)
        read_node(&reader, node);
    ARRAY_FREE(reader.owners);
    return reader.failed                                   ? STORE_NO_MEMORY
           : reader.wire.broken || wire_left(&reader.wire) ? STORE_DAMAGED
                                                           : STORE_READ;
}
