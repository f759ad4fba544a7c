#include "state/lock.h"

#include "base/file.h"
#include "state/store.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

struct Lock {
    int fd;
};

/* A name stands for one byte of a single empty file, so no lock files pile up. */
static struct flock byte_of(const char *name)
{
    /* Each process has a demo account of its own. */
    g_autofree char *scoped = g_strdup_printf("%d/%s", store_is_demo() ? getpid() : 0, name);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, scoped, -1);
    digest[sizeof(off_t) * 2 - 1] = '\0';
    return (struct flock){.l_type = F_WRLCK, .l_start = (off_t)g_ascii_strtoull(digest, NULL, 16), .l_len = 1};
}

Lock *lock_take(const char *name, GError **error)
{
    g_autofree char *path = store_folder("locks");
    if (!file_make_parents(path, error))
        return NULL;
    struct flock byte = byte_of(name);
    int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (fd < 0 || fcntl(fd, F_OFD_SETLK, &byte) != 0) {
        int cause = errno;
        g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(cause), "cannot lock %s: %s", path, g_strerror(cause));
        if (fd >= 0)
            close(fd);
        return NULL;
    }
    Lock *lock = g_new(Lock, 1);
    lock->fd = fd;
    return lock;
}

void lock_release(Lock *lock)
{
    close(lock->fd);
    g_free(lock);
}

bool lock_is_held(const char *name)
{
    g_autofree char *path = store_folder("locks");
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    struct flock byte = byte_of(name);
    bool held = fcntl(fd, F_OFD_GETLK, &byte) == 0 && byte.l_type != F_UNLCK;
    close(fd);
    return held;
}
