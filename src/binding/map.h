/* The handle through which Lua holds a draft, for every file of the module that fills one. */
#ifndef CAROM_BINDING_MAP_H
#define CAROM_BINDING_MAP_H

#include "binding/binding.h"
#include "formats/builder.h"

/* Its object is a MapBuilder. */
extern const HandleType builder_handle;

/* A string argument, which lasts while it is on the stack. */
Span binding_span(lua_State *L, int index);

/* Pushes `true`, or `nil` and the draft's error. Gives how many. */
int binding_push_outcome(lua_State *L, MapBuilder *builder, bool succeeded);

#endif
