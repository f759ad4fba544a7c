/* The nodes of groups and fleets, each of which is also an EC2 instance. */
#include "demo/catalog.h"
#include "demo/ec2.h"
#include "demo/emr.h"

enum { PROVISION_SECONDS = 2, BOOT_SECONDS = 2, MAX_DISKS = 25 };

cJSON *demo_pools(const cJSON *cluster)
{
    cJSON *fleets = json_member(cluster, "_InstanceFleets");
    return fleets ? fleets : json_member(cluster, "_InstanceGroups");
}

static bool is_fleet(const cJSON *pool)
{
    return json_member(pool, "InstanceFleetType") != NULL;
}

const char *demo_pool_role(const cJSON *pool)
{
    return json_text(pool, is_fleet(pool) ? "InstanceFleetType" : "InstanceGroupType");
}

cJSON *demo_pool_with_role(const cJSON *cluster, const char *role)
{
    json_each (pool, demo_pools(cluster))
        if (g_str_equal(demo_pool_role(pool), role))
            return pool;
    return NULL;
}

static int disks_in(const cJSON *config)
{
    return MAX(1, json_int(config, "VolumesPerInstance"));
}

bool demo_check_hardware(DemoCall *call, const cJSON *asked)
{
    const char *type = json_text(asked, "InstanceType"), *bid = json_string(asked, "BidPrice");
    if (!demo_instance_type(call->account, type))
        return demo_invalid(call, "Instance type '%s' is not supported.", type);
    if (bid && (g_ascii_strtod(bid, NULL) <= 0 || json_member(asked, "BidPriceAsPercentageOfOnDemandPrice")))
        return demo_invalid(call, "The bid price is invalid. Give one positive price, or one percentage.");
    gint64 disks = 0;
    json_each (config, json_get(asked, "EbsConfiguration.EbsBlockDeviceConfigs")) {
        const cJSON *volume = json_member(config, "VolumeSpecification");
        const char *kind = json_text(volume, "VolumeType");
        if (!text_is_any(kind, "gp3", "gp2", "io1", "st1", "sc1", "standard") || json_int(volume, "SizeInGB") < 1)
            return demo_invalid(call, "A volume of type '%s' and %d GiB is not supported.", kind,
                                json_int(volume, "SizeInGB"));
        if (json_member(volume, "Throughput") && !g_str_equal(kind, "gp3"))
            return demo_invalid(call, "Throughput is only supported for gp3 volumes.");
        disks += disks_in(config);
    }
    return disks <= MAX_DISKS || demo_invalid(call, "An instance takes at most %d volumes.", MAX_DISKS);
}

static void add_disks(cJSON *disks, const cJSON *volume, int count)
{
    for (int i = 0; i < count; i++) {
        cJSON *disk = json_new_object("VolumeSpecification", json_copy(volume), NULL);
        demo_set_format(disk, "Device", "/dev/sd%c", 'b' + cJSON_GetArraySize(disks));
        json_append(disks, disk);
    }
}

/* A type with no storage of its own gets 16 GiB for each vCPU, in up to four volumes. */
static void add_default_disks(cJSON *disks, const cJSON *type)
{
    int cpus = json_int(type, "VCpuInfo.DefaultVCpus"), count = CLAMP(cpus / 2, 1, 4), size = 16 * cpus / count;
    g_autoptr(cJSON) volume =
        json_new_object("VolumeType", json_new_string("gp2"), "SizeInGB", cJSON_CreateNumber(size), NULL);
    if (!json_true(type, "InstanceStorageSupported"))
        add_disks(disks, volume, count);
}

void demo_set_hardware(const DemoAccount *account, cJSON *to, const cJSON *asked)
{
    demo_copy(to, asked, "InstanceType", "BidPrice", "CustomAmiId");
    demo_copy(to, json_member(asked, "EbsConfiguration"), "EbsOptimized");
    cJSON *disks = json_set(to, "EbsBlockDevices", cJSON_CreateArray());
    json_each (config, json_get(asked, "EbsConfiguration.EbsBlockDeviceConfigs"))
        add_disks(disks, json_member(config, "VolumeSpecification"), disks_in(config));
    if (!disks->child)
        add_default_disks(disks, demo_instance_type(account, json_text(asked, "InstanceType")));
}

/* The caller frees them. */
static cJSON *node_volumes(const cJSON *cluster, const cJSON *hardware)
{
    cJSON *root = json_new_object("Size", json_copy(json_member(cluster, "EbsRootVolumeSize")), "Iops",
                                  json_copy(json_member(cluster, "EbsRootVolumeIops")), "Throughput",
                                  json_copy(json_member(cluster, "EbsRootVolumeThroughput")), NULL);
    demo_set_text(root, "VolumeType", demo_release(cluster) >= 615 ? "gp3" : "gp2");
    demo_set_text(root, "_Device", "/dev/xvda");
    cJSON *volumes = json_new_array_of(root);
    json_each (disk, json_member(hardware, "EbsBlockDevices")) {
        cJSON *volume = json_append(volumes, json_copy(json_member(disk, "VolumeSpecification")));
        demo_set_number(volume, "Size", json_number(volume, "SizeInGB"));
        demo_set_text(volume, "_Device", json_text(disk, "Device"));
    }
    return volumes;
}

