"""The five jobs, done through the screens at 80×24."""

import re

import pytest

from support import demo, fixtures
from support.matching import ABSENT, matches
from support.screens import apply, catch_up, enter, open_tab, review, select


def operations(server):
    return [call.operation for call in server.writes]


def edit_group(term, name):
    select(open_tab(term, "Hardware"), name).keys("e").wait_for("Edit ", "Nodes")
    return term


def test_a_core_count_changes_in_place_with_the_built_in_account(terminal):
    term = terminal("--demo")
    term.wait_for("DEMO", fixtures.OWNER)
    edit_group(select(term, "nightly-etl").keys("Enter"), "core").keys("5")
    assert "IN PLACE" in term.line(re.compile(r"Nodes +5 .*IN PLACE"))
    term.keys("Enter", "Escape").wait_for("2/2 → 5", "1 edit staged")
    review(term, "core group", "2 → 5", "1 in place")
    apply(term)
    assert "staged" not in term.keys("Escape").wait_for("5/5")


def test_each_role_has_its_own_form(terminal, demo_server):
    term = edit_group(terminal(fixtures.GROUPS), "master")
    assert "Auto scaling" not in term.screen()
    enter(term, "Type", "m5.2xlarge").wait_for(re.compile(r"m5.xlarge → m5.2xlarge .*NEW CLUSTER"))
    term.keys("u").wait_gone("m5.2xlarge")
    select(term.keys("Escape"), "core").keys("e").wait_for("Core group", "Auto scaling")
    assert demo_server.writes == []


def test_a_task_group_is_added_without_touching_the_cluster(terminal, demo_server):
    term = open_tab(terminal(fixtures.GROUPS), "Hardware")
    term.keys("a").type("extra").keys("Enter").wait_for('Task group "extra"', "required")
    enter(term, "Type", "c5.xlarge")
    review(term, 'task group "extra"', "IN PLACE")
    apply(term)
    assert operations(demo_server) == ["AddInstanceGroups"]


@pytest.mark.parametrize("target", [fixtures.GROUPS, fixtures.FLEETS, demo.BUSY, fixtures.INSTANCE, fixtures.ROOT])
def test_an_untouched_form_has_nothing_to_apply(terminal, demo_server, target):
    term = terminal(target)
    term.wait_for("▸")
    term.keys("e").wait_for("Edit ")
    catch_up(term.keys("Enter"))
    term.wait_gone("Loading")
    term.keys("Enter", "p").wait_for("No changes")
    assert demo_server.writes == []


def test_a_value_typed_back_as_it_was_is_no_edit(terminal, demo_server):
    term = edit_group(terminal(fixtures.GROUPS), "core")
    term.keys("7", "Enter").wait_for("1 edit staged")
    term.keys("2", "Enter").wait_gone("staged")


def test_a_fleet_launches_with_several_subnets(terminal, demo_server):
    term = terminal()
    term.wait_for("nightly-etl")
    term.keys("n").wait_for("New cluster")
    demo_server.wait_for("ListReleaseLabels")
    select(term, "Instance fleets").keys("Enter").wait_for("required")
    enter(term, "Name", "spread")
    enter(term, "Release", "emr-6.15.0")
    select(term, "Subnets").keys("Enter")
    assert re.search(rf"data-private-a +us-east-1a +{fixtures.VPC} +\d+", term.line("data-private-a"))
    term.type("private-a ").type("private-b ").wait_for("2 ticked")
    review(term.keys("Enter"))
    apply(term)
    subnets = demo_server.called("RunJobFlow")[0].params["Instances"]["Ec2SubnetIds"]
    assert sorted(subnets) == [fixtures.SUBNET_A, fixtures.SUBNET_B]
    term.keys("Enter").wait_for("Clusters › spread")


def test_another_subnet_for_a_live_cluster_is_a_copy(terminal, demo_server):
    term = open_tab(terminal(fixtures.GROUPS), "Network")
    enter(term.keys("e"), "Subnet", "private-b").wait_for("NEW CLUSTER")
    review(term, "NEW CLUSTER")
    apply(term)
    assert operations(demo_server) == ["RunJobFlow"]
    assert demo_server.writes[0].params["Instances"]["Ec2SubnetId"] == fixtures.SUBNET_B


