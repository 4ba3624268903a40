#include "blocks/encoding.h"

#include "base/hash.h"

static const uint8_t MAGIC[] = {0x89, 'c', 'a', 'r', 'o', 'm'};

enum { VERSION = 1, PREFIX_SIZE = sizeof MAGIC + 2, HASH_SIZE = 8 };

typedef struct {
    uint8_t letter;
    const char *name;
} Format;

static const Format CHUNK_FORMAT = {'C', "a chunk of blocks"},
                    CHANGES_FORMAT = {'B', "a list of block changes"};

/* A run starts with a count: its length less one, times RUN_TYPES, plus its type. */
enum { RUN_KEPT, RUN_REPEATED, RUN_LISTED, RUN_TYPES = 4 };

/* A shorter run than this is cheaper as part of a list. */
enum { SHORTEST_RUN = 4 };

/* No cell takes more than two bytes. */
enum { RECORD_ROOM = PREFIX_SIZE + 3 * WIRE_NUMBER + 2 * CHUNK_CELLS + HASH_SIZE };

static void put_prefix(Wire *wire, Format format)
{
    wire_put_bytes(wire, MAGIC, sizeof MAGIC);
    wire_put_word(wire, format.letter, 1);
    wire_put_word(wire, VERSION, 1);
}

static void put_hash(Wire *wire)
{
    wire_put_word(wire, hash_string(0, (const char *)wire->items, wire->count), HASH_SIZE);
}

static void put_run(Wire *wire, unsigned type, const uint8_t *kinds, size_t length)
{
    if (length) {
        wire_put_count(wire, (length - 1) * RUN_TYPES + type);
        wire_put_bytes(wire, kinds, type == RUN_LISTED ? length : type == RUN_REPEATED);
    }
}

/* How far two lists agree. */
static size_t agreement(const uint8_t *a, const uint8_t *b, size_t length)
{
    enum { WORD = 8 };
    size_t at = 0;
    while (at + WORD <= length && memcmp(a + at, b + at, WORD) == 0)
        at += WORD;
    while (at < length && a[at] == b[at])
        at++;
    return at;
}

/* Without `before`, no run is kept. */
static void put_cells(Wire *wire, const ChunkCells *before, const ChunkCells *after)
{
    const uint8_t *kinds = after->kinds;
    size_t written = 0;
    for (size_t at = 0; at < CHUNK_CELLS;) {
        size_t kept = before ? agreement(before->kinds + at, kinds + at, CHUNK_CELLS - at) : 0;
        size_t repeated = 1 + agreement(kinds + at, kinds + at + 1, CHUNK_CELLS - at - 1);
        size_t length = kept >= repeated ? kept : repeated;
        if (length >= SHORTEST_RUN) {
            put_run(wire, RUN_LISTED, kinds + written, at - written);
            put_run(wire, kept >= repeated ? RUN_KEPT : RUN_REPEATED, kinds + at, length);
            written = at + length;
        }
        at += length;
    }
    put_run(wire, RUN_LISTED, kinds + written, CHUNK_CELLS - written);
}

bool chunk_encode(const Chunk *chunk, Wire *wire)
{
    ChunkCells cells;
    if (!wire_reserve(wire, RECORD_ROOM))
        return false;
    chunk_unpack(chunk, &cells);
    put_prefix(wire, CHUNK_FORMAT);
    put_cells(wire, NULL, &cells);
    put_hash(wire);
    return true;
}

typedef struct {
    Wire *wire;
    bool complete;
} Encoder;

static void put_record(void *context, Cell corner, const Chunk *before, const Chunk *after)
{
    Encoder *encoder = context;
    Wire *wire = encoder->wire;
    if (chunks_equal(before, after))
        return;
    encoder->complete = encoder->complete && wire_reserve(wire, RECORD_ROOM);
    if (!encoder->complete)
        return;
    if (!wire->count)
        put_prefix(wire, CHANGES_FORMAT);
    for (int axis = 0; axis < 3; axis++)
        wire_put_signed(wire, (corner.at[axis] - CELL_BIAS) / CHUNK_SIDE);
    ChunkCells old, cells;
    chunk_unpack(before, &old);
    chunk_unpack(after, &cells);
    put_cells(wire, &old, &cells);
}

