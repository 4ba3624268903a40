/* The calls that Lua makes often, and the structs that it shares with C. Both backends follow from these two
 * tables: calls.c makes a Lua C function of each row, and lua/carom/backend/ffi_calls.lua an FFI call.
 *
 * To add a call, include the header of its C function below, and add a row:
 *
 *     CALL(name in Lua, C function, kind of result, kinds of up to ten arguments...)
 *
 * Lua then has `backend.name(...)`. The build fails if the kinds are not the function's own types. A world
 * is the first argument, and the C function's name starts with `carom_`.
 *
 *     Argument      In C                    Lua passes
 *     WORLD         carom_world *           world._link
 *     CONST_WORLD   const carom_world *     world._link
 *     BODY          carom_body              the slot of a living body
 *     BODY_OR_NONE  carom_body              a slot, or -1
 *     SHAPE         const carom_shape *     the `_link` of a convex shape, or nil
 *     FILTER        const carom_filter *    the link from `filter.read`, or nil
 *     BITS          uint32_t                a mask or flags
 *     INTEGER       int32_t                 a whole number
 *     NUMBER        double                  a number
 *     VEC, QUAT     three or four doubles   three or four numbers
 *     RECORD(type)  type *                  what `backend.record("type")` gave
 *
 *     Output        In C                    Lua passes              Lua gets
 *     HIT           carom_hit *             a former result or nil  the result
 *     NUMBERS(n)    double *                nothing                 n numbers, at most 16
 *     SLIDE         carom_slide *           nothing                 a list of results, and x, y, z
 *
 *     Result                 In C                    Lua gets, after the output (a call has one at most)
 *     NOTHING                void                    nothing
 *     ALLOCATED              int                     nothing; 0 raises "out of memory"
 *     OUTCOME                int                     the same, but any other number is given
 *     VECTOR                 const carom_vec3 *      a carom.vec3
 *     BITS, INTEGER, NUMBER  as above                the number. A body's slot is an INTEGER.
 *     CONTACT                const carom_contact *   kind, two ids, and a result or a fraction; or nil
 *
 * A record is a C struct that Lua makes once, and then reads and writes by field without allocating. Its
 * type's name starts with `carom_`. List the members that Lua may see, in any order. Each is a double, an
 * int32_t, a uint32_t, a uint8_t or a carom_vec3; Lua sees a vector `velocity` as `velocity_x`, `velocity_y`
 * and `velocity_z`. For example, with
 *
 *     RECORD_TYPE(carom_jump, height, velocity, landed)
 *     CALL(jump, carom_body_jump, ALLOCATED, WORLD, BODY, VEC, RECORD(carom_jump))
 *
 * Lua can say
 *
 *     local jump = backend.record("carom_jump") -- all zero
 *     jump.height = 2
 *     backend.jump(world._link, slot, x, y, z, jump)
 *     print(jump.landed, jump.velocity_z)
 *
 * A call that fits no row, such as one that gives a list of any length, is an ordinary Lua C function in one
 * of this folder's lists, as `overlapping` is in query.c. Both backends call it as `core.name`. */
#ifndef CAROM_BINDING_CALL_TABLE_H
#define CAROM_BINDING_CALL_TABLE_H

#include "carom.h"
#include "mover/avoid.h"
#include "mover/stroll.h"

