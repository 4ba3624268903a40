/* The C interface of carom. Provisional: it may change in any release; the Lua interface does not.
 *
 * Arguments are trusted: numbers are finite, rotations have unit length and bodies are alive. The Lua
 * interface checks all of that before it calls. A call that gives bool gives false when memory runs out.
 * Queries only read, so any number of threads may query one world while none changes it. */
#ifndef CAROM_H
#define CAROM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The types inside CAROM_SHARED are also declared to LuaJIT's FFI: the binding turns them into a string. */
#ifndef CAROM_SHARED
#define CAROM_SHARED(...) __VA_ARGS__
#endif

/* clang-format off */
CAROM_SHARED(
typedef struct carom_shape carom_shape;
typedef struct carom_world carom_world;

/* A body's slot in its world. Slots are used again; ids are not. -1 is no body. */
typedef int32_t carom_body;

typedef struct carom_vec3 {
    double x, y, z;
} carom_vec3;

typedef struct carom_quat {
    double x, y, z, w;
} carom_quat;

typedef struct carom_hit {
    double fraction;
    carom_vec3 position, normal, point;
    carom_vec3 velocity; /* the mover's, where `moved` is set */
    uint32_t contents, surface;
    uint32_t piece; /* counted from 1; 0 if there is none */
    carom_body body;
    uint8_t hit, start_solid, all_solid, moved; /* 0 or 1 */
} carom_hit;

/* The options of a query, beyond its mask. NULL is the same as all zero. */
typedef struct carom_filter {
    const carom_body *ignore;
    uint32_t ignore_count;
    bool front_faces_only;
    bool rotated; /* `rotation` turns the shape, in place of its mover's */
    bool past;    /* bodies are where they were at `at_tick` */
    carom_quat rotation;
    double at_tick, step_height;
} carom_filter;

enum { CAROM_SLIDE_HITS = 12 };

typedef struct carom_slide {
    carom_vec3 position;
    int32_t count;
    carom_hit hits[CAROM_SLIDE_HITS];
} carom_slide;

enum { CAROM_IMPACT = 1, CAROM_ENTER, CAROM_TOUCH, CAROM_LEAVE };

/* An impact is between the mover, first, and what it struck; the others are between a trigger, first, and
 * its visitor. Ids are whole numbers. All of `hit` is set for an impact; otherwise only its fraction is. */
typedef struct carom_contact {
    int32_t kind;
    carom_body bodies[2];
    double ids[2];
    carom_hit hit;
} carom_contact;
)
/* clang-format on */

/* The calls from here to carom_world_end_tick are made through the FFI too (binding/call_table.h). They take
 * plain numbers, because LuaJIT does not compile a call that passes a struct. They give an int, 1 or 0, in
 * place of a bool: LuaJIT crashes if a trace runs out of snapshots at a call that returns one. */

/* Queries. A NULL shape is a point. `mover` is the body on whose behalf the query runs, or -1: the shape
 * takes its rotation and scale, and the query ignores it, its owner and what it owns. */
void carom_world_trace(const carom_world *world, carom_body mover, const carom_shape *shape, uint32_t mask,
                       const carom_filter *filter, carom_hit *hit, double from_x, double from_y,
                       double from_z, double to_x, double to_y, double to_z);

/* The contents of all that the shape is inside. */
uint32_t carom_world_contents(const carom_world *world, carom_body mover, const carom_shape *shape,
                              uint32_t mask, const carom_filter *filter, double x, double y, double z);

void carom_world_slide(const carom_world *world, carom_body body, const carom_shape *shape, uint32_t mask,
                       const carom_filter *filter, carom_slide *slide, double from_x, double from_y,
                       double from_z, double by_x, double by_y, double by_z);

/* Moves. These queue contacts, which carry the body's velocity. They give 0 when memory runs out. */
enum { CAROM_STAYED = 1, CAROM_MOVED };

int carom_body_move(carom_world *world, carom_body slot, uint32_t mask, const carom_filter *filter,
                    carom_hit *hit, double by_x, double by_y, double by_z);
int carom_body_slide(carom_world *world, carom_body slot, uint32_t mask, const carom_filter *filter,
                     carom_slide *slide, double by_x, double by_y, double by_z);

