/* One call to AWS, through all its attempts and pages. aws_send and aws_cancel are here too. */
#pragma once

#include "aws/client.h"
#include "aws/credentials.h"

/* As aws_send, for signing in itself: signed with `signer`, or not at all when that is NULL. */
void call_send_as(AwsClient *client, const AwsRequest *request, Credentials *signer);

/* Lets the calls that wait for credentials go on, or fails them with `error`. No callback is made from within. */
void call_resume_all(AwsClient *client, const GError *error);

void call_cancel_all(AwsClient *client);
