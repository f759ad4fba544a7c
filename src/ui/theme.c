#include "ui/theme.h"

#include <curses.h>
#include <libconfig.h>
#include <string.h>

#include "base/embedded.h"
#include "base/error.h"
#include "base/file.h"
#include "base/text.h"

enum { THEME_VERSION = 1, BASIC_COLOURS = 8, LAST_COLOUR = 255 };

#define DEFAULT_THEME "dark"
#define PLAIN_THEME "monochrome"

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(config_t, config_destroy)

static const char *const style_names[STYLE_COUNT + 1] = {
    [STYLE_TEXT] = "text",     [STYLE_DIM] = "dim",         [STYLE_STRONG] = "strong",     [STYLE_HEADING] = "heading",
    [STYLE_KEY] = "key",       [STYLE_BORDER] = "border",   [STYLE_GOOD] = "good",         [STYLE_WARNING] = "warning",
    [STYLE_DANGER] = "danger", [STYLE_CHANGED] = "changed", [STYLE_SELECTED] = "selected", [STYLE_INPUT] = "input",
    [STYLE_HEADER] = "header", [STYLE_BADGE] = "badge",
};

static const char *const colour_names[] = {"black", "red", "green", "yellow", "blue", "magenta", "cyan", "white", NULL};
static const char *const attribute_names[] = {"plain", "bold", "dim", "underline", "reverse", NULL};
static const unsigned attributes[] = {A_NORMAL, A_BOLD, A_DIM, A_UNDERLINE, A_REVERSE};

static int index_of(const char *word, const char *const *words)
{
    for (int i = 0; words[i]; i++)
        if (g_str_equal(word, words[i]))
            return i;
    return -1;
}

static bool parse_colour(const char *word, short *colour, GError **error)
{
    bool bright = g_str_has_prefix(word, "bright-");
    int named = index_of(bright ? word + strlen("bright-") : word, colour_names);
    guint64 number = 0;
    if (named < 0 && !g_ascii_string_to_unsigned(word, 10, 0, LAST_COLOUR, &number, NULL))
        return error_set(error, "\"%s\" is not a colour: use a name such as red or bright-red, or 0 to 255", word);
    *colour = (short)(named < 0 ? (int)number : named + (bright ? BASIC_COLOURS : 0));
    return true;
}

/* As in "bold white on 24". */
static bool parse_look(const char *text, Look *look, GError **error)
{
    *look = (Look){COLOUR_DEFAULT, COLOUR_DEFAULT, A_NORMAL};
    short *colour = &look->foreground;
    g_auto(GStrv) words = g_strsplit_set(text, " \t", -1);
    for (char **word = words; *word; word++) {
        int attribute = index_of(*word, attribute_names);
        if (attribute >= 0)
            look->attributes |= attributes[attribute];
        else if (g_str_equal(*word, "on"))
            colour = &look->background;
        else if (**word && !parse_colour(*word, colour, error))
            return false;
    }
    return true;
}

/* Takes the first of the setting's looks that the terminal can show, and leaves `look` alone if there is none. */
static bool read_style(const config_setting_t *setting, int colours, Look *look, GError **error)
{
    bool several = config_setting_is_aggregate(setting);
    for (int i = several ? config_setting_length(setting) - 1 : 0; i >= 0; i--) {
        const char *text = several ? config_setting_get_string_elem(setting, i) : config_setting_get_string(setting);
        Look offered;
        if (!text)
            return error_set(error, "a style is a string such as \"bold red\", or a list of them");
        if (!parse_look(text, &offered, error))
            return false;
        if (MAX(offered.foreground, offered.background) < colours)
            *look = offered;
    }
    return true;
}

static bool read_styles(Theme *theme, const config_setting_t *styles, int colours, GError **error)
{
    if (!styles || !config_setting_is_group(styles))
        return error_set(error, "it needs a group, styles = { … }");
    for (int i = 0; i < config_setting_length(styles); i++) {
        const config_setting_t *setting = config_setting_get_elem(styles, i);
        const char *name = config_setting_name(setting);
        int style = index_of(name, style_names);
        if (style < 0)
            error_set(error, "unknown style \"%s\"; the nearest is \"%s\"", name, text_nearest(name, style_names));
        if (style < 0 || !read_style(setting, colours, &theme->looks[style], error)) {
            g_prefix_error(error, "line %u: ", config_setting_source_line(setting));
            return false;
        }
    }
    return true;
}

static bool read_theme(Theme *theme, const char *text, int colours, GError **error)
{
    g_auto(config_t) config;
    config_init(&config);
    g_autofree char *ended = g_strconcat(text, "\n", NULL);
    if (!config_read_string(&config, ended))
        return error_set(error, "line %d: %s", config_error_line(&config), config_error_text(&config));
    int version = 0;
    if (!config_lookup_int(&config, "version", &version) || version < 1)
        return error_set(error, "it needs the line version = %d;", THEME_VERSION);
    if (version > THEME_VERSION)
        return error_set(error, "its version is %d, and this emrald reads up to %d: upgrade emrald", version,
                         THEME_VERSION);
    return read_styles(theme, config_lookup(&config, "styles"), colours, error);
}

static const char *built_in(const char *name)
{
    g_autofree char *file = g_strdup_printf("themes/%s.cfg", name);
    return embedded_text(file);
}

static bool refuse_name(const char *name, const char *path, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (const EmbeddedFile *file = embedded_files; file->name; file++) {
        const char *base = g_str_has_prefix(file->name, "themes/") ? file->name + strlen("themes/") : NULL;
        if (base)
            g_string_append_printf(names, "%.*s, ", (int)strcspn(base, "."), base);
    }
    return error_set(error, "there is no theme \"%s\": choose %sor write your own in %s", name, names->str, path);
}

bool theme_load(Theme *theme, const char *name, int colours, GError **error)
{
    name = name ? name : DEFAULT_THEME;
    if (!read_theme(theme, built_in(PLAIN_THEME), colours, error))
        return false;
    g_autofree char *path = g_strdup_printf("%s/emrald/themes/%s.cfg", g_get_user_config_dir(), name);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return built_in(name) ? read_theme(theme, built_in(name), colours, error) : refuse_name(name, path, error);
    g_autofree char *text = file_read_text(path, error);
    if (!text || !read_theme(theme, built_in(built_in(name) ? name : DEFAULT_THEME), colours, error))
        return false;
    if (read_theme(theme, text, colours, error))
        return true;
    g_prefix_error(error, "%s: ", path);
    return false;
}

bool theme_colour_header(Theme *theme, const char *colour, int colours, GError **error)
{
    short number = 0;
    if (!parse_colour(colour, &number, error)) {
        g_prefix_error(error, "header_colour: ");
        return false;
    }
    if (number >= colours && number < 2 * BASIC_COLOURS)
        number %= BASIC_COLOURS;
    if (number < colours)
        theme->looks[STYLE_HEADER] = (Look){number, COLOUR_DEFAULT, A_BOLD | A_REVERSE};
    return true;
}
