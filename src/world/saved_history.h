/* The bytes in which a snapshot stores what `at_tick` needs: the tick at which each body was made, and its
 * pose history. docs/networking.md has the format. Both calls take all the bodies, in order of id. */
#ifndef CAROM_SAVED_HISTORY_H
#define CAROM_SAVED_HISTORY_H

#include "base/wire.h"
#include "world/world.h"

/* False when memory runs out. */
bool saved_history_write(const carom_world *world, const BodyList *bodies, Wire *wire);

typedef enum { HISTORY_READ, HISTORY_DAMAGED, HISTORY_NO_MEMORY } HistoryStatus;

/* The bodies must have no pose history yet. The world may keep more or fewer ticks than the one that was
 * stored. */
HistoryStatus saved_history_read(carom_world *world, const BodyList *bodies, WireReader *reader);

#endif
