/* Seeding `world:random`, which needs the 64-bit integers that LuaJIT's interpreter lacks. */
#include "binding/binding.h"

/* (seed) -> six whole numbers from 1 to 2^31. SplitMix64 spreads the seed, so near seeds are unrelated. */
static int random_words(lua_State *L)
{
    double seed = luaL_checknumber(L, 1) + 0.0;
    uint64_t counter;
    memcpy(&counter, &seed, sizeof counter);
    for (int i = 0; i < 6; i++) {
        uint64_t word = counter += 0x9e3779b97f4a7c15U;
        word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9U;
        word = (word ^ word >> 27) * 0x94d049bb133111ebU;
        lua_pushnumber(L, (double)((word ^ word >> 31) >> 33) + 1);
    }
    return 6;
}

const luaL_Reg random_functions[] = {{"random_words", random_words}, {NULL, NULL}};
