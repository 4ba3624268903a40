/* Each block is preceded by a header with its size and its distance from what malloc gave. */
#if defined(__linux__)
#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): for madvise */
#include <sys/mman.h>
#endif

#include "base/memory.h"

#include <stdatomic.h>
#include <stdlib.h>

typedef struct {
    _Alignas(16) size_t bytes;
    size_t offset;
} Header;

static atomic_size_t bytes_in_use;
static _Thread_local long allocations_left = -1;

static bool allowed(size_t count, size_t size)
{
    if (allocations_left == 0 || (size != 0 && count > SIZE_MAX / 2 / size))
        return false;
    if (allocations_left > 0)
        allocations_left--;
    return true;
}

static Header *header_of(void *block)
{
    return (Header *)block - 1;
}

/* A traversal jumps about in a large BVH or array. With small pages most of its time goes to TLB misses,
 * so large blocks ask for huge ones. */
static void prefer_huge_pages(char *start, size_t bytes)
{
#if defined(MADV_HUGEPAGE)
    const size_t page = (size_t)2 << 20, skipped = page - (uintptr_t)start % page;
    if (bytes >= skipped + page)
        (void)madvise(start + skipped, (bytes - skipped) / page * page, MADV_HUGEPAGE);
#else
    (void)start;
    (void)bytes;
#endif
}

static void *hand_out(char *start, size_t offset, size_t bytes)
{
    prefer_huge_pages(start, bytes);
    *header_of(start + offset) = (Header){bytes, offset};
    atomic_fetch_add_explicit(&bytes_in_use, bytes, memory_order_relaxed);
    return start + offset;
}

void *memory_resize(void *block, size_t count, size_t size)
{
    if (!allowed(count, size))
        return NULL;
    size_t before = block ? header_of(block)->bytes : 0;
    char *start = realloc(block ? header_of(block) : NULL, sizeof(Header) + count * size);
    if (!start)
        return NULL;
    atomic_fetch_sub_explicit(&bytes_in_use, before, memory_order_relaxed);
    return hand_out(start, sizeof(Header), count * size);
}

void *memory_allocate(size_t count, size_t size)
{
    return memory_resize(NULL, count, size);
}

void *memory_zeroed(size_t count, size_t size)
{
    void *block = memory_allocate(count, size);
    return block ? memset(block, 0, count * size) : NULL;
}

void *memory_aligned(size_t count, size_t size)
{
    char *start = allowed(count, size) ? malloc(sizeof(Header) + CACHE_LINE + count * size) : NULL;
    if (!start)
        return NULL;
    size_t past_line = ((uintptr_t)start + sizeof(Header)) % CACHE_LINE;
    return hand_out(start, sizeof(Header) + CACHE_LINE - past_line, count * size);
}

void memory_free(void *block)
{
    if (!block)
        return;
    atomic_fetch_sub_explicit(&bytes_in_use, header_of(block)->bytes, memory_order_relaxed);
    free((char *)block - header_of(block)->offset);
}

size_t memory_in_use(void)
{
    return atomic_load(&bytes_in_use);
}

void memory_fail_after(long count)
{
    allocations_left = count;
}

bool array_grow(void *items_field, size_t *capacity, size_t total, size_t size)
{
    size_t room = *capacity + *capacity / 2 + 8;
    if (room < total)
        room = total;
    void *items;
    memcpy(&items, items_field, sizeof items);
    items = memory_resize(items, room, size);
    if (!items)
        return false;
    memcpy(items_field, &items, sizeof items);
    *capacity = room;
    return true;
}
