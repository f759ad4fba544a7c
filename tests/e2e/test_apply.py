"""Consent, saved plans, the actions, and what an apply says of its progress."""

import json

import pytest

from support import demo
from support.account import AwsError
from support.fixtures import CORE, GROUPS, INSTANCE
from support.matching import matches
from support.server import Reply
from support.wire import JSON_TYPE, encode_xml

CORE_TO_5 = ("--set", "core_instance_group.instance_count=5")
CORE_TO_1 = ("--set", "core_instance_group.instance_count=1")
PASSWORD = "javax.jdo.option.ConnectionPassword"
SECRET_SPEC = {
    "core_instance_group": {"configurations": [{"Classification": "hive-site", "Properties": {PASSWORD: "hunter2"}}]}
}


def operations(server):
    return [call.operation for call in server.writes]


def core_group(server):
    return next(group for group in server.live["Clusters"][GROUPS]["InstanceGroups"] if group["Id"] == CORE)


@pytest.mark.parametrize(
    ("args", "advice"),
    [
        (("apply", GROUPS, *CORE_TO_5), "add --yes"),
        (("apply", GROUPS, *CORE_TO_1, "--allow", "disruptive"), "add --yes"),
        (("apply", GROUPS, *CORE_TO_1, "--yes", "--allow", "replace,destroy"), "--allow disruptive"),
        (("apply", GROUPS, *CORE_TO_5, "--yes", "--allow", "all"), 'not "all"'),
        (("apply", GROUPS, "--set", "name=other", "--yes"), "--allow replace"),
        (("terminate", GROUPS, "--yes", "--allow", "disruptive"), "--allow destroy"),
        (("stop", INSTANCE, "--yes"), "--allow disruptive"),
        (("stop", INSTANCE, "--yes", "--allow", "disruptive", "--read-only"), "read-only"),
    ],
)
def test_nothing_is_sent_without_the_consent_it_needs(emrald, server, args, advice):
    assert advice in emrald.run(*args, input="yes\n", status=1).stderr
    assert not server.writes


@pytest.mark.parametrize(
    ("edits", "question", "keys", "sent"),
    [
        (CORE_TO_5, "[y/N]", ("y", "Enter"), 1),
        (CORE_TO_5, "[y/N]", ("Enter",), 0),
        (CORE_TO_5, "[y/N]", ("C-d",), 0),
        (CORE_TO_1, "type the name", ("yes", "Enter"), 0),
        (CORE_TO_1, "type the name", ("nightly-etl", "Enter"), 1),
    ],
)
def test_a_prompt_takes_only_its_own_answer(terminal, server, edits, question, keys, sent):
    shown = terminal("apply", GROUPS, *edits, "--no-wait")
    shown.wait_for(question)
    assert shown.keys(*keys).wait_exit() == 1 - sent
    assert len(server.writes) == sent


def test_a_change_made_during_the_prompt_sends_nothing(terminal, server):
    shown = terminal("apply", GROUPS, *CORE_TO_5)
    shown.wait_for("[y/N]")
    core_group(server).update(RequestedInstanceCount=8, RunningInstanceCount=8)
    assert shown.keys("y", "Enter").wait_exit() == 1
    assert "8 → 5" in shown.screen()
    assert not server.writes


def test_credentials_that_change_account_during_the_prompt_send_nothing(terminal, server):
    shown = terminal("apply", GROUPS, *CORE_TO_5)
    shown.wait_for("[y/N]")
    other = encode_xml("sts", "GetCallerIdentity", {"Account": "999999999999", "Arn": "arn:aws:iam::999999999999:root"})
    server.faults["GetCallerIdentity"] = [Reply(200, other.encode())]
    assert shown.keys("y", "Enter").wait_exit() == 1
    assert "999999999999" in shown.screen()
    assert not server.writes


@pytest.mark.parametrize("faults", [[None, "deny"], ["500"] * 40], ids=["since-the-review", "for-now"])
def test_a_step_is_not_added_while_earlier_ones_cannot_be_read(emrald, server, faults):
    server.faults["ListSteps"] = list(faults)
    step = {"step": [{"name": "Load", "hadoop_jar_step": {"jar": "load.jar"}}]}
    said = emrald.run("apply", GROUPS, "-f", "-", "--yes", input=json.dumps(step), status=1).stderr
    assert "ListSteps" in said
    assert not server.writes


