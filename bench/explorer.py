"""The time from an edit in the explorer to the painted frame that shows its results, in Chromium."""

import os
import shutil
import statistics
import subprocess
from collections.abc import Iterator

from harness import Row, Setup
from playwright.sync_api import Page, sync_playwright

EDITS = 21
FUNCTION = """\
def total_{0}(items, limit={0}):
    result = 0
    for index, item in enumerate(items):
        if item.weight * 2 > limit and not item.hidden:
            result += item.price * (index + 1)  # weighted
        else:
            print(f"skipped {{item.name}}", limit)
    return {{"total": result, "count": len(items)}}


"""

# A message that is posted from an animation frame arrives once that frame has been painted.
TIME_ONE_EDIT = """async (digit) => {
  const start = performance.now();
  document.execCommand("insertText", false, digit);
  while (document.body.ariaBusy === "true") {
    await new Promise((changed) => new MutationObserver(changed).observe(document.body, { attributes: true }));
  }
  const { port1, port2 } = new MessageChannel();
  await new Promise((painted) => {
    port1.onmessage = painted;
    requestAnimationFrame(() => port2.postMessage(0));
  });
  return performance.now() - start;
}"""


def rows(setup: Setup) -> Iterator[Row]:
    command = [str(setup.sapwood), "explore", "--no-open", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server, sync_playwright() as playwright:
        try:
            assert server.stdout
            address = server.stdout.readline().strip()
            chromium = shutil.which(os.environ.get("SAPWOOD_CHROMIUM", "chromium"))
            page = playwright.chromium.launch(executable_path=chromium).new_page()
            for lines, target in [(50, 50), (2000, 200)]:
                page.goto(address)
                job = f"Explorer: an edit reaches the screen, {lines:,} lines (median)"
                yield Row(job, time_edits(page, lines), "ms", target=target)
        finally:
            server.terminate()


def time_edits(page: Page, lines: int) -> float:
    """Types into a name that the default panes all show: tokens, the tree and bytecode."""
    source = "def f1(): pass\n" + "".join(FUNCTION.format(number) for number in range(lines // FUNCTION.count("\n")))
    place = "(area, text) => { area.value = text; area.focus(); area.setSelectionRange(6, 6); }"
    page.get_by_label("Source").evaluate(place, source)
    times = []
    for edit in range(EDITS):
        times.append(float(page.evaluate(TIME_ONE_EDIT, str(edit % 10))))
        page.wait_for_timeout(100)
    typed = "1" + "".join(str(edit % 10) for edit in range(EDITS))
    for pane in ("tokens", "tree", "bytecode"):
        assert typed in (page.locator(f"[data-pane={pane}]").text_content() or ""), pane
    return statistics.median(times)
