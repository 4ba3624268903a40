/* Decimal numbers in text. They read the same in every locale. */
#ifndef CAROM_IO_NUMBER_H
#define CAROM_IO_NUMBER_H

#include "formats/io/text.h"

/* Reads the decimal number that starts at `at`, such as 7, -.5 or +6.4E+01, to the nearest double. Gives the
 * place after it, or NULL if there is none. "nan" and "inf" are none; a number too large is infinity. */
const char *text_number(const char *at, const char *end, double *value);

/* Whether the whole span is one number. */
bool span_number(Span span, double *value);

#endif
