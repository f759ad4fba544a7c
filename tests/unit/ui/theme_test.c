#include "unit.h"

#include "base/file.h"
#include "ui/theme.h"

static bool load_own(Theme *theme, const char *text, int colours, GError **error)
{
    g_autofree char *path = g_build_filename(g_get_user_config_dir(), "emrald", "themes", "own.cfg", NULL);
    assert_true(file_write_private(path, text, NULL));
    return theme_load(theme, "own", colours, error);
}

TEST(theme_built_in_ones_use_only_the_colours_that_the_terminal_has)
{
    const char *const names[] = {"dark", "light", "high-contrast", "colour-blind", "monochrome"};
    const int palettes[] = {0, 8, 16, 256};
    for (size_t n = 0; n < G_N_ELEMENTS(names); n++) {
        for (size_t p = 0; p < G_N_ELEMENTS(palettes); p++) {
            Theme theme;
            assert_true(theme_load(&theme, names[n], palettes[p], NULL));
            for (int style = 0; style < STYLE_COUNT; style++)
                assert_true(MAX(theme.looks[style].foreground, theme.looks[style].background) < palettes[p]);
            assert_memory_not_equal(&theme.looks[STYLE_SELECTED], &theme.looks[STYLE_TEXT], sizeof(Look));
        }
    }
}

TEST(theme_takes_the_first_look_that_fits)
{
    const char *text = "\xef\xbb\xbfversion = 1;\r\nstyles = { good = [\"114\", \"bright-blue\", \"blue\"]; }; # end";
    const int expected[][2] = {{256, 114}, {16, 12}, {8, 4}, {0, COLOUR_DEFAULT}};
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++) {
        Theme theme;
        assert_true(load_own(&theme, text, expected[i][0], NULL));
        assert_int_equal(theme.looks[STYLE_GOOD].foreground, expected[i][1]);
    }
}

TEST(theme_faults_name_their_cause)
{
    const char *const cases[][2] = {
        {"version = 2; styles = {};", "upgrade emrald"},
        {"styles = {};", "version = 1"},
        {"version = 1;", "styles"},
        {"version = 1;\nstyles = { god = \"red\"; };", "line 2: unknown style \"god\"; the nearest is \"good\""},
        {"version = 1; styles = { good = \"mauve\"; };", "\"mauve\" is not a colour"},
        {"version = 1; styles = { good = 3; };", "a style is a string"},
        {"version = ;", "own.cfg: line 1"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Theme theme;
        g_autoptr(GError) error = NULL;
        assert_false(load_own(&theme, cases[i][0], 256, &error));
        assert_contains(error->message, cases[i][1]);
    }
}
