"""boto3 and moto: an independent client and an independent server."""

import functools
import http.client
import logging

import boto3
from botocore.config import Config


@functools.cache
def _session():
    return boto3.Session("ENVKEY", "env-secret", region_name="us-east-1")


def client(url, service):
    """A boto3 client of the loopback server at `url`."""
    config = Config(retries={"total_max_attempts": 1}, proxies={}, s3={"addressing_style": "path"})
    return _session().client(service, endpoint_url=url, config=config)


class Moto:
    def __enter__(self):
        from moto.server import ThreadedMotoServer  # slow to import, and few tests need it

        logging.getLogger("werkzeug").setLevel(logging.ERROR)
        self._server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
        self._server.start()
        self._port = self._server.get_host_and_port()[1]
        self.url = f"http://127.0.0.1:{self._port}"
        return self

    def __exit__(self, *error):
        self._server.stop()

    def client(self, service):
        return client(self.url, service)

    def reset(self):
        connection = http.client.HTTPConnection("127.0.0.1", self._port)
        connection.request("POST", "/moto-api/reset")
        assert connection.getresponse().status == 200
        connection.close()
