"""The player, in the explorer and in the file that `trace --format html` writes."""

import json

import pytest
from playwright.sync_api import expect

SOURCE = "a + b * c"
VALUES = ["--let", "a=2", "--let", "b=3", "--let", "c=4"]


@pytest.fixture
def steps(sapwood):
    return json.loads(sapwood("trace", "-c", SOURCE, *VALUES, "--format", "json"))["steps"]


@pytest.fixture
def export(sapwood, page, tmp_path):
    def export(*args):
        file = tmp_path / "trace.html"
        file.write_text(sapwood("trace", *args, "--format", "html"), encoding="utf-8")
        page.goto(file.as_uri())
        page.wait_for_selector(".phases button")
        return page

    return export


@pytest.fixture(params=["served", "exported"])
def player(request, visit, export):
    if request.param == "served":
        return visit(view="steps", python=SOURCE, let="a=2; b=3; c=4")
    return export("-c", SOURCE, *VALUES)


def expect_step(page, steps, number):
    expect(page.locator(".counter")).to_have_text(f"{number + 1} / {len(steps)}")
    expect(page.locator(".caption")).to_have_text(steps[number]["text"].replace("`", ""))


def test_moving_about(player, steps):
    expect_step(player, steps, 0)
    for key, number in [("ArrowRight", 1), ("ArrowRight", 2), ("ArrowLeft", 1), ("End", len(steps) - 1)]:
        player.keyboard.press(key)
        expect_step(player, steps, number)
    expect(player.locator(".stage")).to_contain_text("14")
    player.get_by_label("Timeline").fill("4")
    expect_step(player, steps, 4)
    expect(player.locator(".as-chips .box")).to_have_count(5)
    expect(player.locator(".backdrop .same")).to_have_text("c")
    player.get_by_label("Back").click()
    expect(player.locator(".as-chips .box")).to_have_count(4)

    player.locator("[data-phase=tree]").click()
    born = player.locator("[data-node]:visible").count()
    assert 0 < born < player.locator("[data-node]").count()


def test_playing(player, steps):
    player.clock.install()
    player.clock.pause_at(4_000_000_000)
    player.get_by_label("Play").click()
    player.clock.run_for(600_000)
    expect_step(player, steps, len(steps) - 1)
    expect(player.get_by_label("Play")).to_be_visible()


def test_predicting(player, steps):
    number = next(number for number, step in enumerate(steps) if number > 0 and "quiz" in step)
    quiz = steps[number]["quiz"]
    player.get_by_role("button", name="Predict").click()
    for chosen, verdict in [(quiz["answer"], "Right.1 / 1"), (quiz["answer"] - 1, "1 / 2")]:
        player.get_by_label("Timeline").fill(str(number - 1))
        player.get_by_label("Forward").click()
        expect_step(player, steps, number - 1)
        player.locator(".quiz button").nth(chosen).click()
        expect(player.locator(".quiz")).to_contain_text(verdict)
        expect_step(player, steps, number)


def test_the_machine_s_memory_is_a_grid(export):
    page = export("-c", "int[2][3] a; a[1][2] = 7;", "--language", "dragon", "--lang", "zh")
    page.get_by_label("最后一步").click()
    expect(page.locator(".as-grid .box")).to_have_count(6)
    expect(page.locator(".as-grid .box").last).to_contain_text("7")


def test_an_export_keeps_source_as_text(export, tmp_path):
    source = "# <!--<script>\r\nx = '</script><img src=x onerror=alert(1)>'\r\n"
    (tmp_path / "a&lt;.py").write_bytes(source.encode())
    page = export(tmp_path / "a&lt;.py")
    expect(page.locator(".backdrop .string")).to_have_text("'</script><img src=x onerror=alert(1)>'")
    page.keyboard.press("End")
    assert (page.locator("img").count(), page.title().startswith("a&lt;.py")) == (0, True)
