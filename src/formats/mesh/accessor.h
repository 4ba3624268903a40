/* A glTF accessor: an array of small vectors of numbers, laid out in a buffer. */
#ifndef CAROM_MESH_ACCESSOR_H
#define CAROM_MESH_ACCESSOR_H

#include "base/error.h"
#include "formats/io/text.h"

/* The format's own codes for the types of component. */
enum {
    ACCESSOR_INT8 = 5120,
    ACCESSOR_UINT8 = 5121,
    ACCESSOR_INT16 = 5122,
    ACCESSOR_UINT16 = 5123,
    ACCESSOR_UINT32 = 5125,
    ACCESSOR_FLOAT = 5126
};

enum { ACCESSOR_WIDTH_LIMIT = 4 };

/* Each span runs from its first element to the end of its buffer view. */
typedef struct {
    uint32_t number; /* its place in the file, for messages */
    uint32_t count, type;
    uint32_t width;  /* components in an element */
    uint32_t stride; /* 0 where the elements are packed */
    bool normalized;
    Span elements; /* without bytes, all are zero */
    struct {
        uint32_t count, type;
        Span indices, elements;
    } sparse; /* elements that replace some of the others */
} Accessor;

/* The calls below may only be made on an accessor that has passed this, and for elements that it has. */
bool accessor_check(const Accessor *accessor, carom_error *error);

/* Whether its elements can serve as indices. */
bool accessor_is_index(const Accessor *accessor);

uint32_t accessor_index(const Accessor *accessor, uint32_t element);

/* Components past the accessor's width are zero. */
void accessor_vector(const Accessor *accessor, uint32_t element, double components[ACCESSOR_WIDTH_LIMIT]);

#endif