bool changes_encode(const TreeNode *before, const TreeNode *after, Wire *wire)
{
    Encoder encoder = {wire, true};
    tree_compare(before, after, put_record, &encoder);
    if (encoder.complete && wire->count)
        put_hash(wire);
    return encoder.complete;
}

static bool damaged(carom_error *error, const char *what)
{
    return error_set(error, "the blocks are damaged (%s)", what);
}

/* Leaves the reader with what is between the prefix and the hash. */
static bool unwrap(WireReader *reader, Format format, carom_error *error)
{
    const uint8_t *bytes = reader->at;
    size_t size = wire_left(reader);
    if (size < PREFIX_SIZE || memcmp(bytes, MAGIC, sizeof MAGIC) != 0 || bytes[sizeof MAGIC] != format.letter)
        return error_set(error, "this is not %s", format.name);
    if (bytes[PREFIX_SIZE - 1] != VERSION)
        return error_set(error, "the blocks have format version %d; this release reads version %d",
                         bytes[PREFIX_SIZE - 1], VERSION);
    if (size < PREFIX_SIZE + HASH_SIZE)
        return damaged(error, "cut short or altered");
    WireReader last = wire_reader(bytes + size - HASH_SIZE, HASH_SIZE);
    *reader = wire_reader(bytes + PREFIX_SIZE, size - PREFIX_SIZE - HASH_SIZE);
    return wire_word(&last, HASH_SIZE) == hash_string(0, (const char *)bytes, size - HASH_SIZE) ||
           damaged(error, "cut short or altered");
}

static bool read_cells(const BlockStore *store, WireReader *reader, ChunkCells *cells, carom_error *error)
{
    for (size_t at = 0; at < CHUNK_CELLS;) {
        uint64_t head = wire_count(reader), type = head % RUN_TYPES, length = head / RUN_TYPES + 1;
        uint64_t size = type == RUN_LISTED ? length : type == RUN_REPEATED;
        const uint8_t *kinds = wire_bytes(reader, &size);
        if (reader->broken || type > RUN_LISTED || length > CHUNK_CELLS - at)
            return damaged(error, "a run of cells");
        for (size_t i = 0; i < size; i++)
            if (kinds[i] > store->kind_limit)
                return error_set(error, "the blocks have the unknown kind %d: the grid's kinds end at %u",
                                 kinds[i], store->kind_limit);
        if (type == RUN_REPEATED)
            memset(cells->kinds + at, kinds[0], (size_t)length);
        else
            memcpy(cells->kinds + at, kinds, (size_t)size);
        at += (size_t)length;
    }
    return true;
}

bool chunk_decode(BlockStore *store, Cell corner, WireReader reader, carom_error *error)
{
    ChunkCells cells = {{0}};
    return unwrap(&reader, CHUNK_FORMAT, error) && read_cells(store, &reader, &cells, error) &&
           (!wire_left(&reader) || damaged(error, "its length")) &&
           block_store_write(store, corner, &cells, error);
}

static bool read_record(BlockStore *store, WireReader *reader, carom_error *error)
{
    Cell corner;
    for (int axis = 0; axis < 3; axis++) {
        int64_t index = wire_signed(reader);
        if (index < -CELL_LIMIT / CHUNK_SIDE || index >= CELL_LIMIT / CHUNK_SIDE)
            return damaged(error, "the place of a chunk");
        corner.at[axis] = (int32_t)index * CHUNK_SIDE + CELL_BIAS;
    }
    ChunkCells cells;
    chunk_unpack(tree_find(store->root, corner), &cells);
    return read_cells(store, reader, &cells, error) && block_store_write(store, corner, &cells, error);
}

bool changes_decode(BlockStore *store, WireReader reader, carom_error *error)
{
    TreeNode *before = tree_retain(store->root);
    bool done = unwrap(&reader, CHANGES_FORMAT, error);
    while (done && wire_left(&reader))
        done = read_record(store, &reader, error);
    if (!done)
        block_store_revert(store, before);
    tree_release(before);
    return done;
}
