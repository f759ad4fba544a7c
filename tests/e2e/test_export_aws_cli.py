"""The real AWS CLI accepts the commands that are printed, and sends what emrald would."""

import json
import subprocess

import pytest

from support import fixtures, rich
from support.fixtures import DATA_1, FLEETS, GROUPS, INSTANCE, SG_MASTER, SG_WEB

SECRET = "javax.jdo.option.ConnectionPassword"


def export(emrald, target, *args):
    return emrald.run("export", target, "--format", "aws-cli", *args).stdout


def run_script(emrald, script, status=0, **variables):
    env = emrald.environment(variables)
    done = subprocess.run(["sh", "-c", script], cwd=emrald.home, env=env, capture_output=True, text=True, timeout=300)
    assert (done.returncode != 0) == status, done.stderr + script
    assert not (emrald.home / "owned").exists()


def saved_calls(emrald, term):
    """The script behind `v` in the review that is opening."""
    term.wait_for("Review ·", "AWS calls")
    term.wait_gone("checking with AWS")
    term.keys("v").wait_for("AWS calls, in order")
    term.keys("s", "Enter").wait_for("Saved as")
    return (emrald.home / "calls.sh").read_text()


def script_for(emrald, terminal, target, edits):
    """Stages `edits` through the editor."""
    source = emrald.write("edits.json", edits)
    term = terminal(target, env={"EDITOR": f"cp {source}"})
    term.wait_for(target, "updated")
    term.keys("E").wait_for("Keep or clear?")
    return saved_calls(emrald, term.keys("Enter"))


def launch_of(emrald, server, target):
    """What `emrald` itself sends for an untouched copy, less the tag that is new each time."""
    plan = emrald.json("plan", target, "--set", "name=copy", "--json")
    params = plan["calls"][0]["params"] | {"Name": server.live["Clusters"][target]["Cluster"]["Name"]}
    params["Tags"] = [tag for tag in params["Tags"] if tag["Key"] != "emrald:launch-id"]
    return params


@pytest.mark.peers
def test_a_cluster_of_fleets_is_launched_as_the_planner_would(emrald, server):
    rich.enrich_fleets(server.live)
    server.live["Clusters"][FLEETS]["InstanceFleets"][2]["InstanceTypeSpecifications"][0]["Configurations"].pop()
    expected = launch_of(emrald, server, FLEETS)
    run_script(emrald, export(emrald, FLEETS))
    assert [call.params for call in server.writes] == [expected | {"VisibleToAllUsers": True}]


@pytest.mark.peers
def test_text_stays_text_and_hidden_secrets_must_be_given(emrald, server):
    rich.enrich(server.live)
    script = export(emrald, GROUPS, "--steps")
    assert "********" not in script and "\x1b" not in script
    run_script(emrald, script, status=1)
    assert not server.writes
    name = "SECRET_JAVAX_JDO_OPTION_CONNECTIONPASSWORD"
    run_script(emrald, script, **{name: "a $b", name + "_2": "a $b", "SECRET_KDCADMINPASSWORD": "kdc"})
    sent = server.writes[0].params
    assert sent["Name"] == rich.HOSTILE
    assert {"Key": "odd ${key}", "Value": rich.HOSTILE} in sent["Tags"]
    assert sent["BootstrapActions"][0]["ScriptBootstrapAction"]["Args"] == ["-x", rich.HOSTILE]
    assert [step["Name"] for step in sent["Steps"]] == ["first", rich.AWKWARD]
    assert sent["Configurations"][2]["Properties"] == {SECRET: "a $b"}
    assert sent["KerberosAttributes"] == {"Realm": "EC2.INTERNAL", "KdcAdminPassword": "kdc"}
    assert ("SPOT", None) in [(group["Market"], group.get("BidPrice")) for group in sent["Instances"]["InstanceGroups"]]


@pytest.mark.peers
def test_an_instance_and_a_volume_are_made_again(emrald, server):
    rich.enrich_instance(server.live)
    run_script(emrald, export(emrald, INSTANCE) + export(emrald, DATA_1))
    instance, volume = (call.params for call in server.writes)
    assert (instance["InstanceType"], instance["SecurityGroupIds"], instance["MaxCount"]) == ("m5.large", [SG_WEB], 1)
    assert instance["DisableApiTermination"] is False and instance["Monitoring"] == {"Enabled": True}
    assert [mapping["Ebs"]["VolumeSize"] for mapping in instance["BlockDeviceMappings"]] == [8, 50, 35]
    assert (volume["Size"], volume["VolumeType"], volume["Iops"]) == (50, "gp3", 4000)
    assert volume["TagSpecifications"] == [{"ResourceType": "volume", "Tags": [{"Key": "Name", "Value": "2 data"}]}]