static void tag_as_node(cJSON *resource, const cJSON *cluster, const cJSON *pool)
{
    demo_set_tags(resource, json_member(cluster, "Tags"));
    demo_set_tag(resource, "aws:elasticmapreduce:job-flow-id", json_text(cluster, "Id"));
    demo_set_tag(resource, "aws:elasticmapreduce:instance-group-role", demo_pool_role(pool));
}

static cJSON *launch_instance(DemoAccount *account, const cJSON *pool, const cJSON *hardware, const char *market)
{
    const cJSON *cluster = demo_cluster_of(account, pool), *network = json_member(cluster, "Ec2InstanceAttributes");
    bool is_master = g_str_equal(demo_pool_role(pool), "MASTER");
    const cJSON *group =
        json_member(network, is_master ? "EmrManagedMasterSecurityGroup" : "EmrManagedSlaveSecurityGroup");
    g_autoptr(cJSON) asked = json_new_object("_Groups", json_new_array_of(json_copy(group)), NULL);
    demo_copy(asked, hardware, "InstanceType");
    demo_set_text(asked, "SubnetId", json_text(network, "Ec2SubnetId"));
    demo_set_text(asked, "KeyName", json_string(network, "Ec2KeyName"));
    demo_set_text(asked, "InstanceLifecycle", g_str_equal(market, "SPOT") ? "spot" : NULL);
    tag_as_node(asked, cluster, pool);
    g_autoptr(cJSON) volumes = node_volumes(cluster, hardware);
    json_each (volume, volumes)
        tag_as_node(volume, cluster, pool);
    return demo_instance_launch(account, asked, volumes);
}

static int weight_of(const cJSON *hardware)
{
    return MAX(1, json_int(hardware, "WeightedCapacity"));
}

static void add_node(DemoAccount *account, const cJSON *pool, const cJSON *hardware, const char *market)
{
    const cJSON *instance = launch_instance(account, pool, hardware, market);
    cJSON *node = json_new_object("Market", json_new_string(market), NULL);
    demo_copy(node, instance, "InstanceType", "PrivateDnsName", "PrivateIpAddress", "PublicDnsName", "PublicIpAddress");
    demo_set_text(node, "Ec2InstanceId", json_text(instance, "InstanceId"));
    demo_set_text(node, is_fleet(pool) ? "InstanceFleetId" : "InstanceGroupId", json_text(pool, "Id"));
    demo_set_text(node, "_Pool", json_text(pool, "Id"));
    demo_set_number(node, "_Weight", weight_of(hardware));
    cJSON *volumes = json_set(node, "EbsVolumes", cJSON_CreateArray());
    /* EMR does not list the root volume. */
    for (const cJSON *disk = json_first(json_member(instance, "BlockDeviceMappings"))->next; disk; disk = disk->next)
        json_append(volumes, json_new_object("Device", json_copy(json_member(disk, "DeviceName")), "VolumeId",
                                             json_copy(json_get(disk, "Ebs.VolumeId")), NULL));
    demo_add_part(account, demo_cluster_of(account, pool), "_Instances", "ci-", node, "BOOTSTRAPPING");
}

void demo_node_end(DemoAccount *account, cJSON *node)
{
    demo_instance_terminate(account, demo_find(account, "i-", json_string(node, "Ec2InstanceId")));
    demo_set_state(account, node, "TERMINATED", NULL, NULL);
}

/* The pool's live nodes, oldest first, of one market or with NULL of both. The caller frees the array. */
static GPtrArray *nodes_of(const DemoAccount *account, const cJSON *pool, const char *market)
{
    GPtrArray *nodes = g_ptr_array_new();
    json_each (node, json_member(demo_cluster_of(account, pool), "_Instances"))
        if (json_is(node, "_Pool", json_text(pool, "Id")) && !demo_has_ended(node) &&
            (!market || json_is(node, "Market", market)))
            g_ptr_array_add(nodes, node);
    return nodes;
}

static int capacity_of(const DemoAccount *account, const cJSON *pool, const char *market)
{
    g_autoptr(GPtrArray) nodes = nodes_of(account, pool, market);
    int capacity = 0;
    for (guint i = 0; i < nodes->len; i++)
        capacity += json_int(nodes->pdata[i], "_Weight");
    return capacity;
}

/* What the pool's next node would be; NULL when none can be had. A fleet takes its types in turn. */
static const cJSON *next_hardware(const DemoAccount *account, const cJSON *pool, int turn)
{
    const char *subnet = json_string(demo_cluster_of(account, pool), "Ec2InstanceAttributes.Ec2SubnetId");
    if (json_int(demo_find(account, "subnet-", subnet), "AvailableIpAddressCount") < 1)
        return NULL;
    const cJSON *types = json_member(pool, "InstanceTypeSpecifications");
    int count = MAX(1, cJSON_GetArraySize(types));
    for (int i = 0; i < count; i++) {
        const cJSON *hardware = types ? cJSON_GetArrayItem(types, (turn + i) % count) : pool;
        if (!demo_is_sold_out(account, json_text(hardware, "InstanceType")))
            return hardware;
    }
    return NULL;
}

