/* A list of strings in one block of memory, numbered from 0, and a hash table that interns names in such a
 * list. A zeroed struct of either kind is empty. */
#ifndef CAROM_IO_NAMES_H
#define CAROM_IO_NAMES_H

#include "base/memory.h"
#include "formats/io/text.h"

typedef struct {
    ARRAY(char) bytes;
    ARRAY(size_t) ends;
} Strings;

/* False when memory runs out. A span from `strings_at` lasts until the next one is added. */
bool strings_add(Strings *strings, Span string);
Span strings_at(const Strings *strings, size_t number);
void strings_free(Strings *strings);

INLINE size_t strings_count(const Strings *strings)
{
    return strings->ends.count;
}

/* Strings that all differ, numbered in the order they were first seen. */
typedef struct {
    Strings strings;
    uint32_t *slots; /* open addressing; a number plus one, or 0 where free */
    size_t slot_count;
} Names;

/* Gives the name's number, and adds it if it is new. False when memory runs out. */
bool names_add(Names *names, Span name, uint32_t *number);
bool names_find(const Names *names, Span name, uint32_t *number);
void names_free(Names *names);

#endif
