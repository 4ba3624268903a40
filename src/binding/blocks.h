/* Arguments that the calls on blocks share. The first is always the shape of the blocks. */
#ifndef CAROM_BINDING_BLOCKS_H
#define CAROM_BINDING_BLOCKS_H

#include "binding/binding.h"
#include "blocks/blocks.h"

Blocks *binding_blocks(lua_State *L);

/* Three indices, starting at an argument, of a cell or with `side` CHUNK_SIDE of a chunk. Gives its low
 * corner. */
Cell binding_cell(lua_State *L, int index, int side);

/* Pushes the indices of a cell, and gives 3. */
int binding_push_cell(lua_State *L, Cell cell, int side);

/* Pushes true, or false and the message. */
int binding_push_edit(lua_State *L, bool done, const carom_error *error);

#endif
