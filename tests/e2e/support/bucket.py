"""Log files of a test's own, in place of those in the demo account's bucket."""

import gzip
from xml.sax.saxutils import escape

from support import demo, fixtures
from support.server import Reply

STEP_FOLDER = f"emr/{fixtures.GROUPS}/steps/{demo.FAILED_STEP}/"
STDERR = STEP_FOLDER + "stderr.gz"


def packed(*members):
    return b"".join(gzip.compress(member, 1) for member in members)


def serve(server, objects):
    """S3 then holds just `objects`, keys to bytes, which the test may go on changing."""

    def listing(call):
        prefix = call.params["Prefix"]
        keys = sorted(key for key in objects if key.startswith(prefix))
        if call.params.get("Delimiter"):
            folders = sorted({prefix + key.removeprefix(prefix).partition("/")[0] + "/" for key in keys})
            rows = [f"<CommonPrefixes><Prefix>{escape(folder)}</Prefix></CommonPrefixes>" for folder in folders]
        else:
            uploaded = "<LastModified>2099-01-01T00:00:00Z</LastModified>"
            rows = [
                f"<Contents><Key>{escape(k)}</Key><Size>{len(objects[k])}</Size>{uploaded}</Contents>" for k in keys
            ]
        server.calls.append(call)
        return Reply(200, f"<ListBucketResult>{''.join(rows)}</ListBucketResult>".encode())

    def download(call):
        server.calls.append(call)
        return Reply(200, objects[call.params["Key"]], "application/gzip")

    server.faults |= {"ListObjectsV2": [listing] * 1000, "GetObject": [download] * 1000}
    return objects
