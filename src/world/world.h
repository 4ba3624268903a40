/* A world: its bodies, the dynamic trees that are their broadphase, and the scheduler's queues. A body is the
 * part of an entity that C knows. No result depends on a slot's number or on how a tree is arranged; order
 * comes from ids alone. */
#ifndef CAROM_WORLD_H
#define CAROM_WORLD_H

#include "broadphase/dynamic_tree.h"
#include "broadphase/query.h"
#include "world/overlap_set.h"
#include "world/pose.h"

enum { NO_BODY = -1 };

/* A ring buffer of where a body was at the end of each tick up to `last`. It has not moved since, except
 * perhaps in the tick under way. The pose of tick t is at t modulo the world's `history + 1`. */
typedef struct {
    int64_t last;
    Pose ring[];
} PoseHistory;

/* Which dynamic tree holds a body. Ghosts are bodies without contents: no query meets them, and only triggers
 * and pushers look for them. */
typedef enum { LAYER_SOLIDS, LAYER_TRIGGERS, LAYER_GHOSTS, LAYER_NONE } Layer;

/* How a body's latest push carried its riders, as rates. It counts in the ticks before `until`. */
typedef struct {
    Vec velocity, spin;
    int64_t until;
} Carry;

typedef struct {
    int64_t id; /* zero in a free slot */
    carom_shape *shape;
    Pose pose;
    Vec scale;
    int64_t owner;  /* an id, or zero */
    int64_t family; /* the id of its family's root; zero if it has neither parent nor child */
    uint32_t contents;
    uint8_t flags, layer;
    bool is_one_way;
    /* What is above is all that a query reads of the bodies that it meets. */
    bool listed;     /* in `runners` or `woken` */
    bool stale;      /* among the stale ghosts */
    bool teleported; /* in the tick of `moved` */
    uint32_t mask;
    int64_t ground; /* an id, or zero */
    int64_t born;   /* the tick */
    PoseHistory *poses;
    uint32_t timer;            /* its place in the heap, plus 1; in a free slot, the next free one, plus 1 */
    uint32_t visits, visitors; /* its trigger overlaps: as the visitor, and as the trigger */
    carom_body ground_slot;    /* where the ground was last seen */
    Vec velocity;              /* relative to the ground */
    int64_t moved;             /* the last tick in which the pose changed */
    Pose previous;             /* the pose before that tick, for drawing between ticks */
    Carry carry;
    uint32_t joint; /* its place in `joints`, plus 1; zero if it is in no family */
    Vec one_way;    /* the side from which a one-way platform stops movers */
} Body;

enum { BODY_SHAPE_BYTES = offsetof(Body, listed) };

/* A body's place in its family. Siblings are in order of id, and NO_BODY stands for none. */
typedef struct {
    carom_body body, parent, first_child, last_child, previous, next;
    Pose local; /* in the parent's axes */
} Joint;

/* A body was teleported in a tick; or else it was changed in it, from what the rest says. */
typedef struct {
    Reference of;
    int64_t tick;
    bool teleport;
    uint32_t contents;
    carom_shape *shape;
    Vec scale;
    int64_t owner;
} Change;

typedef struct {
    double tick, time;
    Reference of;
} Timer;

typedef struct {
    Timer due;
    double key;
} TimedCall;

/* A trigger overlap that begins or ends during one move. */
typedef struct {
    TriggerOverlap overlap;
    double fraction;
    size_t order;
    bool entering;
} Crossing;

typedef ARRAY(carom_body) BodyList;
typedef ARRAY(carom_contact) ContactList;

/* Where a body's contact is among those that wait. */
typedef struct {
    double id;
    size_t place;
} Claim;

/* An index of the first `covered` waiting contacts: see waiting.h. */
typedef struct {
    ARRAY(Claim) claims; /* by id, then by place */
    size_t covered;
    size_t scanned; /* how many others have been searched one by one since it was made */
} WaitingIndex;

struct carom_world {
    const Kernels *kernels;
    double skin, tick_rate;
    int up, history;
    int64_t tick;
    bool ticking;
    bool has_one_way;    /* some body is or has been a one-way platform */
    int64_t carry_until; /* no body's `carry` lasts beyond this */

    ARRAY(Body) bodies;
    uint32_t first_free; /* plus 1 */
    Instance terrain; /* the map's world model, outside the trees; its `body` is NO_BODY if there is none */
    DynamicTree layers[LAYER_NONE];
    BodyList stale_ghosts; /* moved since their tree was last needed */

    ARRAY(Joint) joints;
    ARRAY(Change) changes; /* by id, then by tick */

    ARRAY(Timer) timers;             /* a heap, by tick, time and id */
    ARRAY(TimedCall) calls;          /* a heap, by the same and then by key */
    ARRAY(Reference) runners, woken; /* bodies to update, by id; and those about to join them */
    size_t next_runner;

    OverlapSet overlaps;
    ContactList waiting, delivering;
    WaitingIndex waiting_index;
    size_t next_contact;

    BodyList partners; /* scratch for triggers */
    ARRAY(Crossing) crossings;
};

INLINE Body *world_body(const carom_world *world, carom_body body)
{
    return &world->bodies.items[body];
}

INLINE Reference world_reference(const carom_world *world, carom_body body)
{
    return (Reference){world_body(world, body)->id, body};
}

/* NULL if it has gone. */
INLINE Body *world_resolve(const carom_world *world, Reference reference)
{
    Body *body = world_body(world, reference.body);
    return body->id == reference.id ? body : NULL;
}

/* NO_BODY if it has none, or that has gone. */
INLINE carom_body body_ground(const carom_world *world, const Body *body)
{
    return body->ground && world_body(world, body->ground_slot)->id == body->ground ? body->ground_slot
                                                                                    : NO_BODY;
}

#endif
