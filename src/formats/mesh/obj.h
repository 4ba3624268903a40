/* Wavefront OBJ. Both calls take decoded text. */
#ifndef CAROM_MESH_OBJ_H
#define CAROM_MESH_OBJ_H

#include "formats/builder.h"

bool obj_detect(Span text);
Reader obj_read;

#endif