/* Ends the nodes that the shrink policy names, and then the newest that it does not protect. */
static void shrink(DemoAccount *account, const cJSON *pool, const char *market, int excess)
{
    const cJSON *policy = json_get(pool, "ShrinkPolicy.InstanceResizePolicy");
    g_autoptr(GPtrArray) nodes = nodes_of(account, pool, market);
    for (int named = 1; named >= 0; named--) {
        for (guint i = nodes->len; i-- > 0;) {
            cJSON *node = nodes->pdata[i];
            const char *id = json_text(node, "Ec2InstanceId");
            if (demo_holds(json_member(policy, "InstancesToTerminate"), id) != named ||
                demo_holds(json_member(policy, "InstancesToProtect"), id) || json_int(node, "_Weight") > excess)
                continue;
            excess -= json_int(node, "_Weight");
            demo_node_end(account, node);
        }
    }
}

static void fit_market(DemoAccount *account, cJSON *pool, const char *market, int target)
{
    int capacity = capacity_of(account, pool, market);
    if (capacity > target)
        shrink(account, pool, market, capacity - target);
    /* The seed says that Spot ran out. */
    int reach = json_member(pool, "_Available") ? MIN(target, json_int(pool, "_Available")) : target;
    const cJSON *hardware = NULL;
    for (int turn = capacity; capacity < reach && (hardware = next_hardware(account, pool, turn)); turn++) {
        add_node(account, pool, hardware, market);
        capacity += weight_of(hardware);
    }
    if (capacity < target)
        demo_set_flag(pool, "_IsShort", true);
}

static void fit(DemoAccount *account, cJSON *pool)
{
    demo_set_flag(pool, "_IsShort", false);
    if (is_fleet(pool)) {
        fit_market(account, pool, "ON_DEMAND", json_int(pool, "TargetOnDemandCapacity"));
        fit_market(account, pool, "SPOT", json_int(pool, "TargetSpotCapacity"));
    } else {
        fit_market(account, pool, json_text(pool, "Market"), json_int(pool, "RequestedInstanceCount"));
    }
}

static void count_nodes(const DemoAccount *account, cJSON *pool)
{
    if (is_fleet(pool)) {
        demo_set_number(pool, "ProvisionedOnDemandCapacity", capacity_of(account, pool, "ON_DEMAND"));
        demo_set_number(pool, "ProvisionedSpotCapacity", capacity_of(account, pool, "SPOT"));
    } else {
        demo_set_number(pool, "RunningInstanceCount", capacity_of(account, pool, NULL));
    }
}

static void settle(DemoAccount *account, cJSON *pool)
{
    if (demo_has_ended(demo_cluster_of(account, pool)))
        return;
    fit(account, pool);
    g_autoptr(GPtrArray) nodes = nodes_of(account, pool, NULL);
    for (guint i = 0; i < nodes->len; i++)
        demo_set_state(account, nodes->pdata[i], "RUNNING", NULL, NULL);
    count_nodes(account, pool);
    json_set(pool, "LastSuccessfullyAppliedConfigurations", json_copy(json_member(pool, "Configurations")));
    json_set(pool, "LastSuccessfullyAppliedConfigurationsVersion",
             json_copy(json_member(pool, "ConfigurationsVersion")));
    if (json_true(pool, "_IsShort"))
        demo_set_state(account, pool, "SUSPENDED", "INSTANCE_FAILURE",
                       "The resize was stopped: EC2 has no capacity of this type, or the subnet has no free address.");
    else
        demo_set_state(account, pool, "RUNNING", NULL, NULL);
}

static void provision(DemoAccount *account, cJSON *pool)
{
    if (demo_has_ended(demo_cluster_of(account, pool)))
        return;
    fit(account, pool);
    if (demo_state_is(pool, "PROVISIONING"))
        demo_set_state(account, pool, "BOOTSTRAPPING", NULL, NULL);
}

void demo_pool_start(DemoAccount *account, cJSON *pool)
{
    demo_after(account, PROVISION_SECONDS, provision, pool);
    demo_after(account, PROVISION_SECONDS + BOOT_SECONDS, settle, pool);
}

void demo_pool_change(DemoAccount *account, cJSON *pool, const char *state)
{
    if (demo_state_is(pool, "PROVISIONING", "BOOTSTRAPPING"))
        return;
    count_nodes(account, pool);
    demo_set_state(account, pool, state, NULL, NULL);
    demo_pool_start(account, pool);
}

void demo_pool_end(DemoAccount *account, cJSON *pool)
{
    g_autoptr(GPtrArray) nodes = nodes_of(account, pool, NULL);
    for (guint i = 0; i < nodes->len; i++)
        demo_node_end(account, nodes->pdata[i]);
    count_nodes(account, pool);
    demo_set_state(account, pool, "TERMINATED", "CLUSTER_TERMINATED", "Job flow terminated");
}
