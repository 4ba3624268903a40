/* Moving a body that nothing but its load can stop: a door, a lift, a train. */
#ifndef CAROM_MOVER_PUSH_H
#define CAROM_MOVER_PUSH_H

#include "world/world.h"

/* A body that a push has taken hold of. */
typedef struct {
    carom_body body;
    Pose origin;                    /* before the push */
    Pose start;                     /* before the present step */
    Pose before;                    /* before its latest move, which its riders follow */
    size_t first_rider, last_rider; /* its riders follow each other in the list; the last is one past them */
    size_t anchor;                  /* the body that it is fixed to, through any others; or its own place */
    size_t links;                   /* in the chain of shoves from the pusher to it, in this step */
    bool pinned;                    /* a wall has stopped it in this step */
    bool buried;                    /* it was inside a wall already, and is left there */
} Pushed;

typedef ARRAY(Pushed) PushedList;

typedef struct {
    Vec displacement;
    Quat turn;    /* about the pusher's position, in the world's axes */
    Vec belt;     /* how much farther than the pusher its riders go, as on a conveyor */
    double reach; /* how far above its ground a rider may be, as a car is on its wheels */
} Push;

/* All or nothing. Afterwards either `*blocker` is a body and nothing has moved, or it is NO_BODY. `pushed`
 * must start empty, and lists at least the bodies that moved, also if memory runs out, which gives false. */
bool body_push(carom_world *world, carom_body pusher, Push push, PushedList *pushed, carom_body *blocker);

#endif