/* Flies the chord of a parabola, and sets the velocity. `struck` is 1 if it hits something, or else 0. */
int carom_body_fly(carom_world *world, carom_body slot, double *struck, double time, double acceleration_x,
                   double acceleration_y, double acceleration_z);

/* The hit of the impact that was queued last. There must be one. */
void carom_world_last_impact(const carom_world *world, carom_hit *hit);

enum { CAROM_WALK, CAROM_SKATE, CAROM_FLOAT };

/* The options of a walk, and the two normals that it finds. */
typedef struct carom_walk {
    carom_vec3 up;
    double floor_cosine, step_height;
    int32_t mode;
    uint8_t air_step, ledge_guard, drop_through; /* 0 or 1 */
    carom_vec3 ground_normal, wall_normal;
} carom_walk;

/* The numbers that a walk gives: its velocity, its ground and that one's surface, whether the ground's normal
 * is another than was passed in, and the body that was in the way. */
enum { CAROM_WALK_NUMBERS = 7 };

/* One move of a character. It sets the body's ground, but not its velocity. */
int carom_body_walk(carom_world *world, carom_body slot, carom_walk *walk, double *numbers, double by_x,
                    double by_y, double by_z, double normal_x, double normal_y, double normal_z);

/* The rise on to a floor above what blocks a move, or 0. */
double carom_body_ledge(const carom_world *world, carom_body slot, carom_walk *walk, double height,
                        double by_x, double by_y, double by_z);

/* The surfaces that a loose body rests on. */
typedef struct carom_supports {
    carom_vec3 up, ground_normal, wall_normal;
    carom_body ground, wall;
    uint8_t wedged; /* it presses on three, and cannot move */
} carom_supports;

/* Drops the supports that have gone, or that this acceleration no longer presses the body on. */
int carom_body_keep_supports(carom_world *world, carom_body slot, carom_supports *supports, double x,
                             double y, double z);

/* Adds a support with a normal. The gain is what the rest of the tick adds to the velocity. */
void carom_body_add_support(carom_world *world, carom_body slot, carom_supports *supports, carom_body struck,
                            double normal_x, double normal_y, double normal_z, double gain_x, double gain_y,
                            double gain_z);

/* Sets the ground, and makes the velocity relative to it. */
void carom_body_ride(carom_world *world, carom_body slot, carom_body ground);

/* Gives the three numbers of the body's velocity, as seen from the surface of another. */
void carom_body_relative_velocity(const carom_world *world, carom_body slot, carom_body other,
                                  double *numbers);

/* Gives the two numbers between which a shape, turned and scaled as the body is, lies along a direction. */
void carom_body_extent(const carom_world *world, carom_body slot, const carom_shape *shape, double *numbers,
                       double x, double y, double z);

/* The contents within the body's bounds, widened across the up axis. */
uint32_t carom_body_nearby(const carom_world *world, carom_body slot, uint32_t mask, double margin);

/* Gives the three numbers of a vector that is clipped to two surfaces, and the load on them. */
void carom_clip(double *numbers, double x, double y, double z, double first_x, double first_y, double first_z,
                double second_x, double second_y, double second_z);

/* The pointers hold until the next body is made. */
const carom_vec3 *carom_body_position(const carom_world *world, carom_body slot);
const carom_vec3 *carom_body_velocity(const carom_world *world, carom_body slot);

/* Gives the seven numbers of the body's position and rotation before the last tick. */
void carom_body_previous(const carom_world *world, carom_body slot, double *numbers);

void carom_body_set_velocity(carom_world *world, carom_body slot, double x, double y, double z);

/* How fast the body's pushes in a tick have moved and turned its riders. */
void carom_body_set_carry(carom_world *world, carom_body slot, double tick, double x, double y, double z,
                          double spin_x, double spin_y, double spin_z);

/* The side from which alone the body stops movers, or zero. */
void carom_body_set_one_way(carom_world *world, carom_body slot, double x, double y, double z);

int carom_body_set_position(carom_world *world, carom_body slot, double x, double y, double z);

/* The same, but farther than `reach` it gives CAROM_TELEPORTED, and the body is not drawn on the way. */
enum { CAROM_TELEPORTED = 3 };
int carom_body_place(carom_world *world, carom_body slot, double reach, double x, double y, double z);

