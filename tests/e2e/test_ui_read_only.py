"""Read-only mode, as the screens keep it."""

import json
import string

import pytest

from support import demo, fixtures
from support.screens import review, select

ESC, DOWN = "\x1b", "\x1b[B"
NAMED = [ESC + code for code in ("[A", "[B", "[C", "[D", "[H", "[F", "[5~", "[6~", "[3~", "[Z")]
# All but those that quit or suspend.
KEYS = [c for c in map(chr, range(1, 128)) if c not in "q\x03\x1a" and c not in string.digits[5:]] + NAMED


def opened(target):
    return f":\x1b[200~{target}\x1b[201~\rU"


# How to get there from the lists, and what shows that it worked.
SCREENS = {
    "clusters": ("1", "[1 Clusters]"),
    "instances": ("2", "[2 Instances]"),
    "volumes": ("3", "[3 Volumes]"),
    "subnets": ("4", "[4 Subnets]"),
    "overview": (opened(demo.BUSY), "Settings"),
    "hardware": (opened(demo.BUSY) + "\t" + DOWN, "asked for"),
    "steps": (opened(demo.BUSY) + "\t\t", "PENDING"),
    "nodes": (opened(demo.BUSY) + "\t\t\tG", "Private name"),
    "network": (opened(demo.BUSY) + "\x1b[Z" * 3, "Subnets"),
    "configuration": (opened(demo.BUSY) + "\x1b[Z" * 2, "Set at launch"),
    "timeline": (opened(demo.BUSY) + "\x1b[Z", "DETAIL"),
    "logs": (opened(demo.BUSY) + "l", "[stderr]"),
    "charts": (opened(demo.BUSY) + "m", "YARN memory"),
    "instance": (opened(fixtures.INSTANCE), "(root)"),
    "volume": (opened(fixtures.ROOT), "Attached to"),
    "form": (opened(fixtures.ROOT) + "e", "impact of a change"),
    "review": (opened(fixtures.ROOT) + "e99\rp", "1 in place"),
    "history": ("H", "Nothing has been applied"),
    "attention": ("!", "cheaper as gp3"),
}


@pytest.mark.parametrize("name", SCREENS)
def test_no_key_writes(terminal, demo_server, name):
    way, sign = SCREENS[name]
    term = terminal("--read-only")
    term.wait_for("READ-ONLY", fixtures.OWNER, "nightly-etl")
    # The first visit reads what the screen needs, so that no later key finds it still loading.
    if way.startswith(":"):
        term.type(way.partition("\r")[0] + "\r").wait_for("▸", " › ")
    term.type(ESC * 2 + way).wait_for(sign)
    for start in range(0, len(KEYS), 16):
        # After each key, those that would apply and agree; then the way back, and a mark that all were taken.
        term.type("".join(key + "Ay" + ESC * 4 + way for key in KEYS[start : start + 16]))
        term.type(f":mark-{start}").wait_for(f"mark-{start}")
        term.keys("Escape").wait_for(sign)
    assert demo_server.writes == []
    assert term.keys("q").wait_exit() == 0


def test_an_inspector_prepares_a_plan_for_someone_else(terminal, emrald, demo_server):
    term = select(terminal("--read-only", fixtures.ROOT), "Size")
    review(term.keys("e").type("64").keys("Enter"), "8 GiB → 64 GiB", "A apply (read-only)")
    term.keys("A").wait_for('Read-only, so "apply" is off')
    term.keys("v").wait_for("aws ec2 modify-volume")
    term.keys("Escape", "s").type("grow.json").keys("Enter").wait_for("emrald apply --plan")
    term.keys("s").type("grow.json").keys("Enter").wait_for("exists already")
    assert json.loads((emrald.home / "grow.json").read_text())["edits"] == {"size": 64}
    assert demo_server.writes == []
    emrald.run("apply", "--plan", "grow.json", "--yes")
    assert [call.operation for call in demo_server.writes] == ["ModifyVolume"]
