#include "export/hcl.h"

#include "unit.h"

TEST(hcl_keeps_templates_and_line_ends_as_text)
{
    g_autoptr(HclBlock) file = hcl_new();
    HclBlock *block = hcl_add_block(file, "locals");
    hcl_comment(block, "%s", "one\nline");
    hcl_set(block, "a", json_new_string("${x} %{y} $${z} \"\n"));
    hcl_set(block, "long", hcl_expression("var.b"));
    hcl_set(block, "map", unit_json("{'for': [1, 2], 'k': true}"));
    g_autofree char *text = hcl_print(file);
    assert_string_equal(text, "# one line\n"
                              "locals {\n"
                              "  a    = \"$${x} %%{y} $\\u0024{z} \\\"\\n\"\n"
                              "  long = var.b\n"
                              "  map = {\n"
                              "    \"for\" = [1, 2]\n"
                              "    k     = true\n"
                              "  }\n"
                              "}\n");
}
