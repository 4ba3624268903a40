#include "base/threads.h"

#include "base/memory.h"

#include <stdatomic.h>

static void serve(Threads *threads);

/* clang-format off */
#if defined(_WIN32)
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

typedef HANDLE Thread;
typedef SRWLOCK Lock;
typedef CONDITION_VARIABLE Signal;

#define LOCK_FRESH SRWLOCK_INIT
#define SIGNAL_FRESH CONDITION_VARIABLE_INIT

static DWORD WINAPI thread_main(void *threads) { serve(threads); return 0; }
static bool thread_start(Thread *thread, Threads *threads) { return (*thread = CreateThread(NULL, 0, thread_main, threads, 0, NULL)) != NULL; }
static void thread_join(Thread thread) { WaitForSingleObject(thread, INFINITE); CloseHandle(thread); }
static void lock_take(Lock *lock) { AcquireSRWLockExclusive(lock); }
static void lock_give(Lock *lock) { ReleaseSRWLockExclusive(lock); }
static void lock_end(Lock *lock) { (void)lock; }
static void signal_wait(Signal *signal, Lock *lock) { SleepConditionVariableSRW(signal, lock, INFINITE, 0); }
static void signal_all(Signal *signal) { WakeAllConditionVariable(signal); }
static void signal_end(Signal *signal) { (void)signal; }
static long processor_count(void) { SYSTEM_INFO info; GetSystemInfo(&info); return (long)info.dwNumberOfProcessors; }
#else
#include <pthread.h>
#include <unistd.h>

typedef pthread_t Thread;
typedef pthread_mutex_t Lock;
typedef pthread_cond_t Signal;

#define LOCK_FRESH PTHREAD_MUTEX_INITIALIZER
#define SIGNAL_FRESH PTHREAD_COND_INITIALIZER

static void *thread_main(void *threads) { serve(threads); return NULL; }
static bool thread_start(Thread *thread, Threads *threads) { return pthread_create(thread, NULL, thread_main, threads) == 0; }
static void thread_join(Thread thread) { pthread_join(thread, NULL); }
static void lock_take(Lock *lock) { pthread_mutex_lock(lock); }
static void lock_give(Lock *lock) { pthread_mutex_unlock(lock); }
static void lock_end(Lock *lock) { pthread_mutex_destroy(lock); }
static void signal_wait(Signal *signal, Lock *lock) { pthread_cond_wait(signal, lock); }
static void signal_all(Signal *signal) { pthread_cond_broadcast(signal); }
static void signal_end(Signal *signal) { pthread_cond_destroy(signal); }
static long processor_count(void) { return sysconf(_SC_NPROCESSORS_ONLN); }
#endif
/* clang-format on */

typedef struct {
    Task *task;
    const void *context;
    size_t count, grain;
    atomic_size_t next, sum;
} Loop;

/* The lock guards all but the list of workers. A loop lives on its caller's stack: workers may join it only
 * while `loop` is set, and the caller waits for those that did, never for one that is slow to wake. */
struct Threads {
    Lock lock;
    Signal posted, finished;
    Loop *loop;
    int busy;
    bool closing;
    int worker_count;
    Thread workers[THREAD_LIMIT];
};

static void take_items(Loop *loop)
{
    size_t sum = 0, first;
    while ((first = atomic_fetch_add(&loop->next, loop->grain)) < loop->count) {
        size_t last = loop->count - first > loop->grain ? first + loop->grain : loop->count;
        sum += loop->task(loop->context, first, last);
    }
    atomic_fetch_add(&loop->sum, sum);
}

static void serve(Threads *threads)
{
    lock_take(&threads->lock);
    while (!threads->closing) {
        Loop *loop = threads->loop;
        if (!loop) {
            signal_wait(&threads->posted, &threads->lock);
            continue;
        }
        threads->busy++;
        lock_give(&threads->lock);
        take_items(loop);
        lock_take(&threads->lock);
        threads->loop = NULL;
        if (--threads->busy == 0)
            signal_all(&threads->finished);
    }
    lock_give(&threads->lock);
}

int threads_available(void)
{
    long count = processor_count();
    return count < 1 ? 1 : count > THREAD_LIMIT ? THREAD_LIMIT : (int)count;
}

Threads *threads_create(int count)
{
    assert(count >= 1 && count <= THREAD_LIMIT);
    Threads *threads = memory_allocate(1, sizeof *threads);
    if (!threads)
        return NULL;
    *threads = (Threads){.lock = LOCK_FRESH, .posted = SIGNAL_FRESH, .finished = SIGNAL_FRESH};
    for (; threads->worker_count < count - 1; threads->worker_count++) {
        if (!thread_start(&threads->workers[threads->worker_count], threads)) {
            threads_destroy(threads);
            return NULL;
        }
    }
    return threads;
}

void threads_destroy(Threads *threads)
{
    lock_take(&threads->lock);
    threads->closing = true;
    signal_all(&threads->posted);
    lock_give(&threads->lock);
    for (int i = 0; i < threads->worker_count; i++)
        thread_join(threads->workers[i]);
    signal_end(&threads->posted);
    signal_end(&threads->finished);
    lock_end(&threads->lock);
    memory_free(threads);
}

size_t threads_run(Threads *threads, size_t count, size_t grain, Task *task, const void *context)
{
    if (!threads || threads->worker_count == 0 || count <= grain)
        return task(context, 0, count);
    Loop loop = {.task = task, .context = context, .count = count, .grain = grain};
    lock_take(&threads->lock);
    threads->loop = &loop;
    signal_all(&threads->posted);
    lock_give(&threads->lock);
    take_items(&loop);
    lock_take(&threads->lock);
    threads->loop = NULL;
    while (threads->busy > 0)
        signal_wait(&threads->finished, &threads->lock);
    lock_give(&threads->lock);
    return atomic_load(&loop.sum);
}
