/* All allocation goes through here, so that specs can make it fail and can count what is held. */
#ifndef CAROM_MEMORY_H
#define CAROM_MEMORY_H

#include "base/base.h"

/* These give NULL on failure or overflow, never for a count of zero. A failed resize keeps the block. */
void *memory_allocate(size_t count, size_t size);
void *memory_zeroed(size_t count, size_t size);
void *memory_resize(void *block, size_t count, size_t size);
/* A block that starts on a cache line. It cannot be resized. */
void *memory_aligned(size_t count, size_t size);
void memory_free(void *block);

/* The bytes that the process holds through these calls. */
size_t memory_in_use(void);

/* Lets `count` more allocations of this thread succeed and fails the rest. A negative count lifts it. */
void memory_fail_after(long count);

enum { CACHE_LINE = 64 };

/* Starts to fetch what will soon be read. */
INLINE void prefetch(const void *start, size_t bytes)
{
#pragma GCC unroll 4
    for (size_t at = 0; at < bytes; at += CACHE_LINE)
        __builtin_prefetch((const char *)start + at);
}

/* A growing array. All zero is empty. */
#define ARRAY(type)             \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
    }

/* These two give false, and leave the array as it was, when memory runs out. */
#define ARRAY_RESERVE(array, total) \
    ((total) <= (array).capacity || \
     array_grow((void *)&(array).items, &(array).capacity, (total), sizeof *(array).items))
#define ARRAY_PUSH(array, ...) \
    (ARRAY_RESERVE(array, (array).count + 1) && ((array).items[(array).count++] = (__VA_ARGS__), true))
#define ARRAY_FREE(array) \
    (memory_free((void *)(array).items), (array).items = NULL, (array).count = (array).capacity = 0)

bool array_grow(void *items_field, size_t *capacity, size_t total, size_t size);

#endif
