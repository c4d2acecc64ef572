"""How fast the viewer opens a run and jumps about in it, and what an idle page costs.

    python experiments/viewer_speed.py RUN_FOLDER

It needs the dev extra, and `chromium` on the PATH.
"""

import random
import shutil
import statistics
import subprocess
import sys
import time

import psutil
from playwright.sync_api import Page, sync_playwright

from voyager_lite import Journal

JUMPS, IDLE_SECONDS = 100, 10
#: Moves the timeline, and gives the milliseconds until the panel has been drawn again.
JUMP = """(iteration) => new Promise((done) => {
  const began = performance.now(), slider = document.getElementById("iteration");
  new MutationObserver((_, observer) => {
    observer.disconnect();
    requestAnimationFrame(() => done(performance.now() - began));
  }).observe(document.getElementById("panel"), { attributes: true });
  slider.value = iteration;
  slider.dispatchEvent(new Event("input"));
})"""


def cpu_seconds() -> float:
    """Of the server and the browser together. Unlike the clock, it holds on a busy machine."""
    return sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children(recursive=True))


def busy_seconds(page: Page, seconds: float) -> float:
    """How long the page's thread works while it is left alone."""
    tools = page.context.new_cdp_session(page)
    tools.send("Performance.enable", {"timeDomain": "threadTicks"})
    page.wait_for_timeout(1000 * seconds)
    metrics = tools.send("Performance.getMetrics")["metrics"]
    return next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")


def measure(page: Page, url: str, iterations: int) -> None:
    began, used = time.perf_counter(), cpu_seconds()
    page.goto(url)
    page.wait_for_selector("[data-shows]")
    print(f"Opens in {time.perf_counter() - began:.2f} s, with {cpu_seconds() - used:.2f} s of CPU")
    targets = random.Random(0).sample(range(2, iterations + 1), min(JUMPS, iterations - 1))
    used = cpu_seconds()
    jumps = [page.evaluate(JUMP, iteration) for iteration in targets]
    print(f"A jump takes {statistics.median(jumps):.0f} ms (median), at most {max(jumps):.0f} ms")
    print(f"A jump uses {1000 * (cpu_seconds() - used) / len(jumps):.0f} ms of CPU (mean)")
    page.keyboard.press(",")  # which stops the film
    print(
        f"Idle, the page is busy {busy_seconds(page, IDLE_SECONDS) / IDLE_SECONDS:.2%} of the time"
    )


if __name__ == "__main__":
    with Journal(sys.argv[1]) as journal:
        length = journal.status().iterations
    command = [sys.executable, "-m", "voyager_lite", "view", sys.argv[1], "--no-browser"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        tab = browser.new_page(viewport={"width": 1920, "height": 1080})
        started = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                address = server.stdout.readline().strip()
                print(f"{length} iterations. Serving after {time.perf_counter() - started:.2f} s")
                measure(tab, address, length)
            finally:
                server.terminate()
