libemrald_a_SOURCES += \
	src/export/cli_forms.c \
	src/export/cli_forms.h \
	src/export/connect.c \
	src/export/connect.h \
	src/export/formats.c \
	src/export/formats.h \
	src/export/hcl.c \
	src/export/hcl.h \
	src/export/provider.c \
	src/export/provider.h \
	src/export/recreate.c \
	src/export/revision.c \
	src/export/revision.h \
	src/export/script.c \
	src/export/script.h \
	src/export/shell.c \
	src/export/shell.h \
	src/export/terraform.c \
	src/export/words.c \
	src/export/words.h \
	src/ui/outside.h \
	src/ui/outside_actions.c \
	src/ui/programs.c \
	src/ui/programs.h \
	src/ui/views/connecting.c \
	src/ui/views/json_editor.c

unit_tests_SOURCES += \
	tests/unit/export/cli_forms_test.c \
	tests/unit/export/hcl_test.c \
	tests/unit/export/revision_test.c
