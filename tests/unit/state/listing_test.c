#include "unit.h"

#include "state/fixture.h"
#include "state/listing.h"

static guint count_rows(Session *session, const char *kind, bool all)
{
    g_autoptr(Listing) listing = listing_new(session, list_kind_find(kind), FIXTURE_CLUSTER, all, NULL, NULL);
    await(!listing_status(listing)->loading);
    assert_null(listing_status(listing)->error);
    return listing_rows(listing)->len;
}

TEST(listing_leaves_out_what_is_terminated_unless_asked)
{
    g_autoptr(Fixture) fixture = fixture_new("");
    assert_true(count_rows(fixture->session, "clusters", true) > count_rows(fixture->session, "clusters", false));
    assert_int_equal(count_rows(fixture->session, "nodes", false), 6);
}

TEST(listing_keeps_its_rows_until_a_refresh_is_whole)
{
    g_autoptr(Fixture) fixture = fixture_new("");
    g_autoptr(Listing) listing = listing_new(fixture->session, list_kind_find("subnets"), NULL, false, NULL, NULL);
    await(!listing_status(listing)->loading);
    guint count = listing_rows(listing)->len;
    assert_true(count > 0);
    listing_poll(listing);
    assert_false(listing_status(listing)->loading);
    for (listing_refresh(listing); listing_status(listing)->loading; g_main_context_iteration(NULL, TRUE))
        assert_int_equal(listing_rows(listing)->len, count);
    assert_int_equal(listing_rows(listing)->len, count);
}

TEST(listing_rows_give_back_typed_values_and_whole_tags)
{
    const ListKind *kind = list_kind_find("volumes");
    g_autoptr(cJSON) item = unit_json("{'VolumeId': 'vol-1', 'Size': 8, 'CreateTime': 86400.5, 'Tags': ["
                                      "{'Key': 'Name', 'Value': 'db'}, {'Key': 'a=b', 'Value': 'c=d\\ne'},"
                                      "{'Key': 'blank', 'Value': ''}]}");
    g_autofree gpointer row = (gpointer)row_new(list_kind_columns(kind), item);
    g_autoptr(cJSON) json = row_to_json(kind, row);
    assert_string_equal(((Row)row)[LIST_NAME], "db");
    assert_json(json_get(json, "size"), "8");
    assert_json(json_get(json, "iops"), "null");
    assert_json(json_get(json, "created"), "'1970-01-02T00:00:00Z'");
    assert_json(json_get(json, "tags"), "{'Name': 'db', 'a=b': 'c=d\\ne', 'blank': ''}");
}