def test_a_saved_plan_is_applied_once_and_only_where_it_was_made(emrald, server):
    plan = emrald.json("plan", GROUPS, *CORE_TO_5, "--json", "--read-only")
    apply = ("apply", "--plan", "plan.json", "--yes", "--no-wait")
    for altered, cause in [
        ({"account": "999999999999"}, "account 999999999999"),
        ({"region": "eu-west-1"}, "region eu-west-1"),
        ({"format": 2}, "newer emrald"),
        ({"edits": {"core_instance_group": {"instance_count": 6}}}, "differ"),
    ]:
        emrald.write("plan.json", plan | altered)
        assert cause in emrald.run(*apply, status=1).stderr
    emrald.write("plan.json", plan | {"calls": [{"service": "emr", "operation": "TerminateJobFlows", "params": {}}]})
    emrald.run(*apply)
    emrald.run(*apply, status=1)
    assert operations(server) == ["ModifyInstanceGroups"]


def test_a_saved_plan_asks_again_for_its_secret(emrald, server, terminal):
    saved = emrald.run("plan", GROUPS, "-f", emrald.write("spec.json", SECRET_SPEC), "--json").stdout
    assert "hunter2" not in saved
    emrald.write("plan.json", saved)
    apply = ("apply", "--plan", "plan.json", "--yes", "--allow", "disruptive", "--no-wait")
    assert PASSWORD in emrald.run(*apply, status=1).stderr
    shown = terminal(*apply)
    shown.wait_for("Secret for")
    assert shown.keys("hunter2", "Enter").wait_exit() == 0
    assert "hunter2" not in shown.screen()
    assert ["hunter2" in json.dumps(call.params) for call in server.writes] == [True]


def test_a_secret_that_aws_quotes_back_is_not_stored(emrald, server):
    server.faults["ModifyInstanceGroups"] = [AwsError("ValidationException", "hunter2 is too short")]
    edits = ("-f", emrald.write("spec.json", SECRET_SPEC))
    result = emrald.run("apply", GROUPS, *edits, "--yes", "--allow", "disruptive", "--json", status=1).stdout
    stored = "".join(path.read_text() for path in (emrald.home / ".local").rglob("*.json"))
    for text in (result, stored):
        assert "is too short" in text
        assert "hunter2" not in text


def test_json_tells_each_call_s_result_and_new_ids(emrald, demo_server):
    group = {"task_instance_group": [{"name": "extra", "instance_type": "c5.xlarge", "instance_count": 1}]}
    result = emrald.json("apply", GROUPS, "-f", "-", "--yes", "--json", input=json.dumps(group))
    made = demo_server.client("emr").list_instance_groups(ClusterId=GROUPS)["InstanceGroups"]
    extra = next(group for group in made if group["Name"] == "extra")
    assert extra["Status"]["State"] == "RUNNING"
    call = {"operation": "AddInstanceGroups", "state": "done", "ids": [extra["Id"]]}
    assert matches({"outcome": "done", "errors": [], "calls": [call]}, result)


def test_json_tells_why_nothing_was_sent(emrald, server):
    refused = emrald.json("apply", GROUPS, "--set", "nmae=x", "--yes", "--json", status=1)
    assert matches({"outcome": "refused", "calls": [], "errors": [{"path": "nmae"}]}, refused)
    assert emrald.json("apply", GROUPS, *CORE_TO_5, "--json", status=1)["outcome"] == "declined"
    assert emrald.json("apply", GROUPS, "--json")["outcome"] == "done"


def test_calls_that_block_nothing_are_all_sent_before_any_wait(emrald, demo_server):
    demo_server.speed(0)
    child = emrald.start("apply", GROUPS, *CORE_TO_5, "--set", "step_concurrency_level=2", "--yes")
    demo_server.wait_for("ModifyInstanceGroups")
    demo_server.wait_for("ModifyCluster")
    demo_server.faults["ListInstanceGroups"] = ["deny"]
    assert child.poll() is None
    demo_server.advance()
    assert "Applied" in child.communicate()[0]


def test_a_wait_gives_up_on_a_value_that_never_shows(emrald, server):
    emrald.write(".config/emrald/settings.cfg", "read_lag_seconds = 1;")
    server.faults["ModifyInstanceGroups"] = [Reply(200, b"{}", JSON_TYPE)]
    assert "does not show" in emrald.run("apply", GROUPS, *CORE_TO_5, "--yes", status=1).stderr


