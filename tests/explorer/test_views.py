"""Each view of the explorer, used as a reader would."""

import re
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

VIEWS = ["explore", "steps", "compare", "rewrite", "literal", "arrays", "types", "lessons"]
MARKUP = "</script></svg><img src=x onerror=alert(1)>"


def pane(page, name):
    return page.locator(f"[data-pane={name}]")


def node(page, text):
    return pane(page, "tree").locator("[data-node]", has_text=text).first


def marked_source(page):
    return "".join(page.locator(".backdrop .same").all_text_contents())


@pytest.mark.parametrize(
    ("language", "source", "wanted"),
    [
        (
            "python",
            "x: int = 2\nif x:\n    x = (x  +  3) * 4\n",
            {
                "tokens": "INDENT",
                "tree": "AnnAssign",
                "dump": "op=Mult()",
                "unparsed": "x = (x + 3) * 4",
                "counts": "BinOp2",
                "bytecode": "BINARY_OP",
                "flow": "POP_JUMP_IF_FALSE",
                "tac": "t1 = x + 3",
            },
        ),
        (
            "dragon",
            "int x; record { int a; float b; } r; x = 2; if (x > 1) x = (x + 3) * 4;",
            {
                "tokens": "record",
                "tree": "if",
                "layout": "12",
                "tac": "t1 = x + 3",
                "dag": "+",
                "flow": "ENTRY",
                "run": "20",
            },
        ),
    ],
)
def test_every_pane(visit, language, source, wanted):
    page = visit(language=language, **{language: source})
    slot = page.locator("main > .card").last
    for name, text in wanted.items():
        slot.locator("select.title").select_option(name)
        expect(slot.locator(".table:visible, .picture:visible")).to_contain_text(text)


def test_results_and_errors_follow_typing(visit):
    page = visit(python="")
    page.get_by_label("Source").press_sequentially("if ready:\nx = 1")
    expect(page.get_by_label("Source")).to_have_value("if ready:\n    x = 1")
    expect(page.locator(".backdrop .keyword")).to_have_text("if")
    expect(pane(page, "bytecode")).to_contain_text("STORE_NAME")
    page.keyboard.type(" +* 2")
    expect(page.locator(".findings")).to_contain_text("SyntaxError: invalid syntax")
    expect(page.locator(".backdrop .error")).to_have_text("*")
    expect(pane(page, "tree")).to_have_class(re.compile("stale"))


def test_pointing_marks_the_same_thing_everywhere(visit):
    page = visit(python="名 = '😀' + b * c")
    node(page, "BinOp*").hover()
    assert marked_source(page) == "b * c"
    expect(pane(page, "bytecode").locator(".same")).to_contain_text("BINARY_OP")
    expect(pane(page, "tokens").locator(".inside")).to_have_count(3)

    pane(page, "bytecode").locator(".row", has_text="STORE_NAME").hover()
    assert marked_source(page) == "名"
    expect(pane(page, "tree").locator(".same")).to_contain_text("名")

    page.locator(".backdrop span", has_text="+").hover(force=True)
    expect(pane(page, "tree").locator(".same", has_text="BinOp+")).to_have_count(1)
    expect(pane(page, "tokens").locator(".same")).to_contain_text("PLUS")


def test_the_keyboard_points_too(visit):
    page = visit(python="x = a + b")
    pane(page, "tokens").locator(".table").focus()
    for _ in range(3):
        page.keyboard.press("ArrowDown")
    assert marked_source(page) == "a"
    page.get_by_label("Source").focus()
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(page.get_by_label("Source")).not_to_be_focused()


def test_the_tree_folds_zooms_and_is_saved(visit):
    page = visit(python="x = a + b * c")
    nodes = pane(page, "tree").locator("[data-node]")
    node(page, "BinOp+").click()
    expect(nodes).to_have_count(4)
    node(page, "BinOp+").click()
    expect(nodes).to_have_count(8)
    picture = pane(page, "tree").locator(".canvas > svg")
    width = picture.bounding_box()["width"]
    pane(page, "tree").get_by_label("Zoom in").click()
    assert picture.bounding_box()["width"] == pytest.approx(1.25 * width, abs=1)
    with page.expect_download() as saved:
        pane(page, "tree").get_by_label("Save as SVG").click()
    svg = ElementTree.parse(saved.value.path()).getroot()
    assert "BinOp" in svg.itertext()
    assert "rect.blue" in svg.find("{*}style").text


def test_bytecode_by_stage(visit):
    bytecode = pane(visit(python="x = 2 * 3"), "bytecode")
    expect(bytecode.locator(".table")).not_to_contain_text("BINARY_OP")
    bytecode.get_by_label("Stage or form").select_option(index=0)
    expect(bytecode.locator(".table")).to_contain_text("BINARY_OP")


