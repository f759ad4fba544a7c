#include "base/ascii.h"

#include <string.h>

static const struct {
    const char *glyph, *stand_in;
} stand_ins[] = {
    {"→", "->"}, {"←", "<-"},  {"↑", "^"}, {"↓", "v"},  {"×", "x"},  {"·", "-"}, {"±", "+-"}, {"≈", "~"}, {"≤", "<="},
    {"≥", ">="}, {"…", "..."}, {"›", ">"}, {"▸", ">"},  {"●", "*"},  {"○", "o"}, {"◐", "~"},  {"•", "*"}, {"✓", "+"},
    {"✗", "x"},  {"─", "-"},   {"│", "|"}, {"╭", "+"},  {"╮", "+"},  {"╰", "+"}, {"╯", "+"},  {"█", "#"}, {"░", "."},
    {"–", "-"},  {"—", "-"},   {"−", "-"}, {"“", "\""}, {"”", "\""}, {"‘", "'"}, {"’", "'"},
};

static void append_stand_in(GString *ascii, const char *glyph)
{
    for (size_t i = 0; i < G_N_ELEMENTS(stand_ins); i++) {
        if (g_str_equal(glyph, stand_ins[i].glyph)) {
            g_string_append(ascii, stand_ins[i].stand_in);
            return;
        }
    }
    g_autofree char *letters = g_str_to_ascii(glyph, "C");
    g_string_append(ascii, letters);
}

char *ascii_from_text(const char *text)
{
    GString *ascii = g_string_sized_new(strlen(text));
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar c = g_utf8_get_char(text);
        char glyph[8] = {0};
        g_unichar_to_utf8(c, glyph);
        if (c < 0x80)
            g_string_append_c(ascii, (char)c);
        else if (!g_unichar_iszerowidth(c))
            append_stand_in(ascii, glyph);
    }
    return g_string_free(ascii, FALSE);
}
