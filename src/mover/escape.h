/* Freeing a character that is inside something, such as others that were spawned on the same spot. */
#ifndef CAROM_MOVER_ESCAPE_H
#define CAROM_MOVER_ESCAPE_H

#include "mover/depenetrate.h"
#include "mover/mover.h"

/* How many bodies the mover would be inside at a position. It stops counting at `most`, so a pile costs no
 * more. */
int escape_count_holders(Mover *mover, Vec position, int most);

/* Puts the mover, which must have no filter, at a free position nearby if it is not at one, but never past a
 * wall that it is not inside. */
EscapeStatus escape(Mover *mover);

#endif
