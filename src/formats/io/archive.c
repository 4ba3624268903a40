/* Both kinds of archive have a directory that gives each member's name and place. In a pak, the header points
 * to the directory, which is a table of fixed records. In a zip file, an end record near the end of the file
 * points to it, and its records vary in length. A zip field that is all ones means that the value is in a
 * 64-bit extension, Zip64. */
#include "formats/io/archive.h"

#include "base/memory.h"

#define ZLIB_CONST
#include <zlib.h>

enum { PAK_HEADER = 12, PAK_RECORD = 64, PAK_NAME = 56 };
enum { ZIP_LOCAL = 30, ZIP_RECORD = 46, ZIP_END = 22, ZIP_COMMENT_LIMIT = 65535 };
enum { ZIP64_LOCATOR = 20, ZIP64_END = 56, ZIP64_EXTRA = 1 };
enum { ZIP_STORED = 0, ZIP_DEFLATED = 8, ZIP_ENCRYPTED = 1 };

/* Deflate cannot pack more bytes than this into one, so a larger claim is refused before allocating. */
enum { DEFLATE_RATIO_LIMIT = 1032 };

typedef enum { MATCH_NONE, MATCH_LOOSE, MATCH_EXACT } Match;

typedef struct {
    const Archive *archive;
    Span name;
    carom_error *error;
    uint64_t prefix; /* the bytes before a zip file, which its offsets do not count */
    OwnedBytes directory;
    const unsigned char *record; /* of the best match so far, in the directory */
    Match match;
} MemberLookup;

typedef struct {
    uint64_t size, packed_size, offset;
    uint32_t method, checksum;
} ZipEntry;

static uint64_t little_endian(const unsigned char *bytes, int count)
{
    uint64_t value = 0;
    while (count-- > 0)
        value = value << 8 | bytes[count];
    return value;
}

static bool damaged(const MemberLookup *lookup, const char *how)
{
    return error_set(lookup->error, "the archive is cut short or damaged: %s", how);
}

static bool holds(const MemberLookup *lookup, uint64_t offset, uint64_t length)
{
    uint64_t size = lookup->archive->size;
    return (offset <= size && length <= size - offset) || damaged(lookup, "it points past its own end");
}

static bool read_at(const MemberLookup *lookup, uint64_t offset, void *into, size_t length)
{
    if (!holds(lookup, offset, length))
        return false;
    return lookup->archive->read(lookup->archive->source, offset, into, length) ||
           error_set(lookup->error, "the archive cannot be read");
}

static bool allocate(const MemberLookup *lookup, uint64_t length, OwnedBytes *block)
{
    *block = (OwnedBytes){memory_allocate((size_t)length, 1), (size_t)length};
    return block->bytes || error_no_memory(lookup->error);
}

static bool read_block(const MemberLookup *lookup, uint64_t offset, uint64_t length, OwnedBytes *block)
{
    return holds(lookup, offset, length) && allocate(lookup, length, block) &&
           read_at(lookup, offset, block->bytes, block->length);
}

static bool within_limit(const MemberLookup *lookup, const char *what, uint64_t length, int limit)
{
    return length <= (uint64_t)limit ||
           error_set(lookup->error, "the %s is larger than the limit of %d MiB", what, limit >> 20);
}

static bool read_directory(MemberLookup *lookup, uint64_t offset, uint64_t length)
{
    return holds(lookup, offset, length) &&
           within_limit(lookup, "archive's directory", length, ARCHIVE_DIRECTORY_LIMIT) &&
           read_block(lookup, offset, length, &lookup->directory);
}

