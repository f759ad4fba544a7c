"""Random clusters, as requests for boto3 to launch, and random edits of what emrald exports."""

from support import fixtures as f

TYPES = ["m5.xlarge", "m5.2xlarge", "r5.xlarge", "r5.2xlarge", "c5.xlarge", "c5.2xlarge"]
SECRET = "javax.jdo.option.ConnectionPassword"
TEXTS = ["a", "two words", "é 日本", "007", "x.y/z"]


def some(rng, **members):
    return {key: value for key, value in members.items() if rng.random() < 0.5}


def settings(rng):
    properties = {f"k.{n}": rng.choice(TEXTS) for n in range(rng.randint(1, 3))}
    choices = [
        {"Classification": "yarn-site", "Properties": properties},
        {"Classification": "hive-site", "Properties": {SECRET: "hunter2", "hive.exec.parallel": "true"}},
        {"Classification": "spark-env", "Configurations": [{"Classification": "export", "Properties": properties}]},
    ]
    return rng.sample(choices, rng.randint(1, 2))


def policy(rng):
    alarm = {
        "ComparisonOperator": "LESS_THAN",
        "MetricName": "IsIdle",
        "Period": 300,
        "Threshold": rng.choice([1, 0.5]),
    }
    alarm |= some(rng, Dimensions=[{"Key": "JobFlowId", "Value": "${emr.clusterId}"}], Statistic="SUM")
    action = {"SimpleScalingPolicyConfiguration": {"ScalingAdjustment": rng.choice([-1, 2]), **some(rng, CoolDown=60)}}
    rules = [{"Name": name, "Action": action, "Trigger": {"CloudWatchAlarmDefinition": alarm}} for name in ("a", "b")]
    return {"Constraints": {"MinCapacity": 1, "MaxCapacity": rng.randint(6, 9)}, "Rules": rules[: rng.randint(1, 2)]}


def template(rng, instance_type):
    volumes = [{"VolumeType": "gp3", "SizeInGB": 64, **some(rng, Iops=4000)}, {"VolumeType": "gp2", "SizeInGB": 40}]
    disks = [{"VolumeSpecification": v, "VolumesPerInstance": rng.randint(1, 3)} for v in volumes[: rng.randint(1, 2)]]
    more = some(rng, EbsConfiguration={"EbsBlockDeviceConfigs": disks}, Configurations=settings(rng))
    return {"InstanceType": instance_type, **more}


def groups(rng):
    def group(role, name, count, **more):
        return {"InstanceRole": role, "Name": name, "InstanceCount": count, **template(rng, rng.choice(TYPES)), **more}

    tasks = [
        group(
            "TASK", name, rng.randint(1, 3), Market="SPOT", **some(rng, BidPrice="0.250", AutoScalingPolicy=policy(rng))
        )
        for name in rng.sample(TEXTS, rng.randint(1, 2))
    ]
    nodes = [group("MASTER", "m", 1), group("CORE", "c", rng.randint(2, 4)), *tasks]
    return {"Ec2SubnetId": f.SUBNET_A, "InstanceGroups": nodes}


def fleets(rng):
    def fleet(role, on_demand, spot):
        bids = [{}, {"BidPrice": "0.30"}, {"BidPriceAsPercentageOfOnDemandPrice": 80}]
        types = [template(rng, name) | rng.choice(bids) for name in rng.sample(TYPES, rng.randint(1, 3))]
        targets = {"TargetOnDemandCapacity": on_demand, "TargetSpotCapacity": spot}
        return {"InstanceFleetType": role, "InstanceTypeConfigs": types, **targets}

    spot = {"TimeoutDurationMinutes": 10, "TimeoutAction": "SWITCH_TO_ON_DEMAND", "AllocationStrategy": "lowest-price"}
    core = fleet("CORE", 2, rng.randint(0, 2)) | some(rng, LaunchSpecifications={"SpotSpecification": spot})
    nodes = [fleet("MASTER", 1, 0), core, fleet("TASK", 0, 2)]
    return {"Ec2SubnetIds": [f.SUBNET_B, f.SUBNET_A], "InstanceFleets": nodes[: rng.randint(2, 3)]}


def cluster(rng):
    script = {"Name": "setup", "ScriptBootstrapAction": {"Path": "s3://b/setup.sh", "Args": rng.sample(TEXTS, 2)}}
    return {
        "Name": rng.choice(TEXTS),
        "ReleaseLabel": rng.choice(["emr-6.15.0", "emr-7.5.0"]),
        "ServiceRole": "EMR_DefaultRole",
        "JobFlowRole": "emr_profile",
        "AutoScalingRole": "EMR_AutoScaling_DefaultRole",
        "Applications": [{"Name": "Spark"}, {"Name": "Hive"}],
        "Instances": {"KeepJobFlowAliveWhenNoSteps": True, **rng.choice([groups, groups, fleets])(rng)},
        **some(rng, LogUri="s3://example-logs/emr", Configurations=settings(rng), BootstrapActions=[script]),
        **some(rng, Tags=[{"Key": "k", "Value": rng.choice(TEXTS)}], AutoTerminationPolicy={"IdleTimeout": 604800}),
    }


