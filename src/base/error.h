/* Failures that a user can cause, reported as a message. */
#ifndef CAROM_ERROR_H
#define CAROM_ERROR_H

#include "base/base.h"

/* For a function whose second argument is a format. To MinGW, "printf" means Microsoft's, which has no %zu;
 * a C11 program gets MinGW's own. */
#if defined(__MINGW32__) && !defined(__clang__)
#define PRINTF_LIKE __attribute__((format(gnu_printf, 2, 3)))
#else
#define PRINTF_LIKE __attribute__((format(printf, 2, 3)))
#endif

/* Writes the message and gives false, so that a caller can `return error_set(...)`. */
bool error_set(carom_error *error, const char *format, ...) PRINTF_LIKE;

bool error_no_memory(carom_error *error);

#endif
