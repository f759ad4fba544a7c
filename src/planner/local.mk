libemrald_a_SOURCES += \
	src/planner/actions.c \
	src/planner/checks.h \
	src/planner/cluster.c \
	src/planner/diff.c \
	src/planner/fleets.c \
	src/planner/groups.c \
	src/planner/hdfs.c \
	src/planner/implied.c \
	src/planner/instance.c \
	src/planner/launch.c \
	src/planner/network.c \
	src/planner/nodes.c \
	src/planner/ownership.c \
	src/planner/plan.c src/planner/plan.h \
	src/planner/plan_json.c \
	src/planner/planning.c src/planner/planning.h \
	src/planner/power.c \
	src/planner/progress.c src/planner/progress.h \
	src/planner/progress_emr.c \
	src/planner/reconfigure.c \
	src/planner/release.c \
	src/planner/report.c src/planner/report.h \
	src/planner/rules.h \
	src/planner/scaling.c \
	src/planner/steps.c \
	src/planner/tags.c \
	src/planner/task_groups.c \
	src/planner/volume.c \
	src/planner/volume_limits.c src/planner/volume_limits.h

unit_tests_SOURCES += \
	tests/unit/planner/actions_test.c \
	tests/unit/planner/cluster_test.c \
	tests/unit/planner/fleets_test.c \
	tests/unit/planner/groups_test.c \
	tests/unit/planner/hdfs_test.c \
	tests/unit/planner/instance_test.c \
	tests/unit/planner/launch_test.c \
	tests/unit/planner/progress_test.c \
	tests/unit/planner/report_test.c \
	tests/unit/planner/scene.c \
	tests/unit/planner/scene.h \
	tests/unit/planner/steps_test.c
