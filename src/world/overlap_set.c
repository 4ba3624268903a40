#include "world/overlap_set.h"

static int compare_ids(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

int overlap_compare(const TriggerOverlap *a, const TriggerOverlap *b, OverlapOrder order)
{
    int visitors = compare_ids(a->visitor.id, b->visitor.id),
        triggers = compare_ids(a->trigger.id, b->trigger.id);
    return order == BY_VISITOR ? 2 * visitors + triggers : 2 * triggers + visitors;
}

/* A treap is balanced if its nodes' priorities look random. No result depends on them. */
static uint32_t priority(uint32_t node)
{
    node = (node ^ (node >> 16)) * 0x45d9f3bU;
    node = (node ^ (node >> 16)) * 0x45d9f3bU;
    return node ^ (node >> 16);
}

static OverlapLinks *links(const OverlapSet *set, OverlapOrder order, uint32_t node)
{
    return &set->items[node].links[order];
}

/* The link from `parent` that leads towards an overlap. */
static uint32_t *towards(const OverlapSet *set, OverlapOrder order, uint32_t parent,
                         const TriggerOverlap *overlap)
{
    return &links(set, order, parent)
                ->children[overlap_compare(overlap, &set->items[parent].overlap, order) > 0];
}

static uint32_t lower_bound(const OverlapSet *set, OverlapOrder order, const TriggerOverlap *overlap)
{
    uint32_t found = 0;
    for (uint32_t node = set->count ? links(set, order, 0)->children[0] : 0; node;) {
        bool is_before = overlap_compare(&set->items[node].overlap, overlap, order) < 0;
        found = is_before ? found : node;
        node = links(set, order, node)->children[is_before];
    }
    return found;
}

uint32_t overlap_set_find(const OverlapSet *set, const TriggerOverlap *overlap)
{
    uint32_t node = lower_bound(set, BY_VISITOR, overlap);
    return node && overlap_compare(&set->items[node].overlap, overlap, BY_VISITOR) == 0 ? node : 0;
}

uint32_t overlap_set_first(const OverlapSet *set, OverlapOrder order, int64_t id)
{
    TriggerOverlap least = {.visitor.id = order == BY_VISITOR ? id : 0,
                            .trigger.id = order == BY_TRIGGER ? id : 0};
    return lower_bound(set, order, &least);
}

bool overlap_set_reserve(OverlapSet *set, size_t more)
{
    return set->count + more < UINT32_MAX && ARRAY_RESERVE(*set, set->count + more + 1);
}

/* Goes down to where the node's priority belongs, and splits what is there into the node's two children. */
static void link_node(const OverlapSet *set, OverlapOrder order, uint32_t node)
{
    const TriggerOverlap *overlap = &set->items[node].overlap;
    OverlapLinks *own = links(set, order, node);
    own->next = lower_bound(set, order, overlap);
    own->previous = links(set, order, own->next)->previous;
    links(set, order, own->previous)->next = links(set, order, own->next)->previous = node;

    uint32_t *link = &links(set, order, 0)->children[0];
    while (*link && priority(*link) > priority(node))
        link = towards(set, order, *link, overlap);
    uint32_t *ends[2] = {&own->children[0], &own->children[1]};
    for (uint32_t rest = *link; rest;) {
        bool is_after = overlap_compare(&set->items[rest].overlap, overlap, order) > 0;
        *ends[is_after] = rest;
        ends[is_after] = &links(set, order, rest)->children[!is_after];
        rest = *ends[is_after];
    }
    *ends[0] = *ends[1] = 0;
    *link = node;
}

void overlap_set_add(OverlapSet *set, TriggerOverlap overlap)
{
    if (!set->count)
        set->items[set->count++] = (OverlapNode){0};
    uint32_t node = set->items[0].next_free;
    if (node)
        set->items[0].next_free = set->items[node].next_free;
    else
        node = (uint32_t)set->count++;
    set->items[node] = (OverlapNode){.overlap = overlap};
    link_node(set, BY_VISITOR, node);
    link_node(set, BY_TRIGGER, node);
}

/* Merges the node's two children into its place. */
static void unlink_node(const OverlapSet *set, OverlapOrder order, uint32_t node)
{
    const OverlapLinks *own = links(set, order, node);
    links(set, order, own->previous)->next = own->next;
    links(set, order, own->next)->previous = own->previous;

    uint32_t *link = &links(set, order, 0)->children[0];
    while (*link != node)
        link = towards(set, order, *link, &set->items[node].overlap);
    uint32_t sides[2] = {own->children[0], own->children[1]};
    while (sides[0] && sides[1]) {
        bool side = priority(sides[1]) > priority(sides[0]);
        *link = sides[side];
        link = &links(set, order, sides[side])->children[!side];
        sides[side] = *link;
    }
    *link = sides[0] ? sides[0] : sides[1];
}

void overlap_set_remove(OverlapSet *set, uint32_t node)
{
    unlink_node(set, BY_VISITOR, node);
    unlink_node(set, BY_TRIGGER, node);
    set->items[node].next_free = set->items[0].next_free;
    set->items[0].next_free = node;
}
