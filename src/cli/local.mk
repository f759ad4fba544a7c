libemrald_a_SOURCES += \
	src/cli/actions.c \
	src/cli/apply.c \
	src/cli/cli.c src/cli/cli.h \
	src/cli/command.c src/cli/command.h \
	src/cli/completion.c \
	src/cli/consent.c src/cli/consent.h \
	src/cli/debug_log.c src/cli/debug_log.h \
	src/cli/doctor.c \
	src/cli/execute.c src/cli/execute.h \
	src/cli/export.c \
	src/cli/flags.c src/cli/flags.h \
	src/cli/help.c \
	src/cli/history.c \
	src/cli/iam_policy.c \
	src/cli/list.c \
	src/cli/man.c \
	src/cli/migrate.c \
	src/cli/plan.c \
	src/cli/print.c src/cli/print.h \
	src/cli/progress.c src/cli/progress.h \
	src/cli/prompt.c src/cli/prompt.h \
	src/cli/resume.c \
	src/cli/review.c src/cli/review.h \
	src/cli/schema.c \
	src/cli/table.c src/cli/table.h \
	src/cli/unfinished.c src/cli/unfinished.h
