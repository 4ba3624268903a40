/* The handle of a carom_filter, which Lua refills before each query that has one. */
#ifndef CAROM_BINDING_FILTER_H
#define CAROM_BINDING_FILTER_H

#include "binding/binding.h"

/* The filter of an argument, or NULL for nil. */
const carom_filter *binding_filter(lua_State *L, int index);

#endif
