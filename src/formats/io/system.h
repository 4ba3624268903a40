/* The system's calls that take a path. Paths are UTF-8 everywhere, though Windows itself wants UTF-16. Each
 * gives false or -1 and sets errno, as its POSIX namesake does. */
#ifndef CAROM_IO_SYSTEM_H
#define CAROM_IO_SYSTEM_H

#include "base/base.h"

#include <stdio.h>

enum { SYSTEM_PATH_ROOM = 4096 };

typedef enum { ENTRY_FILE, ENTRY_FOLDER, ENTRY_SPECIAL } EntryKind;

typedef struct {
    EntryKind kind;
    uint64_t size;
    unsigned permissions; /* as chmod takes them; Windows has none */
    bool is_resolved;     /* false where the path leads to something without a name, such as a pipe */
    char resolved[SYSTEM_PATH_ROOM]; /* the absolute path, without links */
} SystemEntry;

typedef void NameVisitor(void *context, const char *name);

/* Follows links. */
bool system_inspect(const char *path, SystemEntry *entry);

/* Whether anything has this name, be it a link that leads nowhere. */
bool system_name_is_taken(const char *path);

bool system_may_write(const char *path);
bool system_set_permissions(const char *path, unsigned permissions);

/* Both open a file as bytes, without a translation of line ends. `mode` has the "b". */
int system_open(const char *path, int flags);
FILE *system_open_stream(const char *path, const char *mode);

/* Waits until what was written is on the disk. */
bool system_sync(int file);

/* Takes the place of any file at `to`. */
bool system_move(const char *from, const char *to);
bool system_remove(const char *path);
bool system_make_folder(const char *path);

/* Visits each name in a folder, in no order, "." and ".." among them. */
bool system_list(const char *path, NameVisitor *visit, void *context);

/* Visits the words of the process's command line, where `main` does not get them as UTF-8: on Windows. */
void system_command_line(NameVisitor *visit, void *context);

#endif
