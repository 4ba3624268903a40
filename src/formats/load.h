/* Tells a file's format by its content, and hands it to the reader. glTF is read from Lua. */
#ifndef CAROM_LOAD_H
#define CAROM_LOAD_H

#include "formats/builder.h"

typedef enum { FAMILY_ANY, FAMILY_BSP, FAMILY_MAP, FAMILY_OBJ } Family;

/* With a family other than FAMILY_ANY, only that reader is tried. */
bool load_file(MapBuilder *builder, Span file, Family family);

#endif
