/* What each kind in call_table.h means to C. lua/carom/backend/ffi_calls.lua has the same kinds for the FFI.
 * The expressions here are expanded in calls.c, where `L`, `call` and `slide_output` are in scope. */
#ifndef CAROM_BINDING_CALL_KINDS_H
#define CAROM_BINDING_CALL_KINDS_H

#include "binding/for_each.h"

/* clang-format off */
/* An argument's kind is: (its C types), how it is read from Lua's stack, how that value is passed to the C
 * function, and how it is pushed afterwards. */
#define ARGUMENT_WORLD        (carom_world *),                  read_world(&call),        AS_IS,   NO_OUTPUT
#define ARGUMENT_CONST_WORLD  (const carom_world *),            read_world(&call),        AS_IS,   NO_OUTPUT
#define ARGUMENT_BODY         (carom_body),                     read_body(&call),         AS_IS,   NO_OUTPUT
#define ARGUMENT_BODY_OR_NONE (carom_body),                     read_body_or_none(&call), AS_IS,   NO_OUTPUT
#define ARGUMENT_SHAPE        (const carom_shape *),            read_shape(&call),        AS_IS,   NO_OUTPUT
#define ARGUMENT_FILTER       (const carom_filter *),           read_filter(&call),       AS_IS,   NO_OUTPUT
#define ARGUMENT_BITS         (uint32_t),                       read_bits(&call),         AS_IS,   NO_OUTPUT
#define ARGUMENT_INTEGER      (int32_t),                        read_integer(&call),      AS_IS,   NO_OUTPUT
#define ARGUMENT_NUMBER       (double),                         read_number(&call),       AS_IS,   NO_OUTPUT
#define ARGUMENT_VEC          (double, double, double),         read_vec(&call),          AS_XYZ,  NO_OUTPUT
#define ARGUMENT_QUAT         (double, double, double, double), read_quat(&call),         AS_XYZW, NO_OUTPUT
#define ARGUMENT_RECORD(type) (type *),        read_record(&call, RECORD_OF_##type),      AS_IS,   NO_OUTPUT
#define ARGUMENT_HIT          (carom_hit *),                    read_into(&call),         AS_IS,   push_hit
#define ARGUMENT_NUMBERS(n)   (double *),                       (call.number_count = (n), (double[n]){0}), AS_IS, PUSH_NUMBERS
#define ARGUMENT_SLIDE        (carom_slide *),                  &slide_output,            AS_IS,   push_slide

/* A result's kind is: its C type, what is done with it at once, and how it is pushed after the output. */
#define RESULT_NOTHING   void,                  AS_IS, 0
#define RESULT_ALLOCATED int,                   NEED,  0
#define RESULT_OUTCOME   int,                   KEEP,  push_outcome(L, kept)
#define RESULT_VECTOR    const carom_vec3 *,    KEEP,  vector_push(L, *kept)
#define RESULT_BITS      uint32_t,              KEEP,  push_integer(L, kept)
#define RESULT_INTEGER   int32_t,               KEEP,  push_integer(L, kept)
#define RESULT_NUMBER    double,                KEEP,  push_number(L, kept)
#define RESULT_CONTACT   const carom_contact *, KEEP,  push_contact(L, kept)
/* clang-format on */

#define AS_IS(...) __VA_ARGS__
#define AS_XYZ(v) (v).x, (v).y, (v).z
#define AS_XYZW(q) (q).x, (q).y, (q).z, (q).w
#define NO_OUTPUT(L, value) 0
#define PUSH_NUMBERS(L, numbers) push_numbers(L, numbers, call.number_count)
#define NEED(allocated) binding_need(L, allocated)
#define KEEP(value) __auto_type kept = value

/* Expands a kind into its columns before `macro` takes them as arguments. */
#define WITH_COLUMNS(macro, ...) macro(__VA_ARGS__)

/* A comma-separated list, from a macro that puts a comma before each item. */
#define LIST_OF(macro, ...) WITHOUT_FIRST(FOR_EACH(macro, , __VA_ARGS__))
#define WITHOUT_FIRST(...) WITHOUT_FIRST_EXPANDED(__VA_ARGS__)
#define WITHOUT_FIRST_EXPANDED(first, ...) __VA_ARGS__

/* The C types of a row. */
#define RESULT_TYPE(kind) WITH_COLUMNS(RESULT_TYPE_COLUMN, RESULT_##kind)
#define RESULT_TYPE_COLUMN(type, take, push) type
#define PARAMETER_TYPES(...) LIST_OF(PARAMETER_TYPE, __VA_ARGS__)
#define PARAMETER_TYPE(context, n, kind) , WITH_COLUMNS(PARAMETER_TYPE_COLUMN, ARGUMENT_##kind)
#define PARAMETER_TYPE_COLUMN(types, read, pass, push) AS_IS types

#endif
