/* Records: the C structs of call_table.h, which Lua reads and writes by field. */
#ifndef CAROM_BINDING_RECORD_H
#define CAROM_BINDING_RECORD_H

#include "binding/binding.h"
#include "binding/call_table.h"

#define RECORD_ID(type, ...) RECORD_OF_##type,
typedef enum { RECORD_TABLE(RECORD_ID) RECORD_COUNT } RecordId;

/* The struct of an argument. Raises if it is not a record of that type. */
void *record_check(lua_State *L, int index, RecordId id);

/* Pushes { [type's name] = { size = bytes, { name =, type =, offset = }, ... } }, from which the FFI backend
 * declares the same structs. */
void record_push_layouts(lua_State *L);

#endif
