/* What the bindings of the file formats share: the map builder's handle, and passing bytes and failures. */
#ifndef CAROM_BINDING_MAP_H
#define CAROM_BINDING_MAP_H

#include "binding/binding.h"
#include "formats/builder.h"

/* Its object is a MapBuilder. */
extern const HandleType builder_handle;

/* A string argument, which lasts while it is on the stack. */
Span binding_span(lua_State *L, int index);

/* Pushes `nil` and the message. Gives 2, the count of results. */
int binding_push_failure(lua_State *L, const char *message);

/* Pushes a handle that owns an empty OwnedBytes for a codec to fill, so that no Lua error can leak them. */
OwnedBytes *binding_hold_bytes(lua_State *L);

/* Pushes the bytes of that handle, which is on top of the stack, as a string; after a failure, `nil` and the
 * error. Then frees them. Gives the count of results. */
int binding_push_held_bytes(lua_State *L, bool succeeded, const carom_error *error);

/* Pushes `true`, or `nil` and the builder's error. Gives how many. */
int binding_push_outcome(lua_State *L, MapBuilder *builder, bool succeeded);

#endif
