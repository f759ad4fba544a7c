"""What is generated from the field table."""

from pathlib import Path

import jsonschema
import pytest

from support import fixtures as f
from support.demo import BUSY, SHORT

FIELDS_PAGE = Path(__file__).parents[2] / "docs" / "fields.md"


def test_the_manual_has_the_table_of_this_build(emrald):
    assert emrald.run("schema", "--markdown").stdout == FIELDS_PAGE.read_text(), (
        "emrald schema --markdown >docs/fields.md"
    )


@pytest.mark.parametrize("target", [f.GROUPS, f.FLEETS, BUSY, SHORT, f.INSTANCE, f.ROOT])
def test_an_export_fits_the_schema(emrald, target):
    steps = ["--steps"] if target.startswith("j-") else []
    validator = jsonschema.Draft202012Validator(emrald.json("schema"))
    assert [error.message for error in validator.iter_errors(emrald.json("--demo", "export", target, *steps))] == []


@pytest.mark.parametrize(
    "spec", [{"nmae": "x"}, {"master_instance_group": {"autoscaling_policy": {}}}, {"size": 0}, {"step": None}]
)
def test_the_schema_refuses_what_a_plan_would(emrald, spec):
    schema = emrald.json("schema")
    jsonschema.Draft202012Validator.check_schema(schema)
    assert not jsonschema.Draft202012Validator(schema).is_valid(spec)
