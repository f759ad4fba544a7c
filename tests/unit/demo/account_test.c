#include "unit.h"

#include "demo/account.h"

static void note_early(DemoAccount *account, cJSON *resource)
{
    demo_set_format(resource, "Seen", "%searly@%.0f ", json_text(resource, "Seen"), account->now);
}

static void note_late(DemoAccount *account, cJSON *resource)
{
    demo_set_format(resource, "Seen", "%slate@%.0f ", json_text(resource, "Seen"), account->now);
}

static cJSON *add_thing(DemoAccount *account)
{
    return demo_add(account, demo_list(account, "Things"), "t-1", cJSON_CreateObject());
}

TEST(demo_events_run_in_order_at_their_own_time)
{
    g_autoptr(DemoAccount) account = demo_account_new();
    cJSON *thing = add_thing(account);
    demo_after(account, 7, note_late, thing);
    demo_after(account, 2, note_early, thing);
    demo_advance(account, 1, 1001);
    assert_null(json_member(thing, "Seen"));
    demo_advance(account, 9, 1010);
    assert_string_equal(json_text(thing, "Seen"), "early@1002 late@1007 ");
}

TEST(demo_event_replaces_its_like)
{
    g_autoptr(DemoAccount) account = demo_account_new();
    cJSON *thing = add_thing(account);
    demo_after(account, 2, note_late, thing);
    demo_after(account, 5, note_late, thing);
    demo_advance(account, 10, 10);
    assert_string_equal(json_text(thing, "Seen"), "late@5 ");
}

TEST(demo_events_lapse_with_their_resource)
{
    g_autoptr(DemoAccount) account = demo_account_new();
    cJSON *thing = add_thing(account);
    demo_after(account, 2, note_late, thing);
    demo_remove(account, demo_list(account, "Things"), thing);
    assert_null(demo_find(account, "t-", "t-1"));
    assert_true(g_queue_is_empty(&account->events));
}
