"""The warning that another tool owns a resource, and the drift check."""

import pytest

from support.fixtures import GROUPS


def drift_warnings(emrald, *edits):
    return [w["message"] for w in emrald.json("plan", GROUPS, *edits, "--json")["warnings"] if w["code"] == "drift"]


@pytest.mark.parametrize(
    ("key", "value", "owners"),
    [
        ("ManagedBy", "Terraform", ["Terraform"]),
        ("terraform", "true", ["Terraform"]),
        ("aws:cloudformation:stack-name", "etl", ["CloudFormation"]),
        ("Terraform", "false", []),
        ("Name", "terraform-runner", []),
    ],
)
def test_a_change_to_what_another_tool_owns_is_warned_of(emrald, server, key, value, owners):
    server.live["Clusters"][GROUPS]["Cluster"]["Tags"].append({"Key": key, "Value": value})
    assert [text.split()[0] for text in drift_warnings(emrald, "--set", "step_concurrency_level=2")] == owners
    assert not drift_warnings(emrald, "--set", "step_concurrency_level=1")
    assert not drift_warnings(emrald, "--set", "name=copy")


def test_an_export_serves_as_a_drift_check(emrald, server):
    emrald.write("spec.json", emrald.run("export", GROUPS).stdout)
    check = ("plan", GROUPS, "-f", "spec.json", "--detailed-exitcode", "--read-only")
    emrald.run(*check)
    server.live["Clusters"][GROUPS]["InstanceGroups"][1]["RequestedInstanceCount"] = 9
    emrald.run(*check, status=2)
