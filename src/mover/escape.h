/* Freeing a character that is inside something, such as others that were spawned on the same spot. */
#ifndef CAROM_MOVER_ESCAPE_H
#define CAROM_MOVER_ESCAPE_H

#include "mover/depenetrate.h"
#include "mover/mover.h"

/* Puts the mover, which must have no filter, at a free position nearby, but never past a wall that it is not
 * inside. */
EscapeStatus escape(Mover *mover);

#endif
