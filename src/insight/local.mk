libemrald_a_SOURCES += \
	src/insight/metrics.c src/insight/metrics.h

unit_tests_SOURCES += \
	tests/unit/insight/metrics_test.c
