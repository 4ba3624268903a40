/* Wavefront OBJ. Both calls take decoded text. */
#ifndef CAROM_OBJ_H
#define CAROM_OBJ_H

#include "formats/draft.h"

bool obj_detect(Span text);
Reader obj_read;

#endif