/* clang-format off */
#define CALL_TABLE(CALL) \
    CALL(trace, carom_world_trace, NOTHING, CONST_WORLD, BODY_OR_NONE, SHAPE, BITS, FILTER, HIT, VEC, VEC) \
    CALL(contents, carom_world_contents, BITS, CONST_WORLD, BODY_OR_NONE, SHAPE, BITS, FILTER, VEC) \
    CALL(slide, carom_world_slide, NOTHING, CONST_WORLD, BODY_OR_NONE, SHAPE, BITS, FILTER, SLIDE, VEC, VEC) \
    CALL(body_move, carom_body_move, OUTCOME, WORLD, BODY, BITS, FILTER, HIT, VEC) \
    CALL(body_slide, carom_body_slide, OUTCOME, WORLD, BODY, BITS, FILTER, SLIDE, VEC) \
    CALL(body_fly, carom_body_fly, OUTCOME, WORLD, BODY, NUMBERS(1), NUMBER, VEC) \
    CALL(last_impact, carom_world_last_impact, NOTHING, CONST_WORLD, HIT) \
    CALL(body_walk, carom_body_walk, OUTCOME, WORLD, BODY, RECORD(carom_walk), NUMBERS(7), VEC, VEC) \
    CALL(body_ledge, carom_body_ledge, NUMBER, CONST_WORLD, BODY, RECORD(carom_walk), NUMBER, VEC) \
    CALL(body_stroll, carom_body_stroll, NOTHING, CONST_WORLD, BODY, RECORD(carom_walk), NUMBERS(3), VEC) \
    CALL(body_avoid, carom_body_avoid, NOTHING, CONST_WORLD, BODY, RECORD(carom_walk), NUMBERS(5), NUMBER, VEC) \
    CALL(body_keep_supports, carom_body_keep_supports, OUTCOME, WORLD, BODY, RECORD(carom_supports), VEC) \
    CALL(body_add_support, carom_body_add_support, NOTHING, WORLD, BODY, RECORD(carom_supports), BODY, VEC, VEC) \
    CALL(body_ride, carom_body_ride, NOTHING, WORLD, BODY, BODY_OR_NONE) \
    CALL(body_relative_velocity, carom_body_relative_velocity, NOTHING, CONST_WORLD, BODY, BODY, NUMBERS(3)) \
    CALL(body_extent, carom_body_extent, NOTHING, CONST_WORLD, BODY, SHAPE, NUMBERS(2), VEC) \
    CALL(body_nearby, carom_body_nearby, BITS, CONST_WORLD, BODY, BITS, NUMBER) \
    CALL(clip, carom_clip, NOTHING, NUMBERS(4), VEC, VEC, VEC) \
    CALL(body_position, carom_body_position, VECTOR, CONST_WORLD, BODY) \
    CALL(body_velocity, carom_body_velocity, VECTOR, CONST_WORLD, BODY) \
    CALL(body_previous, carom_body_previous, NOTHING, CONST_WORLD, BODY, NUMBERS(7)) \
    CALL(body_pose, carom_body_pose, NOTHING, CONST_WORLD, BODY, INTEGER, NUMBERS(7)) \
    CALL(attach, carom_body_attach, ALLOCATED, WORLD, BODY, BODY_OR_NONE) \
    CALL(body_holds, carom_body_holds, INTEGER, CONST_WORLD, BODY, BODY) \
    CALL(next_attached, carom_body_next_attached, INTEGER, CONST_WORLD, BODY, BODY) \
    CALL(set_local_pose, carom_body_set_local_pose, ALLOCATED, WORLD, BODY, VEC, QUAT) \
    CALL(set_velocity, carom_body_set_velocity, NOTHING, WORLD, BODY, VEC) \
    CALL(set_carry, carom_body_set_carry, NOTHING, WORLD, BODY, NUMBER, VEC, VEC) \
    CALL(set_one_way, carom_body_set_one_way, NOTHING, WORLD, BODY, VEC) \
    CALL(set_position, carom_body_place, OUTCOME, WORLD, BODY, NUMBER, VEC) \
    CALL(set_rotation, carom_body_set_rotation, ALLOCATED, WORLD, BODY, QUAT) \
    CALL(set_flags, carom_body_set_flags, ALLOCATED, WORLD, BODY, BITS) \
    CALL(set_ground, carom_body_set_ground, NOTHING, WORLD, BODY, BODY_OR_NONE) \
    CALL(set_think, carom_body_set_think, ALLOCATED, WORLD, BODY, NUMBER) \
    CALL(add_call, carom_body_add_call, ALLOCATED, WORLD, BODY, NUMBER, NUMBER, NUMBER) \
    CALL(next_call, carom_world_next_call, NUMBER, WORLD) \
    CALL(clear_calls, carom_world_clear_calls, NOTHING, WORLD) \
    CALL(begin_tick, carom_world_begin_tick, NOTHING, WORLD, NUMBER) \
    CALL(next_think, carom_world_next_think, INTEGER, WORLD) \
    CALL(begin_updates, carom_world_begin_updates, ALLOCATED, WORLD) \
    CALL(next_update, carom_world_next_update, INTEGER, WORLD) \
    CALL(begin_contacts, carom_world_begin_contacts, ALLOCATED, WORLD) \
    CALL(next_contact, carom_world_next_contact, CONTACT, WORLD) \
    CALL(end_tick, carom_world_end_tick, NOTHING, WORLD)

/* A row is RECORD_TYPE(type, up to 32 members...). */
#define RECORD_TABLE(RECORD_TYPE) \
    RECORD_TYPE(carom_walk, up, floor_cosine, step_height, mode, air_step, ledge_guard, drop_through, \
                ground_normal, wall_normal) \
    RECORD_TYPE(carom_supports, up, ground_normal, wall_normal, ground, wall, wedged)
/* clang-format on */

#endif