def test_forms_of_three_address_code(visit):
    page = visit(language="dragon", dragon="if (x < 1 || y < 2) x = a + b;")
    page.get_by_label("Jumps").select_option("backpatch")
    expect(pane(page, "tac")).to_contain_text("100: if x < 1 goto 104")
    pane(page, "tac").get_by_label("Stage or form").select_option("quads")
    expect(pane(page, "tac")).to_contain_text("result")


def test_compare(visit):
    page = visit(view="compare", first="a + b * c", second="(a + b) * c")
    expect(pane(page, "verdict")).to_contain_text("The trees differ")
    expect(pane(page, "tree").last.locator("rect.rose").first).to_be_visible()
    page.get_by_label("Second").fill("a + (b*c)  # note")
    expect(pane(page, "verdict")).to_contain_text("The same tree")


def test_rewrite(visit):
    page = visit(view="rewrite", code="print('10', 10 * 2)  # kept\n")
    for label, text in [("Pattern", "$N"), ("Replacement", "$($N + 1)"), ("Only where", "N:int")]:
        page.get_by_label(label).fill(text)
    expect(pane(page, "diff").locator(".added")).to_contain_text("print('10', 11 * 3)  # kept")
    page.get_by_label("Pattern").fill("f(")
    expect(pane(page, "diff").locator(".bad")).to_be_visible()


def test_literal(visit):
    page = visit(view="literal", literal="  [1, f(2)]")
    expect(pane(page, "tree").locator("g:has(> rect.rose)")).to_have_text("Call")
    assert "".join(page.locator(".backdrop .error").all_text_contents()) == "f(2)"
    page.get_by_label("Source").fill("{'a': (1, -2.50)}")
    expect(pane(page, "value")).to_contain_text("{'a': (1, -2.5)}")


def test_arrays(visit):
    page = visit(view="arrays")
    page.locator("[data-index='10,8']").first.click()
    expect(pane(page, "working")).to_contain_text("at address 748")
    page.get_by_label("Order").select_option("column")
    expect(pane(page, "working")).to_contain_text("at address 316")
    expect(pane(page, "memory").locator("g:has(> rect.marked)")).to_have_text(["316", "A[10,8]"])
    page.get_by_label("Array", exact=True).fill("A[1..9,1..20]")
    expect(pane(page, "working")).to_contain_text("dimension 1 has the range 1..9")


def test_types(visit):
    page = visit(view="types")
    expect(pane(page, "conversion")).to_contain_text("char → int → long → float")
    page.get_by_role("group", name="To", exact=True).get_by_text("short").click()
    expect(pane(page, "conversion")).to_contain_text("max(char, short) = int")
    page.locator("[data-type=double]").first.click()
    expect(pane(page, "conversion")).to_contain_text("short widens to double")


def test_every_lesson_opens_something_that_works(visit):
    page = visit(view="lessons")
    lessons = page.locator(".lesson")
    assert lessons.count() >= 10
    for number in range(lessons.count()):
        lessons.nth(number).click()
        page.wait_for_selector("body[aria-busy=false] .card")
        assert page.locator(".stale, .trouble:visible, [data-pane=tac] .bad").count() == 0, number
        page.go_back()


def test_the_address_holds_the_state(visit):
    page = visit()
    page.get_by_label("Source").fill("变量 = 1 & 2  # 100%")
    page.get_by_role("button", name="中文").click()
    page.get_by_label("浅色或深色").click()
    expect(page).to_have_url(re.compile("theme=dark"))
    page.reload()
    expect(page.get_by_label("源代码")).to_have_value("变量 = 1 & 2  # 100%")
    expect(page.locator("body")).to_have_css("background-color", "rgb(15, 18, 17)")


def test_the_named_file_and_language_come_first(visit, serve, tmp_path):
    (tmp_path / "a.dragon").write_bytes(b"\xef\xbb\xbfint x;\r\nx = 7;\r\n")
    page = visit(at=serve(tmp_path / "a.dragon", "--lang", "zh"))
    pane(page, "tac").locator(".row", has_text="x = 7").hover()
    assert marked_source(page) == "x = 7"
    expect(page.get_by_role("button", name="探索")).to_be_visible()


def test_every_view_fits_a_narrow_window_in_chinese(visit):
    page = visit(lang="zh")
    page.set_viewport_size({"width": 380, "height": 700})
    for view in VIEWS:
        page.locator(f"[data-focus={view}]").click()
        page.wait_for_selector("body[aria-busy=false]")
        assert page.evaluate("document.documentElement.scrollWidth") <= 380, view
        assert re.search("[\u4e00-\u9fff]", page.locator("main").inner_text()), view


def test_source_stays_text(visit):
    source = f"x = '{MARKUP}'"
    page = visit(
        python=source, first=source, code=source, literal=repr(MARKUP), array=MARKUP, pattern="x", replacement="y"
    )
    for view in VIEWS[:-2]:
        page.locator(f"[data-focus={view}]").click()
        page.wait_for_selector("body[aria-busy=false]")
        assert page.locator("main img, main script").count() == 0
        assert "<" in page.locator("main").text_content(), view
