/* How safe a place is for a follower, which is never exactly on it. */
#ifndef CAROM_NAV_FOOTING_H
#define CAROM_NAV_FOOTING_H

#include "nav/scout.h"

typedef enum {
    FOOTING_FIRM,  /* a follower may cut the corner there */
    FOOTING_BRINK, /* it has to stop on the very spot */
    FOOTING_NONE   /* the least error would drop it, or take it into a zone */
} Footing;

/* The shape must stand at the place. */
Footing footing_at(Scout *scout, Vec at);

/* Whether one who strays half way along a walk would be in a zone. */
bool footing_shaves_zone(Scout *scout, Vec from, Vec to);

#endif
