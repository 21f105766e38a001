"""The page, the JSON file, and the comparison with a baseline."""

import copy
import json
import subprocess
import sys

import pytest

from battleship_client.loadtest.report.baseline import compare, parse_baseline
from tests.browser.chromium import HOW_TO_GET_ONE, find_chromium, launch
from tests.loadtest.command import loadtest
from tests.support.processes import clean_environment

LABEL = '</title><img src="x"> & Ünï ' + "w" * 100


@pytest.fixture(scope="module")
def folder(server, tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    flags = "--games", "2", "--think", "20ms", "--duration", "2s", "--label", LABEL
    command = sys.executable, "-m", "battleship_client", "loadtest", "--server", server.url, *flags
    files = "--report", "run.html", "--json-file", "run.json"
    done = subprocess.run(
        [*command, *files], cwd=folder, env=clean_environment(), capture_output=True, check=True
    )
    assert b"PASSED" in done.stdout
    return folder


@pytest.fixture
def saved(folder):
    return json.loads((folder / "run.json").read_text())


@pytest.mark.skipif(not find_chromium(), reason=HOW_TO_GET_ONE)
async def test_the_page_stands_alone_fits_a_phone_and_shows_the_label_as_text(folder):
    async with launch() as browser:
        page, requests = await browser.new_page(viewport={"width": 360, "height": 700}), []
        page.on("request", lambda request: requests.append(request.url))
        await page.goto((folder / "run.html").as_uri())
        assert requests == [page.url]
        assert await page.inner_text("h1") == await page.title() == f"Load test: {LABEL}"
        assert await page.evaluate("document.documentElement.scrollWidth") == 360
        charts = await page.locator("figcaption").all_inner_texts()
        assert {"Games", "Shots a second", "Errors a second", "Open sockets"} < set(charts)
        assert await page.locator("path").first.evaluate("path => path.getBBox().width") > 100


async def test_a_run_that_is_slower_than_its_baseline_fails(server, folder):
    code, out, _ = await loadtest(
        *("--server", server.url, "--games", 1, "--think", 0.2, "--duration", 0.5),
        *("--baseline", folder / "run.json", "--max-regression", "25%"),
    )
    text = " ".join(out.split())
    assert code == 1
    assert "more than 25% worse than the baseline in shots per second" in text
    assert "the runs differ in --games, --think" in text


@pytest.mark.parametrize(
    ("before", "now", "allowed", "passed"),
    [(50, 55, 0.1, True), (50, 56, 0.1, False), (50, 5, 0, True), (1, 2.5, 0.1, True), (50, 500, None, True)],
)
def test_latency_regresses_only_beyond_the_share_and_the_noise(saved, before, now, allowed, passed):
    earlier = copy.deepcopy(saved)
    earlier["latency_ms"]["opponent"]["p99"], saved["latency_ms"]["opponent"]["p99"] = before, now
    compare(saved, parse_baseline(json.dumps(earlier).encode()), allowed)
    assert saved["passed"] is passed


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_report_of_the_first_release_is_a_baseline_however_a_shell_saved_it(saved, encoding):
    new = "date", "label", "server_version", "load", "limit", "baseline", "series", "server_metrics"
    old = {key: value for key, value in saved.items() if key not in new}
    compare(saved, parse_baseline(json.dumps(old, indent=2).replace("\n", "\r\n").encode(encoding)), 0)
    assert saved["passed"]
    assert {figure["change"] for figure in saved["baseline"]["figures"]} == {0}
