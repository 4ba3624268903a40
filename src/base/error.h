/* Failures that a user can cause, reported as a message. */
#ifndef CAROM_ERROR_H
#define CAROM_ERROR_H

#include "base/base.h"

/* Writes the message and gives false, so that a caller can `return error_set(...)`. */
bool error_set(carom_error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

bool error_no_memory(carom_error *error);

#endif
