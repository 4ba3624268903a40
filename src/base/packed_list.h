/* A packed list is the block of bytes in which snapshots and replays are stored: a prefix, a count, that many
 * atoms, and a CRC-32 of all before it. An atom is a boolean, a number or a string. docs/networking.md has
 * the format, which stored files hold and so may never change.
 *
 * A function here that writes and gives bool gives false when memory runs out. */
#ifndef CAROM_BASE_PACKED_LIST_H
#define CAROM_BASE_PACKED_LIST_H

#include "base/wire.h"

/* The first byte of an atom. From ATOM_SMALL up it is an integer from 0 to 127, and the whole atom. */
enum { ATOM_FALSE, ATOM_TRUE, ATOM_INTEGER, ATOM_WHOLE_FLOAT, ATOM_FLOAT, ATOM_STRING, ATOM_SMALL = 128 };

/* To write a list: begin it, put each atom, and end it. */
bool packed_list_begin(Wire *wire, const char *prefix, size_t prefix_size, size_t count);
bool packed_list_end(Wire *wire);

/* Makes room for one boolean or number. */
INLINE bool atom_reserve(Wire *wire)
{
    return wire_reserve(wire, 1 + WIRE_NUMBER);
}

INLINE void atom_put_boolean(Wire *wire, bool value)
{
    wire_put_word(wire, value ? ATOM_TRUE : ATOM_FALSE, 1);
}

/* `tag` is ATOM_INTEGER or ATOM_WHOLE_FLOAT, which Lua 5.4 tells apart. */
INLINE void atom_put_whole(Wire *wire, int tag, int64_t whole)
{
    if (tag == ATOM_INTEGER && whole >= 0 && whole < 128) {
        wire_put_word(wire, ATOM_SMALL + (uint64_t)whole, 1);
        return;
    }
    wire_put_word(wire, (uint64_t)tag, 1);
    wire_put_signed(wire, whole);
}

/* A whole number up to 2^53, below which a double holds them all, is stored under `whole_tag`. */
INLINE void atom_put_double(Wire *wire, int whole_tag, double number)
{
    if (fabs(number) <= 0x1p53 && wire_bits((double)(int64_t)number) == wire_bits(number)) {
        atom_put_whole(wire, whole_tag, (int64_t)number);
    } else {
        wire_put_word(wire, ATOM_FLOAT, 1);
        wire_put_word(wire, isnan(number) ? WIRE_NAN : wire_bits(number), 8);
    }
}

/* This one makes its own room. */
INLINE bool atom_put_string(Wire *wire, const char *text, size_t size)
{
    if (!wire_reserve(wire, 1 + WIRE_NUMBER + size))
        return false;
    wire_put_word(wire, ATOM_STRING, 1);
    wire_put_count(wire, size);
    wire_put_bytes(wire, text, size);
    return true;
}

/* To read a list: open it, read `count` atoms, and ask whether they were sound. Opening gives false if the
 * CRC is wrong, or the count is more than the bytes could hold. */
bool packed_list_open(const char *bytes, size_t size, size_t prefix_size, WireReader *reader, int *count);

INLINE bool packed_list_was_sound(const WireReader *reader)
{
    return !reader->broken && reader->at == reader->end;
}

typedef struct {
    enum { IS_BOOLEAN, IS_INTEGER, IS_FLOAT, IS_STRING } type;
    int64_t integer; /* for a boolean, 0 or 1 */
    double number;
    const char *text; /* it points into the reader's bytes */
    size_t size;
} Atom;

INLINE Atom atom_read(WireReader *reader)
{
    int tag = (int)wire_word(reader, 1);
    if (tag >= ATOM_SMALL)
        return (Atom){IS_INTEGER, .integer = tag - ATOM_SMALL};
    if (tag == ATOM_FLOAT)
        return (Atom){IS_FLOAT, .number = wire_double(reader)};
    if (tag == ATOM_INTEGER)
        return (Atom){IS_INTEGER, .integer = wire_signed(reader)};
    if (tag == ATOM_WHOLE_FLOAT)
        return (Atom){IS_FLOAT, .number = (double)wire_signed(reader)};
    if (tag == ATOM_STRING) {
        uint64_t size = wire_count(reader);
        const char *text = wire_bytes(reader, &size);
        return (Atom){IS_STRING, .text = text, .size = (size_t)size};
    }
    reader->broken |= tag > ATOM_TRUE;
    return (Atom){IS_BOOLEAN, .integer = tag == ATOM_TRUE};
}

/* These two convert `count` atoms from and to a list in the form of base/luajit_buffer.h. Bad input sets
 * `broken` in the reader. */
bool packed_list_from_luajit(WireReader *from, int count, Wire *into);
bool packed_list_to_luajit(WireReader *from, int count, Wire *into);

#endif
