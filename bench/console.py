"""The UI on a bare pseudo-terminal. The tests' tmux would add its own delay, and hide the bytes."""

import os
import select
import termios
import time
from pathlib import Path

import pyte

from support.matching import PATIENCE

COLUMNS, LINES = 120, 40
# A frame is over when nothing has followed it for this long.
FRAME_GAP = 0.001
# Emulating a frame is slow, so for this long after a key the frames are only gathered and timed.
UNDISTURBED = 0.02


class Screen(pyte.Screen):
    """Adds the two scrolling commands that pyte lacks."""

    def _scroll(self, edge, step, count):
        line, self.cursor.y = self.cursor.y, (self.margins or (0, self.lines - 1))[edge]
        for _ in range(count or 1):
            step()
        self.cursor.y = line

    def scroll_up(self, count=1):
        self._scroll(1, self.index, count)

    def scroll_down(self, count=1):
        self._scroll(0, self.reverse_index, count)

    def text(self):
        return "\n".join("".join(self.buffer[y][x].data for x in range(self.columns)) for y in range(self.lines))


class Stream(pyte.ByteStream):
    csi = pyte.ByteStream.csi | {"S": "scroll_up", "T": "scroll_down"}
    events = pyte.ByteStream.events | {"scroll_up", "scroll_down"}


class Console:
    """`text` is the screen, and `received` counts the bytes that drew it."""

    def __init__(self, emrald, *args):
        self._screen = Screen(COLUMNS, LINES)
        self._stream = Stream(self._screen)
        self.text, self.received = "", 0
        self._line, far_end = os.openpty()
        termios.tcsetwinsize(self._line, (LINES, COLUMNS))
        self._asked_at = time.monotonic()
        self._child = emrald.start(*args, env={"TERM": "tmux-256color"}, stdin=far_end, stdout=far_end, stderr=far_end)
        os.close(far_end)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self._child.kill()
        self._child.wait()
        os.close(self._line)

    def _gather(self, patience):
        """What comes next, as frames: when the last byte of each came, and its bytes."""
        frames = []
        while select.select([self._line], [], [], patience)[0]:
            data, now = os.read(self._line, 65536), time.monotonic()
            if frames and now - frames[-1][0] < FRAME_GAP:
                data = frames.pop()[1] + data
            frames.append((now, data))
            patience = max(FRAME_GAP, self._asked_at + UNDISTURBED - now)
        return frames

    def read(self, patience):
        """Takes in the frames that come next. Returns when each came, and the screen after it."""
        screens = []
        for came_at, data in self._gather(patience):
            self.received += len(data)
            self._stream.feed(data)
            self.text = self._screen.text()
            screens.append((came_at, self.text))
        return screens

    def until(self, condition, patience=PATIENCE):
        """The seconds from the last key, or the start, to the frame that holds a text or satisfies a function."""
        holds = condition if callable(condition) else lambda text: condition in text
        while time.monotonic() < self._asked_at + patience:
            for came_at, text in self.read(1):
                if holds(text):
                    return came_at - self._asked_at
        raise TimeoutError(f"waited in vain for {condition!r}:\n{self.text}")

    def send(self, key):
        self._asked_at = time.monotonic()
        os.write(self._line, key.encode())

    def press(self, key, condition, patience=PATIENCE):
        self.send(key)
        return self.until(condition, patience)

    def peak_mib(self):
        return int(Path(f"/proc/{self._child.pid}/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024

    def cpu_seconds(self):
        return int(Path(f"/proc/{self._child.pid}/schedstat").read_text().split()[0]) / 1e9