def test_a_wait_that_cannot_read_says_so(emrald, server):
    emrald.write(".config/emrald/settings.cfg", "read_lag_seconds = 1;")
    server.faults["ModifyInstanceGroups"] = [lambda call: server.faults.update(DescribeCluster=["deny"] * 40)]
    result = emrald.json("apply", GROUPS, *CORE_TO_5, "--yes", "--json", status=1)
    assert matches({"outcome": "unknown", "error": lambda said: "The last read failed" in said}, result)


def test_a_start_is_not_sent_until_a_read_shows_that_the_stop_has_ended(emrald, server):
    emrald.write(".config/emrald/settings.cfg", "read_lag_seconds = 1;")
    server.live["Instances"][0]["State"] = {"Name": "stopping", "Code": 64}
    server.faults["DescribeInstances"] = [None, None] + ["deny"] * 40
    assert "It was not sent" in emrald.run("start", INSTANCE, "--yes", status=1).stderr
    assert not server.writes


def test_a_reboot_whose_reply_is_lost_stays_unknown(emrald, server):
    server.faults["RebootInstances"] = ["drop"]
    assert emrald.json("reboot", INSTANCE, "--yes", "--allow", "disruptive", "--json", status=1)["outcome"] == "unknown"
    assert operations(server) == ["RebootInstances"]


def test_a_cancel_that_fails_within_a_success_reply_is_a_failure(emrald, demo_server):
    refusal = {"CancelStepsInfoList": [{"StepId": demo.PENDING_STEP, "Status": "FAILED", "Reason": "Not now."}]}
    demo_server.faults["CancelSteps"] = [Reply(200, json.dumps(refusal).encode(), JSON_TYPE)]
    consent = ("--yes", "--allow", "disruptive", "--no-wait")
    result = emrald.json("cancel-step", demo.BUSY, demo.PENDING_STEP, *consent, "--json", status=1)
    assert result["outcome"] == "failed"
    assert "Not now." in result["error"]


def test_a_failed_start_offers_the_old_type_back(emrald, demo_server):
    consent = ("--yes", "--allow", "disruptive")
    said = emrald.run("apply", INSTANCE, "--set", f"instance_type={demo.SOLD_OUT_TYPE}", *consent, status=1).stderr
    assert "InsufficientInstanceCapacity" in said
    way_back = said.partition("To go back: echo '")[2].partition("'")[0]
    emrald.run("apply", INSTANCE, "-f", "-", *consent, input=way_back)
    instance = demo_server.client("ec2").describe_instances(InstanceIds=[INSTANCE])["Reservations"][0]["Instances"][0]
    assert (instance["InstanceType"], instance["State"]["Name"]) == ("m5.large", "running")
    assert "Unfinished" not in emrald.run("list", "subnets").stderr


def test_apply_says_how_to_grow_the_file_system(emrald):
    printed = emrald.run("--demo", "apply", INSTANCE, "--set", "root_block_device.volume_size=100", "--yes").stdout
    assert "growpart" in printed


@pytest.mark.parametrize(
    ("args", "sent"),
    [
        (("terminate", demo.IDLE), ["TerminateJobFlows"]),
        (("cancel-step", demo.BUSY, demo.PENDING_STEP), ["CancelSteps"]),
        (("grow-volumes", GROUPS, "core", "64 GiB"), ["ModifyVolume"] * 4),
        (("start", demo.STOPPED), ["StartInstances"]),
        (("stop", INSTANCE), ["StopInstances"]),
        (("reboot", INSTANCE), ["RebootInstances"]),
    ],
)
def test_an_action_can_be_planned_by_an_inspector_and_run(emrald, demo_server, args, sent):
    plan = emrald.json(*args, "--dry-run", "--json", "--read-only")
    assert [call["operation"] for call in plan["calls"]] == sent
    emrald.run("apply", "--plan", emrald.write("plan.json", plan), "--yes", "--allow", "disruptive,destroy")
    assert operations(demo_server) == sent


def test_end_nodes_ends_those_chosen(emrald, demo_server):
    def nodes():
        return {node["id"]: node["group_id"] for node in emrald.json("list", "nodes", GROUPS, "--json")}

    before = nodes()
    chosen = next(node for node, group in before.items() if "TASK" in group)
    emrald.run("end-nodes", GROUPS, chosen, "--yes", "--allow", "disruptive")
    assert set(before) - set(nodes()) == {chosen}