def add_spark_step(term):
    open_tab(term, "Steps").keys("a").wait_for("Spark", "Hive", "Command", "Custom JAR")
    term.keys("Enter", "Enter").type(" --name 'day one' s3://jobs/a.py").keys("Enter")
    return term


def test_a_step_needs_only_a_jar_and_arguments(terminal, demo_server):
    term = add_spark_step(terminal(fixtures.GROUPS))
    enter(term, "Main class", "com.example.Main").wait_for(re.compile(r"! .*command-runner"))
    term.keys("d").wait_gone("com.example.Main")
    review(term, "IN PLACE")
    apply(term)
    jar = {"Args": ["spark-submit", "--name", "day one", "s3://jobs/a.py"], "MainClass": ABSENT, "Properties": ABSENT}
    assert operations(demo_server) == ["AddJobFlowSteps"]
    assert matches({"Steps": [{"HadoopJarStep": jar}]}, demo_server.writes[0].params)


def edit_root_volume(term):
    select(term, "(root)").keys("e").wait_for("Root volume", "Size")
    return term


def test_a_root_volume_grows_with_no_stop_and_cannot_shrink(terminal, demo_server):
    term = edit_root_volume(terminal(fixtures.INSTANCE))
    term.keys("4").wait_for("✗ refused")
    term.keys("C-u").type("lots").keys("Enter").wait_for("✗ not valid", "lots")
    term.keys("C-u").type(" 100 GiB").keys("Enter")
    enter(term, "Type", "gp3")
    review(term, "8 GiB → 100 GiB", "gp2 → gp3")
    assert "growpart" in apply(term)
    assert operations(demo_server) == ["ModifyVolume"]


def test_a_stop_for_an_old_instance_needs_its_name(terminal, demo_server):
    term = edit_root_volume(terminal(demo.LEGACY))
    term.type("500").keys("Enter")
    review(term, "DISRUPTIVE")
    term.keys("A").wait_for("type the name: legacy-db")
    term.keys("y", "Enter").wait_for("That is not the name")
    assert demo_server.writes == []
    term.keys("C-u").type("legacy-db").keys("Enter").wait_for("Done.")
    assert operations(demo_server) == ["StopInstances", "ModifyVolume", "StartInstances"]


def test_a_resize_and_a_step_against_moto(terminal, moto):
    emr = moto.client("emr")
    groups = [
        {"Name": role.lower(), "InstanceRole": role, "InstanceType": "m5.xlarge", "InstanceCount": 1}
        for role in ("MASTER", "CORE")
    ]
    cluster = emr.run_job_flow(
        Name="emulated",
        ReleaseLabel="emr-6.15.0",
        ServiceRole="EMR_DefaultRole",
        JobFlowRole="profile",
        Instances={"InstanceGroups": groups, "KeepJobFlowAliveWhenNoSteps": True},
        Steps=[{"Name": "first", "HadoopJarStep": {"Jar": "first.jar"}}],
    )["JobFlowId"]
    term = add_spark_step(terminal(cluster))
    select(term.keys("Escape", "BTab"), "core").keys("e", "3", "Enter")
    review(term, "1 → 3", "2 in place")
    apply(term)
    counts = {
        g["Name"]: g["RequestedInstanceCount"] for g in emr.list_instance_groups(ClusterId=cluster)["InstanceGroups"]
    }
    assert counts == {"master": 1, "core": 3}
    assert {step["Name"] for step in emr.list_steps(ClusterId=cluster)["Steps"]} == {"first", "Spark application"}


def test_a_root_volume_grows_against_moto(terminal, moto):
    ec2 = moto.client("ec2")
    instance = ec2.run_instances(ImageId="ami-12c6146b", InstanceType="m5.large", MinCount=1, MaxCount=1)["Instances"][
        0
    ]
    term = edit_root_volume(terminal(instance["InstanceId"]))
    review(term.type("100").keys("Enter"), "100 GiB")
    apply(term)
    attached = [{"Name": "attachment.instance-id", "Values": [instance["InstanceId"]]}]
    assert [volume["Size"] for volume in ec2.describe_volumes(Filters=attached)["Volumes"]] == [100]
