/* A world: its bodies, the trees that find them, and the scheduler's queues. No result depends on a slot's
 * number or on the shape of a tree; order comes from ids alone. */
#ifndef CAROM_WORLD_H
#define CAROM_WORLD_H

#include "broadphase/dynamic_tree.h"
#include "broadphase/query.h"

enum { NO_BODY = -1 };

typedef struct {
    Vec position;
    Quat rotation;
} Pose;

/* Where a body was at the end of each tick up to `last`; it has not moved in the ticks since, but for the
 * one under way. The pose of tick t is at t modulo the world's `history + 1`. */
typedef struct {
    int64_t last;
    Pose ring[];
} PoseHistory;

/* Which tree holds a body. Ghosts have no contents: only triggers and pushers look for them. */
typedef enum { LAYER_SOLIDS, LAYER_TRIGGERS, LAYER_GHOSTS, LAYER_NONE } Layer;

typedef struct {
    int64_t id; /* zero in a free slot */
    carom_shape *shape;
    Pose pose;
    Vec scale;
    int64_t owner, ground; /* ids, or zero */
    int64_t born;          /* the tick */
    PoseHistory *poses;
    uint32_t contents, mask;
    uint32_t timer;            /* its place in the heap, plus 1; in a free slot, the next free one, plus 1 */
    uint32_t visits, visitors; /* how often it stands in the list of stays, in each role */
    uint8_t flags, layer;
    bool listed; /* among the runners, or the woken */
    bool stale;  /* among the stale ghosts */
} Body;

/* A body that may since have gone. */
typedef struct {
    int64_t id;
    carom_body body;
} Reference;

typedef struct {
    double tick, time;
    Reference of;
} Timer;

/* A visitor inside a trigger. `touched` says that the coming delivery has its touch already. */
typedef struct {
    Reference visitor, trigger;
    bool touched;
} TriggerOverlap;

/* A stay that begins or ends during one move. */
typedef struct {
    TriggerOverlap overlap;
    double fraction;
    size_t order;
    bool entering;
} Crossing;

typedef ARRAY(carom_body) BodyList;
typedef ARRAY(carom_contact) ContactList;

struct carom_world {
    const Kernels *kernels;
    double skin, tick_rate;
    int up, history;
    int64_t tick;
    bool ticking;

    ARRAY(Body) bodies;
    uint32_t first_free; /* plus 1 */
    Instance terrain;    /* its `body` is NO_BODY if there is none */
    DynamicTree layers[LAYER_NONE];
    BodyList stale_ghosts; /* moved since their tree was last needed */

    ARRAY(Timer) timers;             /* a heap, by tick, time and id */
    ARRAY(Reference) runners, woken; /* the first is sorted by id; the second joins it before the updates */
    size_t next_runner;

    ARRAY(TriggerOverlap) overlaps; /* sorted by the visitor's id, then the trigger's */
    ContactList waiting, delivering;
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

#endif