static int fold(unsigned char letter)
{
    return letter == '\\' ? '/' : letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

/* Windows writes accented names in a DOS code page. These are the letters of 850, nearly all shared with 437,
 * from byte 128 on. */
static const char dos_letters[][3] = {"Ç", "ü", "é", "â", "ä", "à", "å", "ç", "ê", "ë", "è", "ï", "î",
                                      "ì", "Ä", "Å", "É", "æ", "Æ", "ô", "ö", "ò", "û", "ù", "ÿ", "Ö",
                                      "Ü", "ø", "£", "Ø", "×", "ƒ", "á", "í", "ó", "ú", "ñ", "Ñ"};

/* How many bytes at the start of `wanted` spell the stored byte; 0 if they do not. */
static size_t spelling_length(unsigned char stored, const char *wanted, size_t left)
{
    if (left >= 1 && fold(stored) == fold((unsigned char)*wanted))
        return 1;
    bool accented = stored >= 128 && stored - 128u < COUNT_OF(dos_letters);
    return accented && left >= 2 && memcmp(dos_letters[stored - 128], wanted, 2) == 0 ? 2 : 0;
}

/* The length of what starts a step of a path and says nothing: a slash, or "./". */
static size_t idle_length(const unsigned char *step, size_t left)
{
    if (fold(step[0]) == '/')
        return 1;
    return left >= 2 && step[0] == '.' && fold(step[1]) == '/' ? 2 : 0;
}

static Match compare_names(Span wanted, const unsigned char *stored, size_t length)
{
    if (length == wanted.length && memcmp(stored, wanted.bytes, length) == 0)
        return MATCH_EXACT;
    size_t used = 0;
    for (size_t i = 0; i < length; i++) {
        size_t idle = i == 0 || fold(stored[i - 1]) == '/' ? idle_length(stored + i, length - i) : 0;
        if (idle > 0) {
            i += idle - 1;
            continue;
        }
        size_t step = spelling_length(stored[i], wanted.bytes + used, wanted.length - used);
        if (step == 0)
            return MATCH_NONE;
        used += step;
    }
    return used == wanted.length ? MATCH_LOOSE : MATCH_NONE;
}

static void consider(MemberLookup *lookup, const unsigned char *record, const unsigned char *name,
                     size_t length)
{
    Match match = compare_names(lookup->name, name, length);
    if (match > lookup->match) {
        lookup->match = match;
        lookup->record = record;
    }
}

static bool not_found(const MemberLookup *lookup)
{
    int shown = lookup->name.length < 200 ? (int)lookup->name.length : 200;
    return error_set(lookup->error, "the archive has no member \"%.*s\"", shown, lookup->name.bytes);
}

static bool pak_extract(MemberLookup *lookup, const unsigned char *header, OwnedBytes *member)
{
    if (!read_directory(lookup, little_endian(header + 4, 4), little_endian(header + 8, 4)))
        return false;
    if (lookup->directory.length % PAK_RECORD != 0)
        return damaged(lookup, "its directory ends within a record");
    for (size_t at = 0; at < lookup->directory.length; at += PAK_RECORD) {
        const unsigned char *record = lookup->directory.bytes + at, *end = memchr(record, 0, PAK_NAME);
        consider(lookup, record, record, end ? (size_t)(end - record) : PAK_NAME);
    }
    if (!lookup->record)
        return not_found(lookup);
    uint64_t size = little_endian(lookup->record + PAK_NAME + 4, 4);
    return within_limit(lookup, "member", size, ARCHIVE_MEMBER_LIMIT) &&
           read_block(lookup, little_endian(lookup->record + PAK_NAME, 4), size, member);
}

/* The end record is followed by a comment, which may look like another. The true one's comment ends with the
 * file, unless the file has been padded. */
static const unsigned char *zip_find_end(OwnedBytes tail)
{
    const unsigned char *padded = NULL;
    for (size_t left = ZIP_END; left <= tail.length; left++) {
        const unsigned char *end = tail.bytes + tail.length - left;
        if (memcmp(end, "PK\5\6", 4) != 0)
            continue;
        uint64_t length = ZIP_END + little_endian(end + 20, 2);
        if (length == left)
            return end;
        if (length < left && !padded)
            padded = end;
    }
    return padded;
}

static bool has_signature(const MemberLookup *lookup, uint64_t offset, const char *signature)
{
    char found[4];
    return read_at(lookup, offset, found, sizeof found) && memcmp(found, signature, sizeof found) == 0;
}

/* A zip file may follow other bytes, as in a fused LOVE game or a self-extracting archive. Its offsets then
 * fall short by their count, which shows in a part that must end at `end`, where the next one starts. */
static void zip_measure_prefix(MemberLookup *lookup, uint64_t offset, uint64_t length, uint64_t end,
                               const char *signature)
{
    if (length <= end && offset < end - length && has_signature(lookup, end - length, signature))
        lookup->prefix = end - length - offset;
}

/* Where a stated offset is in the file. One that is far too large stays so. */
static uint64_t zip_place(const MemberLookup *lookup, uint64_t offset)
{
    return offset > lookup->archive->size ? offset : offset + lookup->prefix;
}

static bool zip64_read_directory(MemberLookup *lookup, const unsigned char *locator, uint64_t locator_place)
{
    unsigned char end[ZIP64_END];
    uint64_t offset = little_endian(locator + 8, 8);
    zip_measure_prefix(lookup, offset, ZIP64_END, locator_place, "PK\6\6");
    if (!read_at(lookup, zip_place(lookup, offset), end, sizeof end))
        return false;
    if (memcmp(end, "PK\6\6", 4) != 0)
        return damaged(lookup, "its Zip64 end record is missing");
    return read_directory(lookup, zip_place(lookup, little_endian(end + 48, 8)), little_endian(end + 40, 8));
}

static bool zip_directory_from_tail(MemberLookup *lookup, OwnedBytes tail)
{
    const unsigned char *end = zip_find_end(tail);
    if (!end)
        return error_set(lookup->error, "the archive is cut short, or is neither a pak nor a zip file");
    if (little_endian(end + 4, 2) != 0 && little_endian(end + 4, 2) != UINT16_MAX)
        return error_set(lookup->error, "a zip file split into volumes is not supported");
    uint64_t end_place = lookup->archive->size - tail.length + (uint64_t)(end - tail.bytes);
    if (end - tail.bytes >= ZIP64_LOCATOR && memcmp(end - ZIP64_LOCATOR, "PK\6\7", 4) == 0)
        return zip64_read_directory(lookup, end - ZIP64_LOCATOR, end_place - ZIP64_LOCATOR);
    uint64_t offset = little_endian(end + 16, 4), length = little_endian(end + 12, 4);
    zip_measure_prefix(lookup, offset, length, end_place, "PK\1\2");
    return read_directory(lookup, zip_place(lookup, offset), length);
}

static bool zip_read_directory(MemberLookup *lookup)
{
    uint64_t size = lookup->archive->size, reach = ZIP64_LOCATOR + ZIP_END + ZIP_COMMENT_LIMIT;
    uint64_t length = size < reach ? size : reach;
    OwnedBytes tail = {0};
    bool read = read_block(lookup, size - length, length, &tail) && zip_directory_from_tail(lookup, tail);
    memory_free(tail.bytes);
    return read;
}

static bool zip_scan_directory(MemberLookup *lookup)
{
    const unsigned char *record = lookup->directory.bytes;
    for (size_t left = lookup->directory.length; left > 0;) {
        if (left < ZIP_RECORD || memcmp(record, "PK\1\2", 4) != 0)
            return damaged(lookup, "its directory holds something other than a record");
        size_t name = little_endian(record + 28, 2);
        size_t length = ZIP_RECORD + name + little_endian(record + 30, 2) + little_endian(record + 32, 2);
        if (length > left)
            return damaged(lookup, "its directory ends within a record");
        consider(lookup, record, record + ZIP_RECORD, name);
        record += length;
        left -= length;
    }
    return true;
}

/* The Zip64 extra field holds, in this order, only those values that did not fit 32 bits. */
static void zip64_widen(ZipEntry *entry, const unsigned char *values, size_t length)
{
    uint64_t *fields[] = {&entry->size, &entry->packed_size, &entry->offset};
    size_t at = 0;
    for (size_t i = 0; i < COUNT_OF(fields) && at + 8 <= length; i++)
        if (*fields[i] == UINT32_MAX) {
            *fields[i] = little_endian(values + at, 8);
            at += 8;
        }
}

static ZipEntry zip_entry(const unsigned char *record)
{
    ZipEntry entry = {.method = (uint32_t)little_endian(record + 10, 2),
                      .checksum = (uint32_t)little_endian(record + 16, 4),
                      .packed_size = little_endian(record + 20, 4),
                      .size = little_endian(record + 24, 4),
                      .offset = little_endian(record + 42, 4)};
    const unsigned char *extras = record + ZIP_RECORD + little_endian(record + 28, 2);
    size_t total = little_endian(record + 30, 2);
    for (size_t at = 0; at + 4 <= total;) {
        size_t length = little_endian(extras + at + 2, 2);
        if (little_endian(extras + at, 2) == ZIP64_EXTRA && at + 4 + length <= total)
            zip64_widen(&entry, extras + at + 4, length);
        at += 4 + length;
    }
    return entry;
}

static void *zlib_allocate(void *unused, unsigned count, unsigned size)
{
    (void)unused;
    return memory_allocate(count, size);
}

static void zlib_free(void *unused, void *block)
{
    (void)unused;
    memory_free(block);
}

static bool inflate_exactly(const MemberLookup *lookup, OwnedBytes packed, OwnedBytes *member)
{
    z_stream stream = {.next_in = packed.bytes,
                       .avail_in = (uInt)packed.length,
                       .next_out = member->bytes,
                       .avail_out = (uInt)member->length,
                       .zalloc = zlib_allocate,
                       .zfree = zlib_free};
    if (inflateInit2(&stream, -MAX_WBITS) != Z_OK)
        return error_no_memory(lookup->error);
    int status = inflate(&stream, Z_FINISH);
    inflateEnd(&stream);
    if (status == Z_MEM_ERROR)
        return error_no_memory(lookup->error);
    return (status == Z_STREAM_END && stream.avail_out == 0) ||
           damaged(lookup, "the member does not unpack to its stated size");
}

static bool zip_unpack(const MemberLookup *lookup, const ZipEntry *entry, uint64_t start, OwnedBytes *member)
{
    if (entry->method == ZIP_STORED)
        return read_block(lookup, start, entry->size, member);
    if (entry->method != ZIP_DEFLATED)
        return error_set(lookup->error,
                         "the member is packed by zip method %u; only store and deflate are supported",
                         (unsigned)entry->method);
    if (entry->size > entry->packed_size * DEFLATE_RATIO_LIMIT)
        return damaged(lookup, "the member does not unpack to its stated size");
    OwnedBytes packed = {0};
    bool unpacked = read_block(lookup, start, entry->packed_size, &packed) &&
                    allocate(lookup, entry->size, member) && inflate_exactly(lookup, packed, member);
    memory_free(packed.bytes);
    return unpacked;
}

static bool zip_extract(MemberLookup *lookup, OwnedBytes *member)
{
    if (!zip_read_directory(lookup) || !zip_scan_directory(lookup))
        return false;
    if (!lookup->record)
        return not_found(lookup);
    if (little_endian(lookup->record + 8, 2) & ZIP_ENCRYPTED)
        return error_set(lookup->error, "the member is encrypted");
    ZipEntry entry = zip_entry(lookup->record);
    entry.offset = zip_place(lookup, entry.offset);
    unsigned char local[ZIP_LOCAL];
    if (!within_limit(lookup, "unpacked member", entry.size, ARCHIVE_MEMBER_LIMIT) ||
        !within_limit(lookup, "packed member", entry.packed_size, ARCHIVE_MEMBER_LIMIT) ||
        !read_at(lookup, entry.offset, local, sizeof local))
        return false;
    if (memcmp(local, "PK\3\4", 4) != 0)
        return damaged(lookup, "the member is not where the directory says");
    uint64_t start = entry.offset + ZIP_LOCAL + little_endian(local + 26, 2) + little_endian(local + 28, 2);
    if (!zip_unpack(lookup, &entry, start, member))
        return false;
    return crc32(0, member->bytes, (uInt)member->length) == entry.checksum ||
           damaged(lookup, "the member fails its CRC check");
}

bool archive_extract(const Archive *archive, Span name, OwnedBytes *member, carom_error *error)
{
    MemberLookup lookup = {.archive = archive, .name = name, .error = error};
    unsigned char header[PAK_HEADER] = {0};
    *member = (OwnedBytes){0};
    if (archive->size >= sizeof header && !read_at(&lookup, 0, header, sizeof header))
        return false;
    bool is_pak = memcmp(header, "PACK", 4) == 0;
    bool extracted = is_pak ? pak_extract(&lookup, header, member) : zip_extract(&lookup, member);
    memory_free(lookup.directory.bytes);
    return extracted;
}
