/* What `at_tick` needs, as a snapshot stores it: when bodies were made, and their trails. docs/networking.md
 * has the format. Both calls take all the bodies, in order of id. */
#ifndef CAROM_PAST_H
#define CAROM_PAST_H

#include "base/wire.h"
#include "world/world.h"

bool past_write(const carom_world *world, const BodyList *bodies, Wire *wire);

typedef enum { PAST_READ, PAST_DAMAGED, PAST_NO_MEMORY } PastStatus;

/* The bodies have no trails yet. The world may keep more or fewer ticks than the one that was stored. */
PastStatus past_read(carom_world *world, const BodyList *bodies, WireReader *reader);

#endif
