libemrald_a_SOURCES += \
	src/aws/client.h \
	src/aws/error.c src/aws/error.h \
	src/aws/operation.c src/aws/operation.h \
	src/aws/shape.c src/aws/shape.h \
	src/aws/shape_ec2_queries.c \
	src/aws/shape_ec2_replies.c \
	src/aws/transport.h
