#include "formats/io/names.h"

enum { FIRST_SLOT_COUNT = 64 };

bool strings_add(Strings *strings, Span string)
{
    size_t end = strings->bytes.count + string.length;
    if (!ARRAY_RESERVE(strings->bytes, end + 1) || !ARRAY_PUSH(strings->ends, end))
        return false;
    if (string.length > 0)
        memcpy(strings->bytes.items + strings->bytes.count, string.bytes, string.length);
    strings->bytes.count = end;
    return true;
}

Span strings_at(const Strings *strings, size_t number)
{
    size_t start = number > 0 ? strings->ends.items[number - 1] : 0;
    return (Span){strings->bytes.items + start, strings->ends.items[number] - start};
}

void strings_free(Strings *strings)
{
    ARRAY_FREE(strings->bytes);
    ARRAY_FREE(strings->ends);
}

/* Finds the name's slot, or the free one where it belongs, by linear probing. The table's address seeds the
 * hash, so that no file can be written to cause collisions. A name's number does not depend on the hash. */
static uint32_t *slot_of(const Names *names, Span name)
{
    uint64_t hash = (uintptr_t)names->slots;
    for (size_t i = 0; i < name.length; i++) {
        hash = (hash ^ (unsigned char)name.bytes[i]) * UINT64_C(0x9E3779B97F4A7C15);
        hash ^= hash >> 32;
    }
    for (;; hash++) {
        uint32_t *slot = &names->slots[hash & (names->slot_count - 1)];
        if (*slot == 0 || span_equal(strings_at(&names->strings, *slot - 1), name))
            return slot;
    }
}

static bool grow_slots(Names *names)
{
    size_t count = names->slot_count ? 2 * names->slot_count : FIRST_SLOT_COUNT;
    uint32_t *slots = memory_zeroed(count, sizeof *slots);
    if (!slots)
        return false;
    memory_free(names->slots);
    names->slots = slots;
    names->slot_count = count;
    for (uint32_t i = 0; i < strings_count(&names->strings); i++)
        *slot_of(names, strings_at(&names->strings, i)) = i + 1;
    return true;
}

bool names_add(Names *names, Span name, uint32_t *number)
{
    if (2 * strings_count(&names->strings) >= names->slot_count && !grow_slots(names))
        return false;
    uint32_t *slot = slot_of(names, name);
    if (*slot == 0) {
        if (!strings_add(&names->strings, name))
            return false;
        *slot = (uint32_t)strings_count(&names->strings);
    }
    *number = *slot - 1;
    return true;
}

bool names_find(const Names *names, Span name, uint32_t *number)
{
    uint32_t found = names->slots ? *slot_of(names, name) : 0;
    *number = found - 1;
    return found != 0;
}

void names_free(Names *names)
{
    strings_free(&names->strings);
    memory_free(names->slots);
    *names = (Names){0};
}
