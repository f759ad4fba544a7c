#include "unit.h"

#include "state/settings.h"

static Settings *load(const char *host, const char *own, GError **error)
{
    g_autofree char *host_path = unit_file("host.cfg", host);
    g_autofree char *own_path = unit_file("own.cfg", own);
    return settings_load_files((const char *const[]){host_path, "/no/such/file.cfg", own_path, NULL}, error);
}

TEST(settings_later_files_and_profiles_override)
{
    g_autoptr(Settings) settings =
        load("theme = \"light\"; bell = true; refresh_seconds = 60;",
             "\xEF\xBB\xBFtheme = \"dark\";\r\nprofiles = ({ name = \"prod*\"; refresh_seconds = 0; });\r\n"
             "keys = { edit = \"E\"; }; # no line end",
             NULL);
    ProfileSettings dev = settings_for_profile(settings, "dev"), prod = settings_for_profile(settings, "prod-eu");
    assert_string_equal(dev.theme, "dark");
    assert_true(dev.bell);
    assert_int_equal(dev.refresh_seconds, 60);
    assert_int_equal(prod.refresh_seconds, 0);
    assert_null(prod.read_only_reason);
    assert_string_equal(g_hash_table_lookup(settings_keys(settings), "edit"), "E");
}

TEST(settings_nothing_turns_a_guard_off)
{
    g_autoptr(Settings) settings =
        load("read_only = true; always_type_name = true;",
             "read_only = false; profiles = ({ name = \"*\"; read_only = false; always_type_name = false; });", NULL);
    ProfileSettings chosen = settings_for_profile(settings, "dev");
    assert_contains(chosen.read_only_reason, "host.cfg");
    assert_true(chosen.always_type_name);
}

TEST(settings_faults_name_their_file_line_and_cause)
{
    static const char *const cases[][2] = {
        {"\nreadonly = true;", "own.cfg, line 2: unknown setting \"readonly\"; did you mean \"read_only\"?"},
        {"read_only = \"true\";", "read_only must be true or false"},
        {"refresh_seconds = -1;", "from 0 to 3600"},
        {"theme = 3;", "theme must be text"},
        {"version = 2; later = true;", "newer emrald"},
        {"profiles = { prod = 1; };", "profiles must be a list"},
        {"profiles = ({ read_only = true; });", "with a name"},
        {"profiles = (3);", "with a name"},
        {"profiles = ({ name = \"a\"; header_color = \"red\"; });", "\"header_colour\""},
        {"keys = { edit = 1; };", "edit must be text"},
        {"bell = = true;", "line 1: syntax error"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(load("", cases[i][0], &error));
        assert_contains(error->message, cases[i][1]);
    }
}
