"""Fills the scripted account with what is hard to export."""

from support import fixtures
from support.fixtures import FLEETS, GROUPS

# A step may hold no control character but a line end or a tab.
AWKWARD = 'it\'s "q" \\ ${x} $${y} %{if} %%{z} $(touch owned) `id` é\n# \t'
HOSTILE = AWKWARD + "\x1b[31m\u202e"
GP3 = {"VolumeType": "gp3", "SizeInGB": 64, "Iops": 3000, "Throughput": 250}
YARN = {"Classification": "yarn-site", "Properties": {"for": "1", "a.b": HOSTILE}}
ENV = {
    "Classification": "spark-env",
    "Properties": {},
    "Configurations": [{"Classification": "export", "Properties": {"A": "1"}}],
}
MASKED = {"Classification": "hive-site", "Properties": {"javax.jdo.option.ConnectionPassword": "********"}}


def scaling_policy(cluster_id):
    alarm = {
        "ComparisonOperator": "LESS_THAN",
        "EvaluationPeriods": 1,
        "MetricName": "YARNMemoryAvailablePercentage",
        "Namespace": "AWS/ElasticMapReduce",
        "Period": 300,
        "Statistic": "AVERAGE",
        "Threshold": 15.0,
        "Unit": "PERCENT",
        "Dimensions": [{"Key": "JobFlowId", "Value": cluster_id}],
    }
    resize = {"AdjustmentType": "CHANGE_IN_CAPACITY", "ScalingAdjustment": 1, "CoolDown": 300}
    rule = {
        "Name": "out",
        "Description": HOSTILE,
        "Action": {"SimpleScalingPolicyConfiguration": resize},
        "Trigger": {"CloudWatchAlarmDefinition": alarm},
    }
    return {"Status": {"State": "ATTACHED"}, "Constraints": {"MinCapacity": 1, "MaxCapacity": 9}, "Rules": [rule]}


def enrich_groups(live):
    cluster = live["Clusters"][GROUPS]
    tags = {"team": "data", "odd ${key}": HOSTILE, "emrald:launch-id": "1", "aws:cloudformation:stack-name": "etl"}
    cluster["Cluster"].update(
        Name=HOSTILE,
        Tags=[{"Key": key, "Value": value} for key, value in tags.items()],
        Configurations=[YARN, ENV, MASKED],
        KerberosAttributes={"Realm": "EC2.INTERNAL"},
        SecurityConfiguration="kerberos",
        OSReleaseLabel="2.0.20240131.0",
        EbsRootVolumeIops=4000,
        StepConcurrencyLevel=4,
        TerminationProtected=True,
    )
    cluster["Cluster"]["Ec2InstanceAttributes"]["AdditionalMasterSecurityGroups"] = ["sg-02", "sg-01"]
    cluster["BootstrapActions"] = [{"Name": "set up", "ScriptPath": "s3://jobs/up.sh", "Args": ["-x", HOSTILE]}]
    cluster["AutoTerminationPolicy"] = {"IdleTimeout": 7200}
    cluster["Steps"] = [fixtures.step(1, "first", "COMPLETED", ["a"]), fixtures.step(2, AWKWARD, "FAILED", [AWKWARD])]
    task, core, _ = cluster["InstanceGroups"]
    core.update(AutoScalingPolicy=scaling_policy(GROUPS), Configurations=[YARN], EbsBlockDevices=fixtures.disks(GP3))
    task.update(AutoScalingPolicy=scaling_policy(GROUPS), Configurations=[YARN], EbsOptimized=True)
    cluster["InstanceGroups"] += [
        fixtures.group("ig-4", "TASK", "m5.xlarge", 1, Market="SPOT", Configurations=[ENV]),
        fixtures.group("ig-5", "TASK", "m5.xlarge", 0, Name=HOSTILE, Configurations=[MASKED]),
    ]


def enrich_fleets(live):
    cluster = live["Clusters"][FLEETS]
    limits = {"UnitType": "InstanceFleetUnits", "MinimumCapacityUnits": 2, "MaximumCapacityUnits": 20}
    cluster["ManagedScalingPolicy"] = {"ComputeLimits": limits | {"MaximumCoreCapacityUnits": 8}}
    cluster["Cluster"]["PlacementGroups"] = [{"InstanceRole": "MASTER", "PlacementStrategy": "SPREAD"}]
    launch = {"OnDemandSpecification": {"AllocationStrategy": "LOWEST_PRICE"}}
    resize = {"SpotResizeSpecification": {"TimeoutDurationMinutes": 20}}
    task = fixtures.fleet(fixtures.TASK_FLEET, "TASK", 1, 4, ["c5.xlarge", "c5.2xlarge"], LaunchSpecifications=launch)
    first, second = task["InstanceTypeSpecifications"]
    del first["BidPriceAsPercentageOfOnDemandPrice"]
    first.update(BidPrice="0.2", Configurations=[YARN, MASKED])
    second.update(WeightedCapacity=2, Priority=1.0)
    cluster["InstanceFleets"].append(task | {"ResizeSpecifications": resize})


def enrich_instance(live):
    instance = live["Instances"][0]
    instance["Tags"].append({"Key": "note", "Value": "${a} \"b\" 'c'"})
    instance["IamInstanceProfile"] = {"Arn": f"arn:aws:iam::{fixtures.OWNER}:instance-profile/web", "Id": "AIPA1"}
    instance.update(Monitoring={"State": "enabled"})
    data, _, root = live["Volumes"]
    data.update(VolumeType="gp3", Iops=4000, Throughput=125, Tags=[{"Key": "Name", "Value": "2 data"}])
    root.update(SnapshotId="snap-01", Tags=[{"Key": "role", "Value": "root"}])


def enrich(live):
    enrich_groups(live)
    enrich_fleets(live)
    enrich_instance(live)
    return live
