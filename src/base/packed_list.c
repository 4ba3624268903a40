#include "base/packed_list.h"

#include "base/luajit_buffer.h"

#include <zlib.h>

enum { CRC_SIZE = 4 };

static uint64_t crc_of(const void *bytes, size_t size)
{
    return crc32_z(0, bytes, size);
}

bool packed_list_begin(Wire *wire, const char *prefix, size_t prefix_size, size_t count)
{
    if (!wire_reserve(wire, prefix_size + WIRE_NUMBER))
        return false;
    wire_put_bytes(wire, prefix, prefix_size);
    wire_put_count(wire, count);
    return true;
}

bool packed_list_end(Wire *wire)
{
    if (!wire_reserve(wire, CRC_SIZE))
        return false;
    wire_put_word(wire, crc_of(wire->items, wire->count), CRC_SIZE);
    return true;
}

bool packed_list_open(const char *bytes, size_t size, size_t prefix_size, WireReader *reader, int *count)
{
    if (size < prefix_size + CRC_SIZE || size > INT32_MAX)
        return false;
    size -= CRC_SIZE;
    *reader = wire_reader(bytes + prefix_size, size - prefix_size);
    WireReader trailer = wire_reader(bytes + size, CRC_SIZE);
    uint64_t claimed = wire_count(reader);
    if (claimed > size || wire_word(&trailer, CRC_SIZE) != crc_of(bytes, size))
        return false;
    *count = (int)claimed;
    return true;
}

/* Both conversions reserve room for the worst case at once. They then work on local copies of the reader and
 * the wire, which the compiler can keep in registers. In this one, no item grows by more than two bytes. */
bool packed_list_from_luajit(WireReader *from, int count, Wire *into)
{
    if (!wire_reserve(into, wire_left(from) + 2 * (size_t)count + WIRE_NUMBER))
        return false;
    Wire wire = *into;
    WireReader reader = *from;
    reader.broken = !luajit_open_list(&reader, (size_t)count);
    for (int i = 0; i < count && !reader.broken; i++) {
        uint32_t tag = luajit_unsigned(&reader), size = tag - LUAJIT_STRING;
        if (tag == LUAJIT_NUMBER || tag == LUAJIT_INTEGER) {
            atom_put_double(&wire, ATOM_INTEGER, luajit_number(&reader, tag));
        } else if (tag < LUAJIT_STRING) {
            atom_put_boolean(&wire, tag == LUAJIT_TRUE);
        } else {
            wire_put_word(&wire, ATOM_STRING, 1);
            wire_put_count(&wire, size);
            wire_pass(&reader, &wire, size);
        }
    }
    *from = reader;
    *into = wire;
    return true;
}

INLINE void convert_atom(WireReader *reader, Wire *wire)
{
    int tag = (int)wire_word(reader, 1);
    if (tag >= ATOM_SMALL) {
        luajit_put_integer(wire, (uint32_t)(tag - ATOM_SMALL));
    } else if (tag == ATOM_FLOAT) {
        luajit_put_number(wire, wire_double(reader));
    } else if (tag == ATOM_INTEGER || tag == ATOM_WHOLE_FLOAT) {
        luajit_put_number(wire, (double)wire_signed(reader));
    } else if (tag == ATOM_STRING) {
        uint64_t size = wire_count(reader);
        luajit_put_unsigned(wire, LUAJIT_STRING + (uint32_t)size);
        wire_pass(reader, wire, size);
    } else {
        wire_put_word(wire, tag == ATOM_TRUE ? LUAJIT_TRUE : LUAJIT_FALSE, 1);
        reader->broken |= tag > ATOM_TRUE;
    }
}

/* No atom grows by more than eight bytes. */
bool packed_list_to_luajit(WireReader *from, int count, Wire *into)
{
    if (!wire_reserve(into, wire_left(from) + 8 * (size_t)count + 2 * (size_t)WIRE_NUMBER))
        return false;
    Wire wire = *into;
    WireReader reader = *from;
    luajit_put_list(&wire, (uint32_t)count);
    for (int i = 0; i < count && !reader.broken; i++)
        convert_atom(&reader, &wire);
    *from = reader;
    *into = wire;
    return true;
}
