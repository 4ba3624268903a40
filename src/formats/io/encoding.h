/* Turns a text file's bytes, as people save them, into UTF-8. */
#ifndef CAROM_IO_ENCODING_H
#define CAROM_IO_ENCODING_H

#include "formats/io/text.h"

/* UTF-8 without a byte-order mark. Lines end in LF or CRLF: a CR is never alone, and counts as a blank. */
typedef struct {
    Span span;
    char *owned; /* NULL where the file needed no change, and `span` points into it */
} Text;

/* Takes UTF-8 and UTF-16 of either byte order, with or without a mark. A byte that is not UTF-8 is read as
 * Latin-1, with the additions of Windows-1252. False when memory runs out. */
bool text_decode(Span file, Text *text);
void text_free(Text *text);

#endif
