/* Base64, in which glTF's data URIs hold their buffers. */
#ifndef CAROM_IO_BASE64_H
#define CAROM_IO_BASE64_H

#include "base/error.h"
#include "formats/io/text.h"

/* Takes the standard alphabet and the one for URLs, and passes over blanks and padding. */
bool base64_decode(Span text, OwnedBytes *decoded, carom_error *error);

#endif
