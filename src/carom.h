/* The C interface of carom. Provisional: it may change in any release; the Lua interface does not.
 *
 * Arguments are trusted: numbers are finite, rotations have unit length and bodies are alive. The Lua
 * interface checks all of that before it calls. Queries only read, so any number of threads may query one
 * world while none changes it.
 *
 * The LuaJIT FFI declarations are generated from the part between the two `ffi` marks. */
#ifndef CAROM_H
#define CAROM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* ffi begin */
typedef struct carom_shape carom_shape;
typedef struct carom_world carom_world;

typedef struct carom_vec3 {
    double x, y, z;
} carom_vec3;

typedef struct carom_quat {
    double x, y, z, w;
} carom_quat;
/* ffi end */

enum {
    CAROM_SOLID = 1 << 0,
    CAROM_SKY = 1 << 1,
    CAROM_WATER = 1 << 2,
    CAROM_SLIME = 1 << 3,
    CAROM_LAVA = 1 << 4,
    CAROM_PLAYER_CLIP = 1 << 5,
    CAROM_MONSTER_CLIP = 1 << 6,
    CAROM_LADDER = 1 << 7,
    CAROM_BODY = 1 << 8,
    CAROM_TRIGGER = 1 << 9,
    CAROM_USER1 = 1 << 10,
    CAROM_ALL = (1 << 18) - 1,
    CAROM_SHOT = CAROM_SOLID | CAROM_SKY | CAROM_BODY
};

/* Why a call failed, as a sentence for the user. */
typedef struct carom_error {
    char message[320];
} carom_error;

/* Shapes. Each gives NULL when memory runs out. A capsule twice as high as its radius is a sphere. */
carom_shape *carom_shape_box(carom_vec3 low, carom_vec3 high);
carom_shape *carom_shape_capsule(double radius, double height);
carom_shape *carom_shape_obb(carom_vec3 center, carom_vec3 half, carom_quat rotation);
void carom_shape_release(carom_shape *shape);

#endif
