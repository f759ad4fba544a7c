/* Keeps the plan for an intent up to date: reads the facts that the planner asks for, and plans again as they come. */
#pragma once

#include "planner/plan.h"
#include "state/session.h"

typedef struct Proposal Proposal;
typedef void (*ProposalChanged)(gpointer data);

/* `changed` is called from the main loop when a read has changed the plan or the error. It may free the proposal. */
Proposal *proposal_new(Session *session, ProposalChanged changed, gpointer data);
void proposal_free(Proposal *proposal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Proposal, proposal_free)

/* Copies `intent` and plans it at once, with what the session knows. */
void proposal_set_intent(Proposal *proposal, const cJSON *intent);

/* NULL until the target has been read. Borrowed, until the intent is set again or control returns to the main loop. */
const Plan *proposal_plan(const Proposal *proposal);

/* Why the target cannot be read, or NULL. */
const GError *proposal_error(const Proposal *proposal);
