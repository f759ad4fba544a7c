#include "insight/inflater.h"

#include <errno.h>
#include <unistd.h>
#include <zlib.h>

#include "base/error.h"

enum { INPUT_BYTES = 64 * 1024, GZIP_ONLY = 16 };

struct Inflater {
    z_stream stream;
    int fd;
    gint64 consumed;
    bool is_within_member;
};

static void insist(int result)
{
    if (result != Z_OK)
        g_error("zlib: %s", zError(result));
}

Inflater *inflater_new(int fd)
{
    Inflater *inflater = g_new0(Inflater, 1);
    inflater->fd = fd;
    insist(inflateInit2(&inflater->stream, MAX_WBITS + GZIP_ONLY));
    return inflater;
}

Inflater *inflater_copy(Inflater *inflater)
{
    Inflater *copy = g_memdup2(inflater, sizeof *inflater);
    insist(inflateCopy(&copy->stream, &inflater->stream));
    return copy;
}

void inflater_free(gpointer inflater)
{
    inflateEnd(&((Inflater *)inflater)->stream);
    g_free(inflater);
}

bool inflater_read(Inflater *inflater, char *out, gsize size, gsize *filled, GError **error)
{
    Bytef input[INPUT_BYTES];
    ssize_t length = pread(inflater->fd, input, sizeof input, inflater->consumed);
    if (length < 0)
        return error_set(error, "its copy on disk cannot be read: %s", g_strerror(errno));
    z_stream *stream = &inflater->stream;
    stream->next_in = input;
    stream->avail_in = (uInt)length;
    stream->next_out = (Bytef *)out + *filled;
    stream->avail_out = (uInt)(size - *filled);
    int result = Z_OK;
    while (result == Z_OK && stream->avail_out) {
        result = inflate(stream, Z_NO_FLUSH);
        inflater->is_within_member = result != Z_STREAM_END && stream->total_in > 0;
        if (result == Z_STREAM_END)
            result = inflateReset(stream);
    }
    stream->next_in = NULL;
    inflater->consumed += length - stream->avail_in;
    *filled = size - stream->avail_out;
    if (result != Z_OK && result != Z_BUF_ERROR)
        return error_set(error, "%s", stream->msg ? stream->msg : zError(result));
    return length > 0 || !stream->avail_out;
}

gint64 inflater_consumed(const Inflater *inflater)
{
    return inflater->consumed;
}

bool inflater_is_within_member(const Inflater *inflater)
{
    return inflater->is_within_member;
}
