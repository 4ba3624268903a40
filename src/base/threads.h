/* A pool of threads that share out one loop at a time. Between loops they sleep. */
#ifndef CAROM_THREADS_H
#define CAROM_THREADS_H

#include "base/base.h"

enum { THREAD_LIMIT = 256 };

typedef struct Threads Threads;

/* Does the items from `first` to before `last`, and gives a number that is summed over all calls. */
typedef size_t Task(const void *context, size_t first, size_t last);

/* How many threads the machine runs at once: from 1 to THREAD_LIMIT. */
int threads_available(void);

/* `count` includes the caller's own thread. NULL if memory runs out or a thread cannot be started. */
Threads *threads_create(int count);
void threads_destroy(Threads *threads);

/* Does all the items, `grain` at a time, and gives the sum when they are done. With NULL for the pool the
 * caller does them alone. Only one thread at a time may use a pool. */
size_t threads_run(Threads *threads, size_t count, size_t grain, Task *task, const void *context);

#endif
