/* Simulating a jump or a throw: a walker is moved along its arc, is thrown again by pads, and steers as
 * `behaviours.follow` does. */
#ifndef CAROM_NAV_FLIGHT_H
#define CAROM_NAV_FLIGHT_H

#include "nav/graph.h"

/* The most pads and teleporters after the first in one flight. */
enum { MOST_CHAINED = 8 };

typedef struct {
    Stance stance; /* it has a ground once it has landed */
    Vec velocity;
    double time;
    double error;   /* what is added to its upward speed once it has left the pad */
    const Vec *aim; /* what it steers for, or NULL */
    bool patient;   /* it does not steer while it rises below its aim */
    bool strict;    /* it must touch nothing on the way, not even a door */
    bool to_brink;  /* its aim is a brink */
    bool grazed, in_zone;
    const Part *carrier;   /* the latest */
    const Part *gate;      /* the first that a carrier has thrown it through */
    int chained, to_chain; /* it steers once it has met `to_chain` more carriers */
    struct {
        Vec at;
        const Part *carrier;
    } chain[MOST_CHAINED];
    Vec peak;     /* since the latest carrier */
    Bounds *seen; /* grows to hold all the places where it has been */
    bool *failed; /* set if memory runs out */
} Flight;

Flight flight_from(Vec at, Vec velocity, Bounds *seen, bool *failed);

/* The time until a body that rises at a speed falls through a height above it. If it never gets that high,
 * the time until the top of its arc. */
double flight_time(const Scout *scout, double rise, double speed);

/* Hands the flight to a pad or a teleporter. False if it has met too many. */
bool flight_carry(Scout *scout, Flight *flight, const Part *carrier);

/* Flies until the shape lands, or falls below `lowest`. */
bool flight_land(Scout *scout, Flight *flight, double lowest);

/* Whether it lands on its aim, or a short walk from it, and can stop there. */
bool flight_arrives(Scout *scout, Flight *flight);

/* The same for one that starts on the ground, and walks off it toward its aim. */
bool flight_drops(Scout *scout, Flight *flight);

#endif
