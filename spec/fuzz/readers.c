/* The libFuzzer harness for every C reader. CAROM_FUZZ_TARGET names the one to run. Besides what the
 * sanitizers catch, it stops at a refusal without a message and at memory that is still held afterwards. */
#include "base/hash.h"
#include "blocks/encoding.h"
#include "broadphase/heightfield.h"
#include "formats/builder_finish.h"
#include "formats/height_map.h"
#include "formats/io/archive.h"
#include "formats/load.h"
#include "formats/mesh/primitive.h"
#include "nav/store.h"

#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

static void require(bool holds, const char *what)
{
    if (!holds) {
        (void)fprintf(stderr, "broken promise: %s\n", what);
        abort();
    }
}

static void require_message(bool succeeded, const carom_error *error)
{
    require(succeeded || error->message[0] != 0, "a refusal has a message");
}

/* Odd lengths are also turned and scaled, and four lengths in five are also read for drawing. */
static void build(Span file, Reader *read)
{
    MapBuilder *builder = builder_create(true, file.length % 5 != 0);
    if (!builder)
        return;
    Convention convention = file.length % 2 ? (Convention){'y', 1} : (Convention){'z', 32};
    require_message(read(builder, file) && builder_finish(builder, convention), builder_error(builder));
    builder_free(builder);
}

static bool read_bsp(MapBuilder *builder, Span file)
{
    return load_file(builder, file, load_format_named("bsp"));
}

static bool read_map(MapBuilder *builder, Span file)
{
    return load_file(builder, file, load_format_named("map"));
}

static bool read_obj(MapBuilder *builder, Span file)
{
    return load_file(builder, file, file.length % 4 < 2 ? load_format_named("obj") : NULL);
}

/* What the Lua side of the glTF reader would pass for one accessor: small numbers, so most make sense. */
typedef struct {
    uint8_t count, type, width, stride, normalized, elements;
    uint8_t sparse_count, sparse_type, sparse_indices, sparse_elements;
} AccessorBytes;

typedef struct {
    uint8_t mode, indexed, morph_count;
    int8_t scale;
    AccessorBytes positions, indices, morph;
} PrimitiveBytes;

static Span from_offset(Span buffer, size_t offset)
{
    offset = offset < buffer.length ? offset : buffer.length;
    return (Span){buffer.bytes + offset, buffer.length - offset};
}

/* The largest count stands for a long accessor. Longer ones are the Lua side's to refuse. */
static Accessor accessor_of(AccessorBytes given, Span buffer)
{
    return (Accessor){
        .count = given.count < UINT8_MAX ? given.count : 1 << 17,
        .type = ACCESSOR_INT8 + given.type,
        .width = 1 + given.width % ACCESSOR_WIDTH_LIMIT,
        .stride = given.stride,
        .normalized = given.normalized % 2,
        .elements = given.elements < UINT8_MAX ? from_offset(buffer, given.elements) : (Span){0},
        .sparse = {given.sparse_count, ACCESSOR_INT8 + given.sparse_type,
                   from_offset(buffer, given.sparse_indices), from_offset(buffer, given.sparse_elements)}};
}

