/* A layer or group is an entity with a `_tb_id`, and its members name that in `_tb_layer` or `_tb_group`, in
 * any order. What names neither is in the default layer. */
#include "formats/map/layers.h"

#include "formats/io/names.h"

#define NO_PARENT UINT32_MAX

typedef enum { UNSEEN, ON_PATH, SETTLED } Progress;

typedef struct {
    uint32_t parent;
    Progress progress;
} Member;

/* Old versions number layers and groups apart, so each kind has its own ids. */
typedef struct {
    Names ids;
    ARRAY(uint32_t) entities;
} Containers;

typedef struct {
    MapBuilder *builder;
    const MapText *map;
    Containers layers, groups;
    Member *members;
    bool *omitted;
} Hierarchy;

static bool is_layer(const MapText *map, const MapEntity *entity)
{
    return span_is(map_text_value(map, entity, "_tb_type"), "_tb_layer");
}

static bool register_container(Hierarchy *hierarchy, uint32_t index)
{
    const MapEntity *entity = &hierarchy->map->entities.items[index];
    Span id = map_text_value(hierarchy->map, entity, "_tb_id");
    Containers *kind = is_layer(hierarchy->map, entity) ? &hierarchy->layers : &hierarchy->groups;
    uint32_t number;
    return !id.bytes ||
           (names_add(&kind->ids, id, &number) &&
            (number < kind->entities.count || ARRAY_PUSH(kind->entities, index))) ||
           error_no_memory(builder_error(hierarchy->builder));
}

static uint32_t container_named(const Containers *kind, Span id, uint32_t otherwise)
{
    uint32_t number;
    bool known = id.bytes && names_find(&kind->ids, id, &number) && number < kind->entities.count;
    return known ? kind->entities.items[number] : otherwise;
}

static bool link_member(Hierarchy *hierarchy, uint32_t index, uint32_t world)
{
    const MapText *map = hierarchy->map;
    const MapEntity *entity = &map->entities.items[index];
    if (index != world && !is_layer(map, entity)) {
        uint32_t layer = container_named(&hierarchy->layers, map_text_value(map, entity, "_tb_layer"), world);
        uint32_t parent =
            container_named(&hierarchy->groups, map_text_value(map, entity, "_tb_group"), layer);
        hierarchy->members[index] = (Member){parent, parent == NO_PARENT ? SETTLED : UNSEEN};
        return true;
    }
    hierarchy->members[index] = (Member){NO_PARENT, SETTLED};
    hierarchy->omitted[index] = span_is(map_text_value(map, entity, "_tb_layer_omit_from_export"), "1");
    Span name = index == world ? SPAN("Default Layer") : map_text_value(map, entity, "_tb_name");
    return !hierarchy->omitted[index] ||
           builder_warn(hierarchy->builder,
                        "line %lu: skipped the layer \"%.*s\", which is omitted from export",
                        (unsigned long)entity->line, span_shown(name), name.bytes ? name.bytes : "");
}

/* Climbs through the parents to the first that is settled, and copies whether it is omitted to all on the
 * way. Meeting the path again means a cycle. */
static bool settle(Hierarchy *hierarchy, uint32_t index)
{
    Member *members = hierarchy->members;
    uint32_t top = index;
    for (; members[top].progress == UNSEEN; top = members[top].parent)
        members[top].progress = ON_PATH;
    if (members[top].progress == ON_PATH)
        return error_set(builder_error(hierarchy->builder), "line %lu: a group contains itself",
                         (unsigned long)hierarchy->map->entities.items[top].line);
    for (; index != top; index = members[index].parent) {
        members[index].progress = SETTLED;
        hierarchy->omitted[index] = hierarchy->omitted[top];
    }
    return true;
}

static void containers_free(Containers *kind)
{
    names_free(&kind->ids);
    ARRAY_FREE(kind->entities);
}

bool map_find_omitted(MapBuilder *builder, const MapText *map, const MapEntity *world, bool *omitted)
{
    uint32_t count = (uint32_t)map->entities.count;
    Hierarchy hierarchy = {.builder = builder, .map = map, .members = memory_zeroed(count, sizeof(Member))};
    hierarchy.omitted = omitted;
    if (!hierarchy.members)
        return error_no_memory(builder_error(builder));
    bool found = true;
    for (uint32_t i = 0; found && i < count; i++)
        found = register_container(&hierarchy, i);
    for (uint32_t i = 0; found && i < count; i++)
        found = link_member(&hierarchy, i, world ? (uint32_t)(world - map->entities.items) : NO_PARENT);
    for (uint32_t i = 0; found && i < count; i++)
        found = settle(&hierarchy, i);
    containers_free(&hierarchy.layers);
    containers_free(&hierarchy.groups);
    memory_free(hierarchy.members);
    return found;
}
