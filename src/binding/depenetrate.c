#include "mover/depenetrate.h"
#include "binding/world.h"

/* (the five arguments of a query, position) -> position, or nothing */
static int nearest_free(lua_State *L)
{
    Query query;
    binding_query(L, &query);
    Vec position = binding_vec(L, 6);
    EscapeStatus status = depenetrate(&query, DEPENETRATE_TRIES, &position);
    binding_need(L, status != ESCAPE_NO_MEMORY);
    return status == ESCAPE_FOUND ? binding_push_vec(L, position) : 0;
}

const luaL_Reg depenetrate_functions[] = {{"depenetrate", nearest_free}, {NULL, NULL}};