/* The input is a PrimitiveBytes and then the buffer. */
static bool read_primitive(MapBuilder *builder, Span file)
{
    PrimitiveBytes given = {0};
    memcpy(&given, file.bytes, file.length < sizeof given ? file.length : sizeof given);
    Span buffer = from_offset(file, sizeof given);
    Accessor indices = accessor_of(given.indices, buffer);
    Morph morph = {accessor_of(given.morph, buffer), 0.5};
    Primitive primitive = {.mode = PRIMITIVE_TRIANGLES + given.mode % 3,
                           .positions = accessor_of(given.positions, buffer),
                           .indices = given.indexed % 2 ? &indices : NULL,
                           .morphs = &morph,
                           .morph_count = given.morph_count % 2,
                           .material = SPAN("material"),
                           .matrix = {{given.scale, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    uint32_t flat = 0;
    builder_describe(builder, "gltf", 'y', 1, 0.125);
    return primitive_read(builder, &primitive, &flat);
}

static bool read_span(void *source, uint64_t offset, void *into, size_t length)
{
    const Span *file = source;
    require(offset <= file->length && length <= file->length - offset, "an archive is read within its size");
    memcpy(into, file->bytes + offset, length);
    return true;
}

static void extract(Span file)
{
    Archive archive = {read_span, &file, file.length};
    OwnedBytes member = {0};
    carom_error error = {{0}};
    require_message(archive_extract(&archive, SPAN("maps/sheets.obj"), &member, &error), &error);
    memory_free(member.bytes);
}

/* Hardly any change to a PNG file would get past its checksums, so they are made right. */
static void mend_checksums(uint8_t *bytes, size_t length)
{
    for (size_t at = 8; at + 12 <= length;) {
        size_t size = (size_t)bytes[at] << 24 | (size_t)bytes[at + 1] << 16 | (size_t)bytes[at + 2] << 8 |
                      bytes[at + 3];
        if (size > length - at - 12)
            return;
        uLong crc = crc32(0, bytes + at + 4, (uInt)size + 4);
        for (size_t i = 0; i < 4; i++)
            bytes[at + 8 + size + i] = (uint8_t)(crc >> (24 - 8 * i));
        at += size + 12;
    }
}

static bool read_levels(void *levels, size_t index, size_t count, double *heights)
{
    for (size_t i = 0; i < count; i++)
        heights[i] = ((const uint16_t *)levels)[index + i];
    return true;
}

static void make_terrain(Span file)
{
    uint8_t *bytes = memcpy(malloc(file.length + 1), file.bytes, file.length);
    mend_checksums(bytes, file.length);
    RawLayout layout = {file.length % 3 ? 0 : 2 + file.length % 5, file.length % 7 == 0};
    HeightMap map = {0};
    carom_error error = {{0}};
    bool read = height_map_read((Span){(const char *)bytes, file.length}, layout, &map, &error);
    require_message(read, &error);
    FieldEdit edit = {.samples = {0, 0, (uint32_t)map.columns, (uint32_t)map.rows}, read_levels, map.levels};
    carom_shape *shape = read ? heightfield_create(&edit, 1, (LevelScale){0, 1}) : NULL;
    require(!shape || field_height(shape->field, edit.samples.columns - 1, edit.samples.rows - 1) ==
                          map.levels[map.columns * map.rows - 1],
            "a field keeps its last height");
    carom_shape_release(shape);
    memory_free(map.levels);
    free(bytes);
}

static void require_round_trip(BlockStore *store)
{
    BlockStore copy = {.chunk_limit = store->chunk_limit, .kind_limit = store->kind_limit};
    Wire wire = {0};
    carom_error error = {{0}};
    if (changes_encode(NULL, store->root, &wire) && wire.count) {
        bool read = changes_decode(&copy, wire_reader(wire.items, wire.count), &error);
        require(read ? tree_hash(copy.root) == tree_hash(store->root)
                     : strstr(error.message, "memory") != NULL,
                "blocks are read as they were written");
    }
    ARRAY_FREE(wire);
    block_store_free(&copy);
}

/* The input is a string of blocks without its hash, which is added here. */
static void read_blocks(Span file)
{
    const Cell origin = {{CELL_BIAS, CELL_BIAS, CELL_BIAS}};
    BlockStore store = {.chunk_limit = 64, .kind_limit = 200};
    Wire wire = {0};
    carom_error error = {{0}};
    if (wire_reserve(&wire, file.length + 8) && block_store_fill(&store, cell_cube(origin, 5), 1, &error)) {
        wire_put_bytes(&wire, file.bytes, file.length);
        wire_put_word(&wire, hash_string(0, file.bytes, file.length), 8);
        WireReader reader = wire_reader(wire.items, wire.count);
        uint64_t before = tree_hash(store.root);
        bool read = chunk_decode(&store, origin, reader, &error) || changes_decode(&store, reader, &error);
        require_message(read, &error);
        require(read || (tree_hash(store.root) == before && store.chunk_count == 1),
                "a refusal changes nothing");
        require_round_trip(&store);
    }
    ARRAY_FREE(wire);
    block_store_free(&store);
}

/* The points and links of a navigation graph, for a level with four doors. */
static void read_graph(Span file)
{
    Part doors[4];
    for (int i = 0; i < 4; i++)
        doors[i] = (Part){.id = i + 1, .owner = i + 1, .roles = PART_DOOR};
    Stage stage = {.parts = {doors, COUNT_OF(doors), COUNT_OF(doors)}};
    const Scout scout = {.stage = &stage, .grain = 0x1p-9};
    Graph graph = {.spacing = 32};
    Wire again = {0};
    if (store_read(&graph, &scout, wire_reader(file.bytes, file.length)) == STORE_READ) {
        for (size_t i = 0; i < graph.links.count; i++)
            require(graph.links.items[i].to < graph.count, "a link leads to a node");
        if (store_write(&graph, &scout, &again))
            require(again.count <= file.length, "what was read is written no longer");
    }
    ARRAY_FREE(again);
    graph_free(&graph);
}

/* Targets that share an entry differ in their seeds. */
typedef struct {
    const char *name;
    Reader *read;           /* of a level */
    void (*run)(Span file); /* for anything else */
} Target;

static const Target targets[] = {
    {"quake1", read_bsp, NULL},    {"quake2", read_bsp, NULL}, {"quake3", read_bsp, NULL},
    {"map", read_map, NULL},       {"obj", read_obj, NULL},    {"gltf", read_primitive, NULL},
    {"pak", NULL, extract},        {"pk3", NULL, extract},     {"heights", NULL, make_terrain},
    {"blocks", NULL, read_blocks}, {"nav", NULL, read_graph}};

static const Target *chosen_target(void)
{
    const char *name = getenv("CAROM_FUZZ_TARGET");
    for (size_t i = 0; name && i < COUNT_OF(targets); i++)
        if (strcmp(name, targets[i].name) == 0)
            return &targets[i];
    require(false, "CAROM_FUZZ_TARGET names a target");
    return NULL;
}

/* One input in eight runs out of memory on the way, at a point that its bytes choose. */
static long allocations_allowed(Span file)
{
    uint32_t hash = 0;
    for (size_t i = 0; i < file.length; i++)
        hash = hash * 31 + (uint8_t)file.bytes[i];
    hash *= 2654435761u;
    return hash >> 29 == 0 ? (long)((hash >> 8) % (1u << (hash >> 24) % 13)) : -1;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    Span file = {(const char *)bytes, length};
    const Target *target = chosen_target();
    size_t held = memory_in_use();
    memory_fail_after(allocations_allowed(file));
    if (target->read)
        build(file, target->read);
    else
        target->run(file);
    memory_fail_after(-1);
    require(memory_in_use() == held, "all memory is given back");
    return 0;
}
