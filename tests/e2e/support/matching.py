"""Comparing JSON with a pattern, and waiting for a condition."""

import time

ABSENT = "<absent>"
PATIENCE = 40  # seconds; only a failing test waits this long


class AnyOrder(list):
    """A list whose order carries no meaning."""


def matches(wanted, got):
    """Objects match on the keys that `wanted` names, lists item by item, and a function when it returns true."""
    if callable(wanted):
        return wanted(got)
    if isinstance(wanted, dict):
        return isinstance(got, dict) and all(matches(v, got.get(k, ABSENT)) for k, v in wanted.items())
    if isinstance(wanted, list | tuple):
        if not isinstance(got, list | tuple) or len(wanted) != len(got):
            return False
        if isinstance(wanted, AnyOrder):
            return all(any(matches(w, g) for g in got) for w in wanted)
        return all(map(matches, wanted, got))
    return wanted == got


def wait_until(condition, failure=lambda: "the condition never held", timeout=PATIENCE):
    """Returns the first true value of `condition()`, or fails with the text of `failure()`."""
    __tracebackhide__ = True
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, failure()
        time.sleep(0.02)
    return value