def _tags(rng, spec):
    return {"tags": {rng.choice([*spec.get("tags", {}), *TEXTS]): rng.choice([None, "", *TEXTS])}}


def _site(rng):
    properties = {f"k.{rng.randint(0, 3)}": rng.choice([None, *TEXTS])}
    return {"configurations": [{"Classification": "yarn-site", "Properties": rng.choice([properties] * 3 + [None])}]}


def _group_edits(rng, spec):
    scaling = {"autoscaling_policy": rng.choice([None, policy(rng)])}
    both = [scaling, _site(rng), {"shrink_policy": {"decommission_timeout": rng.randint(1, 9) * 60}}]
    disks = {"ebs_config": [{"size": rng.choice([50, 60]), "type": "gp3"}]}
    fixed = [{"instance_type": rng.choice(TYPES)}, {"bid_price": rng.choice([None, "0.4"])}, disks]
    name = {"name": rng.choice(spec["task_instance_group"])["name"]}
    return [
        {"core_instance_group": {"instance_count": rng.randint(2, 6)}},
        {"core_instance_group": rng.choice(both)},
        {"task_instance_group": [name | rng.choice(both) | some(rng, instance_count=rng.randint(0, 4))]},
        {"task_instance_group": [name | rng.choice(fixed) | some(rng, instance_count=rng.randint(0, 4))]},
        {"task_instance_group": [{"name": "added", "instance_type": rng.choice(TYPES)}]},
    ]


def _fleet_edits(rng, spec):
    types = [
        {"instance_type": entry["instance_type"]} for entry in spec["core_instance_fleet"]["instance_type_configs"]
    ]
    share = {"bid_price_as_percentage_of_on_demand_price": 70}
    changed = [types[0] | rng.choice([{"bid_price": "0.5"}, share, {"priority": 1}, _site(rng)]), *types[1:]]
    resizing = {"spot_resize_specification": {"timeout_duration_minutes": rng.randint(5, 30)}}
    task = {"target_spot_capacity": rng.randint(1, 3), "instance_type_configs": [{"instance_type": rng.choice(TYPES)}]}
    return [
        {"core_instance_fleet": {rng.choice(["target_spot_capacity", "target_on_demand_capacity"]): rng.randint(1, 5)}},
        {"core_instance_fleet": {"instance_type_configs": changed, **some(rng, target_spot_capacity=3)}},
        {"core_instance_fleet": {"resize_specifications": resizing}},
        {"task_instance_fleet": rng.choice([None, task, task])},
    ]


def cluster_edits(rng, spec):
    step = {"name": rng.choice(TEXTS), "hadoop_jar_step": {"jar": "command-runner.jar", "args": rng.sample(TEXTS, 2)}}
    own = [
        _tags(rng, spec),
        {"step": [step]},
        {rng.choice(["termination_protection", "unhealthy_node_replacement"]): rng.choice([True, False])},
        {"step_concurrency_level": rng.randint(1, 3)},
        {"auto_termination_policy": rng.choice([None, {"idle_timeout": rng.randint(5, 7) * 86400}])},
    ]
    nodes = (_fleet_edits if "core_instance_fleet" in spec else _group_edits)(rng, spec)
    return rng.choice(own) | rng.choice(nodes) | rng.choice(nodes)


def instance_edits(rng, spec):
    root = {"volume_size": spec["root_block_device"]["volume_size"] + rng.randint(-1, 9)}
    speed = some(rng, volume_type=rng.choice(["gp2", "gp3", "gp3", "io1"]), iops=rng.choice([100, 3000, 3500]))
    choices = [
        _tags(rng, spec),
        {"instance_type": rng.choice(TYPES)},
        {"root_block_device": root | speed},
        {"root_block_device": {"delete_on_termination": rng.choice([True, False])}},
        {rng.choice(["disable_api_termination", "disable_api_stop", "monitoring"]): rng.choice([True, False])},
        {"metadata_options": {"http_put_response_hop_limit": rng.randint(1, 3)}},
        {"vpc_security_group_ids": rng.sample([f.SG_WEB, f.SG_MASTER, f.SG_WORKER], rng.randint(1, 2))},
    ]
    return rng.choice(choices) | rng.choice(choices) | rng.choice(choices)


ORDERED = ("args", "bootstrap_action", "step")


def respell(rng, value, key=""):
    """The same spec in another order, letter case and spelling."""
    if isinstance(value, dict):
        is_data = key.lower() in ("tags", "properties")
        items = rng.sample(list(value.items()), len(value))
        return dict(items) if is_data else {rng.choice([k, k.lower()]): respell(rng, v, k) for k, v in items}
    if isinstance(value, list):
        items = value if key in ORDERED else rng.sample(value, len(value))
        if key == "ebs_config":
            items = [d | {"volumes_per_instance": 1} for d in items for _ in range(d["volumes_per_instance"])]
        return [respell(rng, item, key) for item in items]
    spellings = {
        "applications": str.upper,
        "allocation_strategy": lambda text: text.upper().replace("-", "_"),
        "bid_price": float,
        "log_uri": lambda uri: uri.replace("s3n://", "s3://").rstrip("/"),
        "service_role": lambda name: f"arn:aws:iam::{f.OWNER}:role/{name}",
    }
    return spellings.get(key, str if type(value) is int else lambda same: same)(value)
