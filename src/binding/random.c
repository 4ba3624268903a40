/* Seeding `world:random`, which needs the 64-bit integers that LuaJIT's interpreter lacks. */
#include "base/hash.h"
#include "binding/binding.h"

enum { WORD_COUNT = 6 };

/* (seed) -> six whole numbers from 1 to 2^31. Seeds that are near each other give unrelated numbers. */
static int random_words(lua_State *L)
{
    uint64_t counter = wire_bits(luaL_checknumber(L, 1) + 0.0);
    for (int i = 0; i < WORD_COUNT; i++)
        lua_pushnumber(L, (double)(hash_split_mix(&counter) >> 33) + 1);
    return WORD_COUNT;
}

const luaL_Reg random_functions[] = {{"random_words", random_words}, {NULL, NULL}};
