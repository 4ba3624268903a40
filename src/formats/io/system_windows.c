#include "formats/io/system.h"

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <direct.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <string.h>
#include <sys/stat.h>
#include <windows.h>

/* The C runtime's own splitting of the command line, which no header declares. */
int __wgetmainargs(int *count, wchar_t ***words, wchar_t ***environment, int expand_wildcards, int *new_mode);

typedef wchar_t WidePath[SYSTEM_PATH_ROOM];

/* Sets errno from the last error of Windows. Gives false. */
static bool failed(void)
{
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
    case ERROR_DIRECTORY:
        errno = ENOENT;
        break;
    case ERROR_ACCESS_DENIED:
    case ERROR_SHARING_VIOLATION:
    case ERROR_WRITE_PROTECT:
        errno = EACCES;
        break;
    case ERROR_INSUFFICIENT_BUFFER:
    case ERROR_FILENAME_EXCED_RANGE:
        errno = ENAMETOOLONG;
        break;
    case ERROR_NO_UNICODE_TRANSLATION:
        errno = EILSEQ;
        break;
    case ERROR_DISK_FULL:
        errno = ENOSPC;
        break;
    default:
        errno = EINVAL;
    }
    return false;
}

static bool widen(const char *path, WidePath wide)
{
    return MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, SYSTEM_PATH_ROOM) || failed();
}

static bool narrow(const wchar_t *wide, char text[SYSTEM_PATH_ROOM])
{
    return WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, SYSTEM_PATH_ROOM, NULL, NULL) || failed();
}

/* Windows gives \\?\C:\folder or \\?\UNC\server\folder. Such a path takes no forward slashes, so it is turned
 * into the usual kind. Some virtual drives give none, and have no links either. */
static bool resolve(HANDLE file, const wchar_t *path, char resolved[SYSTEM_PATH_ROOM])
{
    WidePath wide;
    wchar_t *start = wide;
    DWORD length = GetFinalPathNameByHandleW(file, wide, SYSTEM_PATH_ROOM, 0);
    if (length == 0)
        length = GetFullPathNameW(path, SYSTEM_PATH_ROOM, wide, NULL);
    if (length == 0 || length >= SYSTEM_PATH_ROOM)
        return false;
    if (wcsncmp(wide, L"\\\\?\\UNC\\", 8) == 0) {
        start += 6;
        *start = L'\\';
    } else if (wcsncmp(wide, L"\\\\?\\", 4) == 0) {
        start += 4;
    }
    return narrow(start, resolved);
}

/* The C runtime's `stat` refuses a folder whose name ends in a slash, and follows no link. */
bool system_inspect(const char *path, SystemEntry *entry)
{
    WidePath wide;
    if (!widen(path, wide))
        return false;
    HANDLE file =
        CreateFileW(wide, FILE_READ_ATTRIBUTES, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                    OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return failed();
    BY_HANDLE_FILE_INFORMATION facts;
    *entry = (SystemEntry){.kind = ENTRY_SPECIAL};
    if (GetFileType(file) == FILE_TYPE_DISK && GetFileInformationByHandle(file, &facts)) {
        entry->kind = facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? ENTRY_FOLDER : ENTRY_FILE;
        entry->size = (uint64_t)facts.nFileSizeHigh << 32 | facts.nFileSizeLow;
        entry->is_resolved = resolve(file, wide, entry->resolved);
    }
    CloseHandle(file);
    return true;
}

/* A device such as NUL has no attributes, but can be opened. */
bool system_name_is_taken(const char *path)
{
    WidePath wide;
    SystemEntry entry;
    return widen(path, wide) &&
           (GetFileAttributesW(wide) != INVALID_FILE_ATTRIBUTES || system_inspect(path, &entry));
}

bool system_may_write(const char *path)
{
    WidePath wide;
    return widen(path, wide) && _waccess(wide, W_OK) == 0;
}

bool system_set_permissions(const char *path, unsigned permissions)
{
    (void)path;
    (void)permissions;
    return true;
}

int system_open(const char *path, int flags)
{
    WidePath wide;
    return widen(path, wide) ? _wopen(wide, flags | O_BINARY, S_IREAD | S_IWRITE) : -1;
}

FILE *system_open_stream(const char *path, const char *mode)
{
    WidePath wide, wide_mode;
    if (!widen(path, wide) || !widen(mode, wide_mode))
        return NULL;
    /* Windows itself would only deny access. */
    DWORD attributes = GetFileAttributesW(wide);
    if (attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_DIRECTORY) {
        errno = EISDIR;
        return NULL;
    }
    return _wfopen(wide, wide_mode);
}

bool system_sync(int file)
{
    return _commit(file) == 0;
}

/* `rename` refuses to replace a file here. */
bool system_move(const char *from, const char *to)
{
    WidePath wide_from, wide_to;
    return widen(from, wide_from) && widen(to, wide_to) &&
           (MoveFileExW(wide_from, wide_to, MOVEFILE_REPLACE_EXISTING) || failed());
}

bool system_remove(const char *path)
{
    WidePath wide;
    return widen(path, wide) && _wunlink(wide) == 0;
}

bool system_make_folder(const char *path)
{
    WidePath wide;
    return widen(path, wide) && _wmkdir(wide) == 0;
}

bool system_list(const char *path, NameVisitor *visit, void *context)
{
    WidePath wide;
    _WDIR *folder = widen(path, wide) ? _wopendir(wide) : NULL;
    if (!folder)
        return false;
    char name[SYSTEM_PATH_ROOM];
    for (const struct _wdirent *entry = _wreaddir(folder); entry; entry = _wreaddir(folder))
        if (narrow(entry->d_name, name))
            visit(context, name);
    (void)_wclosedir(folder);
    return true;
}

void system_command_line(NameVisitor *visit, void *context)
{
    int count = 0, new_mode = 0;
    wchar_t **words, **environment;
    char word[SYSTEM_PATH_ROOM];
    if (__wgetmainargs(&count, &words, &environment, 0, &new_mode) != 0)
        return;
    for (int i = 0; i < count; i++)
        visit(context, narrow(words[i], word) ? word : "");
}

#endif
