/* An operation's name, a line break and a reply: the result does not depend on how the bytes are split. */
#include "aws/operation.h"
#include "aws/xml.h"
#include "fuzz.h"

#include <string.h>

static cJSON *decode(const AwsMember *shape, const char *bytes, size_t length, size_t piece)
{
    g_autoptr(XmlDecoder) decoder = xml_decoder_new(NULL, shape, false);
    for (size_t at = 0; at < length; at += piece)
        if (!xml_decoder_feed(decoder, bytes + at, MIN(piece, length - at), NULL))
            return NULL;
    return xml_decoder_finish(decoder, NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *text = (const char *)data, *end = memchr(text, '\n', size);
    if (!end)
        return 0;
    g_autofree char *name = g_strndup(text, end - text);
    const AwsOperation *operation = aws_operation_find(name);
    const AwsMember *shape = operation ? operation->reply : aws_error_reply;
    size_t length = text + size - end - 1;
    g_autoptr(cJSON) whole = decode(shape, end + 1, length, length);
    g_autoptr(cJSON) pieced = decode(shape, end + 1, length, 61);
    g_assert_true(json_equal(whole, pieced));
    return 0;
}
