"""A cluster's timeline."""

from support import fixtures
from support.screens import open_tab, select


def test_it_has_applies_steps_and_groups_and_leads_to_a_steps_logs(terminal, demo_server, emrald):
    emrald.run("apply", fixtures.GROUPS, "--set", "task_instance_group[burst].instance_count=4", "--yes", "--no-wait")
    term = open_tab(terminal("--read-only", fixtures.GROUPS, size=(200, 50)), "Timeline")
    screen = term.wait_for("apply by", "Resize", "FAILED", "task group burst", "STARTING")
    assert screen.index("apply by") < screen.index("FAILED") < screen.index("STARTING")
    select(term, "FAILED").keys("Enter").wait_for("[stderr]", "Container killed")


def test_it_does_without_steps_that_cannot_be_read(terminal, demo_server):
    demo_server.faults["ListSteps"] = ["deny"] * 9
    open_tab(terminal(fixtures.GROUPS), "Timeline").wait_for("elasticmapreduce:ListSteps", "core group")


def test_its_tab_is_in_sight_in_the_narrowest_window(terminal):
    term = terminal("--demo", fixtures.GROUPS, size=(60, 14))
    term.wait_for("[Overview]")
    term.keys("BTab").wait_for("[Timeline]", "FAILED")