POLICY = {key: value for key, value in rich.scaling_policy("${emr.clusterId}").items() if key != "Status"}
LIMITS = {"unit_type": "InstanceFleetUnits", "minimum_capacity_units": 2, "maximum_capacity_units": 30}
JAR = {"jar": "s3://jobs/a.jar", "main_class": "A", "args": ["-x", rich.AWKWARD], "properties": {"k": "v=1"}}
EDITS = {
    "settings": {
        "tags": {"team": None, "a=b": "c"},
        "termination_protection": True,
        "keep_job_flow_alive_when_no_steps": False,
        "unhealthy_node_replacement": False,
    },
    "steps": {
        "step_concurrency_level": 2,
        "auto_termination_policy": {"idle_timeout": 600},
        "step": [{"name": "-new", "hadoop_jar_step": JAR}],
    },
    "swap": {
        "core_instance_group": {"autoscaling_policy": None},
        "task_instance_group": [{"name": "task", "instance_type": "c5.2xlarge", "autoscaling_policy": POLICY}],
        "managed_scaling_policy": None,
    },
    "fleets": {
        "auto_termination_policy": None,
        "step": [{"id": "s-0000000000001", "name": "again", "hadoop_jar_step": {"jar": "a.jar"}}],
        "managed_scaling_policy": LIMITS,
        "core_instance_fleet": {"target_spot_capacity": 6},
        "task_instance_fleet": {"target_spot_capacity": 2, "instance_type_configs": [{"instance_type": "c5.xlarge"}]},
    },
    "instance": {
        "instance_type": "m5.xlarge",
        "monitoring": True,
        "tags": {"Name": None, "a": "it's"},
        "vpc_security_group_ids": [SG_MASTER],
        "metadata_options": {"http_put_response_hop_limit": 3},
        "root_block_device": {"volume_size": 20},
    },
    "router": {"monitoring": False, "vpc_security_group_ids": [SG_MASTER], "disable_api_stop": True},
}


@pytest.mark.peers
@pytest.mark.parametrize("kind", EDITS)
def test_the_calls_of_a_review_are_those_of_its_plan(emrald, server, terminal, kind):
    target = {"fleets": FLEETS, "instance": INSTANCE, "router": INSTANCE}.get(kind, GROUPS)
    groups = server.live["Clusters"][GROUPS]
    groups["InstanceGroups"][1]["AutoScalingPolicy"] = rich.scaling_policy(GROUPS)
    limits = {"UnitType": "Instances", "MinimumCapacityUnits": 1, "MaximumCapacityUnits": 9}
    groups["ManagedScalingPolicy"] = {"ComputeLimits": limits}
    server.live["Clusters"][FLEETS]["AutoTerminationPolicy"] = {"IdleTimeout": 600}
    server.live["Clusters"][FLEETS]["Steps"] = [fixtures.step(1, "once", "PENDING", ["a"])]
    if kind == "router":
        instance = server.live["Instances"][0]
        instance["NetworkInterfaces"].append({"NetworkInterfaceId": "eni-2", "Attachment": {"DeviceIndex": 1}})
        instance["Monitoring"]["State"] = "enabled"
    # Each read ends what the scripted account has begun, so that no waiter sleeps.
    server.faults["DescribeInstances"] = [lambda call: finish(server.live, "DescribeInstances")] * 50
    server.faults["ListInstanceGroups"] = [lambda call: finish(server.live, "ListInstanceGroups")] * 50
    script = script_for(emrald, terminal, target, EDITS[kind])
    calls = emrald.json("plan", target, "-f", "edits.json", "--json")["calls"]
    run_script(emrald, script)
    expected = json.loads(json.dumps(calls).replace("(new id)", "ig-NEW000000003"))
    assert [(call.operation, call.params) for call in server.writes] == [
        (c["operation"], c["params"]) for c in expected
    ]


def finish(live, operation):
    for work in live["Started"].pop(operation, []):
        work()


@pytest.mark.peers
@pytest.mark.parametrize(
    ("target", "key", "operation", "member"),
    [(GROUPS, "T", "TerminateJobFlows", "JobFlowIds"), (INSTANCE, "B", "RebootInstances", "InstanceIds")],
)
def test_an_action_is_a_command_too(emrald, server, terminal, target, key, operation, member):
    term = terminal(target)
    term.wait_for(target, "updated")
    run_script(emrald, saved_calls(emrald, term.keys(key)))
    assert [(call.operation, call.params) for call in server.writes] == [(operation, {member: [target]})]


def test_what_the_cli_cannot_send_is_named_and_a_typed_secret_is_not_printed(emrald, server, terminal):
    jar = {"jar": "a.jar", "properties": {"hosts": "a,b"}}
    settings = [{"Classification": "hive-site", "Properties": {SECRET: "hunter2"}}]
    edits = {"step": [{"name": "s", "hadoop_jar_step": jar}], "core_instance_group": {"configurations": settings}}
    script = script_for(emrald, terminal, GROUPS, edits)
    assert "# The AWS CLI cannot send Steps.HadoopJarStep.Properties hosts, so it is left out." in script
    assert "hunter2" not in script and '"${SECRET_JAVAX_JDO_OPTION_CONNECTIONPASSWORD:?}"' in script
