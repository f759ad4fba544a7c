/* Decodes XML into typed JSON as it streams in, keeping only what a shape names. */
#pragma once

#include "aws/shape.h"
#include "base/json.h"

typedef struct XmlDecoder XmlDecoder;

/* `root` is the name that the document's element must have, or NULL for any. `shape` may be NULL. */
XmlDecoder *xml_decoder_new(const char *root, const AwsMember *shape, bool brief);
void xml_decoder_free(XmlDecoder *decoder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(XmlDecoder, xml_decoder_free)

/* After a failure the decoder can only be freed. */
bool xml_decoder_feed(XmlDecoder *decoder, const char *bytes, gsize length, GError **error);

/* The document, which the caller frees; an error unless it was whole. */
cJSON *xml_decoder_finish(XmlDecoder *decoder, GError **error);
