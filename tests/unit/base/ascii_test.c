#include "unit.h"

#include "base/ascii.h"

TEST(ascii_has_stand_ins_for_signs_and_accents)
{
    g_autofree char *ascii = ascii_from_text("2×32 → ≤5 café e\xcc\x81 日…");
    assert_string_equal(ascii, "2x32 -> <=5 cafe e ?...");
}
