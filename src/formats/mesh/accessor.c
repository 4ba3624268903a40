/* Elements are decoded when asked for, so a primitive that uses few of many pays only for those. */
#include "formats/mesh/accessor.h"

#include "base/vec.h"

/* 0 for an unknown type. */
static size_t component_size(uint32_t type)
{
    if (type == ACCESSOR_INT8 || type == ACCESSOR_UINT8)
        return 1;
    if (type == ACCESSOR_INT16 || type == ACCESSOR_UINT16)
        return 2;
    return type == ACCESSOR_UINT32 || type == ACCESSOR_FLOAT ? 4 : 0;
}

static bool is_unsigned(uint32_t type)
{
    return type == ACCESSOR_UINT8 || type == ACCESSOR_UINT16 || type == ACCESSOR_UINT32;
}

static size_t element_size(const Accessor *accessor)
{
    return component_size(accessor->type) * accessor->width;
}

static size_t element_stride(const Accessor *accessor)
{
    return accessor->stride ? accessor->stride : element_size(accessor);
}

static uint32_t component_bits(const char *array, size_t place, uint32_t type)
{
    size_t size = component_size(type);
    const unsigned char *bytes = (const unsigned char *)array + place * size;
    uint32_t bits = 0;
    while (size-- > 0)
        bits = bits << 8 | bytes[size];
    return bits;
}

static double component_value(uint32_t bits, uint32_t type, bool normalized)
{
    if (type == ACCESSOR_FLOAT) {
        float value;
        memcpy(&value, &bits, sizeof value);
        return value;
    }
    double range = (double)((uint64_t)1 << 8 * component_size(type));
    if (is_unsigned(type))
        return normalized ? bits / (range - 1) : bits;
    double value = bits < range / 2 ? bits : bits - range;
    return normalized ? greater(value / (range / 2 - 1), -1) : value;
}

static uint32_t sparse_index(const Accessor *accessor, uint32_t place)
{
    return component_bits(accessor->sparse.indices.bytes, place, accessor->sparse.type);
}

/* A binary search of the sparse elements comes first. NULL stands for an element of zeros. */
static const char *find_element(const Accessor *accessor, uint32_t element)
{
    for (uint32_t low = 0, high = accessor->sparse.count; low < high;) {
        uint32_t middle = low + (high - low) / 2, index = sparse_index(accessor, middle);
        if (index == element)
            return accessor->sparse.elements.bytes + middle * element_size(accessor);
        if (index < element)
            low = middle + 1;
        else
            high = middle;
    }
    return accessor->elements.bytes ? accessor->elements.bytes + element * element_stride(accessor) : NULL;
}

static bool fits(Span span, uint64_t count, uint64_t stride, uint64_t size)
{
    return count == 0 || (count - 1) * stride + size <= span.length;
}

static const char *sparse_fault(const Accessor *accessor)
{
    uint32_t count = accessor->sparse.count;
    size_t index_size = component_size(accessor->sparse.type);
    if (count > 0 && !is_unsigned(accessor->sparse.type))
        return "has sparse indices that are not unsigned integers";
    if (!fits(accessor->sparse.indices, count, index_size, index_size) ||
        !fits(accessor->sparse.elements, count, element_size(accessor), element_size(accessor)))
        return "has sparse data that runs past the end of its buffer view";
    for (uint32_t i = 0; i < count; i++) {
        if (sparse_index(accessor, i) >= accessor->count)
            return "has a sparse index past its count";
        if (i > 0 && sparse_index(accessor, i) <= sparse_index(accessor, i - 1))
            return "has sparse indices that do not increase";
    }
    return NULL;
}

static const char *fault(const Accessor *accessor)
{
    size_t size = element_size(accessor), stride = element_stride(accessor);
    if (size == 0 || accessor->width > ACCESSOR_WIDTH_LIMIT)
        return "has an unknown componentType";
    if (stride < size)
        return "has elements longer than its byteStride";
    if (accessor->elements.bytes && !fits(accessor->elements, accessor->count, stride, size))
        return "runs past the end of its buffer view";
    return sparse_fault(accessor);
}

bool accessor_check(const Accessor *accessor, carom_error *error)
{
    const char *what = fault(accessor);
    return !what || error_set(error, "accessors[%u] %s", (unsigned)accessor->number, what);
}

bool accessor_is_index(const Accessor *accessor)
{
    return accessor->width == 1 && is_unsigned(accessor->type);
}

uint32_t accessor_index(const Accessor *accessor, uint32_t element)
{
    const char *bytes = find_element(accessor, element);
    return bytes ? component_bits(bytes, 0, accessor->type) : 0;
}

void accessor_vector(const Accessor *accessor, uint32_t element, double components[ACCESSOR_WIDTH_LIMIT])
{
    const char *bytes = find_element(accessor, element);
    for (uint32_t i = 0; i < ACCESSOR_WIDTH_LIMIT; i++) {
        uint32_t bits = bytes && i < accessor->width ? component_bits(bytes, i, accessor->type) : 0;
        components[i] = component_value(bits, accessor->type, accessor->normalized);
    }
}