int carom_body_set_rotation(carom_world *world, carom_body slot, double x, double y, double z, double w);

/* Fixes a body to a parent, in its present pose, or with -1 frees it. It must not hold the parent. */
int carom_body_attach(carom_world *world, carom_body slot, carom_body parent);

/* Whether the other is the body itself, or hangs from it. */
int carom_body_holds(const carom_world *world, carom_body slot, carom_body other);

/* Puts an attached body at a pose in its parent's axes. */
int carom_body_set_local_pose(carom_world *world, carom_body slot, double x, double y, double z,
                              double turn_x, double turn_y, double turn_z, double turn_w);

/* Gives the seven numbers of the body's position and rotation: with `local`, in the axes of any parent. */
void carom_body_pose(const carom_world *world, carom_body slot, int32_t local, double *numbers);

/* Walks all that hangs from `top`, parents first: start with `top` as the slot. Gives -1 after the last. */
carom_body carom_body_next_attached(const carom_world *world, carom_body top, carom_body slot);

enum {
    CAROM_ASLEEP = 1,
    CAROM_UPDATES = 2, /* it has an update to run */
    CAROM_TOUCHES = 4, /* it wants to hear of touches */
    CAROM_STATIC = 8,  /* triggers do not notice it */
    CAROM_TERRAIN = 16 /* the one body that every query tests, and so is kept out of the dynamic trees */
};

int carom_body_set_flags(carom_world *world, carom_body slot, uint32_t flags);
void carom_body_set_ground(carom_world *world, carom_body slot, carom_body ground);

/* A negative infinity cancels the think. */
int carom_body_set_think(carom_world *world, carom_body slot, double time);

/* Timed calls. The key is positive, and orders a body's calls that have the same time. `next_call` gives the
 * key of one that is due before the next think, or else 0. A call outlives its body: the caller skips it. */
int carom_body_add_call(carom_world *world, carom_body body, double time, double earliest_tick, double key);
double carom_world_next_call(carom_world *world);
void carom_world_clear_calls(carom_world *world);

/* A tick: begin it, take the thinks, begin and take the updates, begin and take the contacts. Each `next`
 * gives -1 or NULL when there are no more. A contact stays valid until contacts are begun again. */
void carom_world_begin_tick(carom_world *world, double tick);
carom_body carom_world_next_think(carom_world *world);
int carom_world_begin_updates(carom_world *world);
carom_body carom_world_next_update(carom_world *world);
int carom_world_begin_contacts(carom_world *world);
const carom_contact *carom_world_next_contact(carom_world *world);
void carom_world_end_tick(carom_world *world);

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

typedef struct carom_world_options {
    double tick_rate, skin;
    int up;           /* the axis: 1 or 2 */
    int history;      /* ticks kept for `at_tick` */
    const char *simd; /* NULL for the fastest; otherwise a name that carom_simd accepts */
} carom_world_options;

/* The name of that instruction set, or of the fastest for NULL. NULL if this machine cannot run it. */
const char *carom_simd(const char *name);

/* NULL when memory runs out. */
carom_world *carom_world_create(const carom_world_options *options);
void carom_world_destroy(carom_world *world);

/* A body without shape or contents; -1 when memory runs out. Ids are positive and order the bodies. */
carom_body carom_body_create(carom_world *world, int64_t id, carom_vec3 position, carom_quat rotation,
                             uint32_t flags);

/* `contents` is what the body is and `mask` what stops it. The body keeps a reference to the shape. */
bool carom_body_configure(carom_world *world, carom_body slot, carom_shape *shape, carom_vec3 scale,
                          uint32_t contents, uint32_t mask);
bool carom_body_set_owner(carom_world *world, carom_body slot, carom_body owner);

/* The body goes even if it gives false: only `leave` contacts are then lost. */
bool carom_body_remove(carom_world *world, carom_body slot);

/* Makes room for more timed calls, so that adding them cannot fail. */
bool carom_world_reserve_calls(carom_world *world, size_t more);

/* One body's share of a tick, between ticks: count the waiting contacts, run its update, then begin the
 * contacts that came after that count, and take them with carom_world_next_contact. */
size_t carom_world_waiting(const carom_world *world);
bool carom_body_begin_contacts(carom_world *world, carom_body slot, size_t waiting);

#endif
