/* What all narrowphase kernels share. A sweep is one convex mover along one straight line, and a contact is
 * what comes of testing it against one convex piece.
 *
 * Time runs from 0 at the start of the move to 1 at its end. A kernel finds when the mover first sinks
 * `tolerance` into the piece, and the normal there. The earliest such time over all pieces is a contact with
 * their union, so a seam or an internal edge never supplies the normal. The skin, the gap that a trace
 * leaves before a surface, is taken off afterwards along that normal. */
#ifndef CAROM_COLLIDE_SWEEP_H
#define CAROM_COLLIDE_SWEEP_H

#include "collide/convex.h"

typedef enum { MOVER_POINT, MOVER_BOX, MOVER_CONVEX } MoverKind;

typedef struct {
    MoverKind kind;
    bool back_faces;
    Vec from;  /* the middle of the mover's bounds at time 0 */
    Vec delta; /* the whole move */
    Vec half;  /* of the mover's bounds */
    double skin;
    double tolerance;    /* overlap that only touches; negative for a point, for which solids are closed */
    double noise;        /* a length that rounding alone could make */
    double instant;      /* the time in which the mover covers the noise */
    double end;          /* where this sweep stops: at most 1 */
    double after;        /* pieces entered before this time are being left, not hit */
    const Convex *solid; /* MOVER_CONVEX: the mover, with the middle of its bounds at zero */
} Sweep;

typedef enum {
    CONTACT_NONE,
    CONTACT_PASSED, /* no contact at the end, but the mover may be within the skin earlier on */
    CONTACT_GAP,    /* the move ends within the skin of a surface that it is closing on */
    CONTACT_HIT     /* the mover sinks in before the end, or started inside */
} ContactKind;

enum { NO_PLANE = -1 };

typedef struct {
    double enter; /* negative if the mover starts inside */
    double leave; /* set at least where `enter` is before the sweep's `after` */
    double stop;  /* when the mover is a skin away; negative if it starts nearer */
    Vec normal;
    int plane; /* which of a brush's planes, where the kernel knows */
} Contact;

/* A mover that crosses two planes at once strikes an edge. That contact is put off by this many instants, so
 * that a neighbouring piece which is met squarely on a face wins. */
enum { EDGE_DELAY = 4 };

/* Each piece lets the mover sink in by the tolerance, as if it were that much smaller. Where two adjoin, that
 * opens a thin crack along their internal edge, whose sides a pointed mover can strike. A hit within this
 * many instants (four skins) of crossing another plane may be in one: see world/internal_edge.h. */
enum { INTERNAL_EDGE_INSTANTS = 1 << 22 };

/* A kernel marks such a hit by setting `leave` before `enter`. The field is free for that: it is otherwise
 * read only for pieces that the mover starts in. */
INLINE bool contact_near_edge(const Contact *contact)
{
    return contact->leave < contact->enter;
}

/* A move closes on a surface if it gains more than noise, or would use up half of the gap that is left. */
INLINE bool sweep_closes(const Sweep *sweep, double gap, double rate)
{
    return rate > sweep->noise || (rate > 0 && rate + rate > gap);
}

/* The time at which the mover is a skin from a plane that it closes on at `rate`. A mover that is already
 * there, but for noise, does not move at all. */
INLINE double sweep_stop(const Sweep *sweep, double distance, double rate)
{
    double spare = distance - sweep->skin;
    return spare > 0 && spare < sweep->noise ? 0 : spare / rate;
}

/* For a mover that crosses the planes of a piece at the times in `contact`. `alone` says that no other plane
 * is still to be crossed when it meets that of the normal, or at the end if that comes first. */
INLINE ContactKind sweep_classify(const Sweep *sweep, const Contact *contact, bool alone)
{
    if (contact->enter <= lesser(sweep->end, contact->leave))
        return CONTACT_HIT;
    /* A mover without thickness is through a parallel triangle before it has sunk into it. */
    if (UNLIKELY(sweep->tolerance == sweep->noise) && contact->enter <= sweep->end &&
        (contact->leave - contact->enter) * vec_dot(contact->normal, sweep->delta) <= 3 * sweep->noise)
        return CONTACT_HIT;
    if (contact->stop >= lesser(sweep->end, contact->leave))
        return CONTACT_NONE;
    return alone && contact->leave > sweep->end ? CONTACT_GAP : CONTACT_PASSED;
}

#endif
