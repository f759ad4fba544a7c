"""Runs the built program as a user would, in a scratch home."""

import json
import os
import socket
import subprocess
from pathlib import Path

from support.matching import PATIENCE

SANITIZER_EXIT = 99


def binary():
    default = Path(__file__).parents[3] / "build" / "test" / "emrald"
    path = Path(os.environ.get("EMRALD", default)).absolute()
    assert path.is_file(), f"{path} is not built: run scripts/test, or name the program in $EMRALD"
    return path


def aws_environment(url):
    """Points every AWS client at `url`; the proxy settings catch a request that strays."""
    return {
        "http_proxy": url,
        "https_proxy": url,
        "no_proxy": "127.0.0.1",
        "AWS_ENDPOINT_URL": url,
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_EC2_METADATA_SERVICE_ENDPOINT": url,
        "AWS_REGION": "us-east-1",
        "AWS_ACCESS_KEY_ID": "ENVKEY",
        "AWS_SECRET_ACCESS_KEY": "env-secret",
    }


def _sanitizer_environment(log):
    # GCC's UBSan ignores log_path beside ASan, so the exit status tells of its reports.
    ours = f"halt_on_error=1:exitcode={SANITIZER_EXIT}:log_path={log}"
    return {name: f"{os.environ.get(name, '')}:{ours}" for name in ("ASAN_OPTIONS", "UBSAN_OPTIONS")}


class Emrald:
    """`home` is HOME and the working directory. `env` may be changed; there and in `env=`, None unsets a variable.

    Until `use` names a server, AWS is a loopback port that refuses connections.
    """

    def __init__(self, folder):
        self.binary = binary()
        self.home, self._reports = folder / "home", folder / "sanitizer"
        self.home.mkdir(parents=True)
        self._reports.mkdir()
        self._children = []
        self._nowhere = socket.socket()
        self._nowhere.bind(("127.0.0.1", 0))
        self.env = {"PATH": os.environ["PATH"], "HOME": str(self.home), "LANG": "C.UTF-8"}
        self.env |= _sanitizer_environment(self._reports / "report")
        self.use(f"http://127.0.0.1:{self._nowhere.getsockname()[1]}")

    def __enter__(self):
        return self

    def __exit__(self, *error):
        for child in self._children:
            with child:
                child.kill()
        self._nowhere.close()
        reports = "".join(path.read_text(errors="replace") for path in self._reports.iterdir())
        assert not reports, reports
        assert SANITIZER_EXIT not in [child.returncode for child in self._children], "a sanitizer ended the program"

    def use(self, url):
        self.env |= aws_environment(url)

    def environment(self, env=None):
        return {name: value for name, value in (self.env | (env or {})).items() if value is not None}

    def write(self, name, content):
        """Writes bytes, text, or anything else as JSON, under the home. Returns the path."""
        if not isinstance(content, str | bytes):
            content = json.dumps(content)
        path = self.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def start(self, *args, env=None, **options):
        """A Popen with text pipes and no controlling terminal. It is killed when the test ends."""
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        options = {**pipes, "cwd": self.home, "errors": "replace", "start_new_session": True, **options}
        self._children.append(subprocess.Popen([self.binary, *args], env=self.environment(env), **options))
        return self._children[-1]

    def run(self, *args, status=0, input="", env=None, timeout=PATIENCE):
        """Runs a subcommand, which must exit with `status` (None for any). Returns the CompletedProcess."""
        __tracebackhide__ = True
        child = self.start(*args, env=env)
        stdout, stderr = child.communicate(input, timeout)
        said = f"`emrald {' '.join(map(str, args))}` exited {child.returncode}:\n{stderr[-3000:]}{stdout[-3000:]}"
        assert child.returncode >= 0 and child.returncode != SANITIZER_EXIT, said
        assert status in (None, child.returncode), said
        return subprocess.CompletedProcess(args, child.returncode, stdout, stderr)

    def json(self, *args, **options):
        """As `run`, returning standard output parsed."""
        __tracebackhide__ = True
        return json.loads(self.run(*args, **options).stdout)
