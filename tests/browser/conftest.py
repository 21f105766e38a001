"""Real Chromium, driven through Playwright's async API: its sync one would hold the thread's event loop.

One browser serves the whole run, so tests that use it are marked to share the session's loop.
"""

import contextlib
import os
from pathlib import Path

import pytest
import pytest_asyncio

from tests.browser.chromium import HOW_TO_GET_ONE, find_chromium, launch
from tests.browser.tab import Tab
from tests.support.wire import Wire, new_pool

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"


def go_without(reason):
    """A developer may lack a tool. CI may not."""
    if os.environ.get("REQUIRE_BROWSER"):
        pytest.fail(reason)
    pytest.skip(reason)


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def browser():
    if not find_chromium():
        go_without(HOW_TO_GET_ONE)
    async with launch() as browser:
        yield browser


@pytest.fixture(scope="session")
def axe(browser):
    if not AXE.exists():
        go_without("The accessibility audit needs axe-core: install Node.js, then run `npm ci`.")
    return AXE.read_text(encoding="utf-8")


@pytest.fixture
def pool():
    return new_pool()


@pytest_asyncio.fixture(loop_scope="session")
async def visit(browser, server, pool):
    """`await visit(url)` is a new person's tab; by default at home, seeking in this test's pool.

    A script error, a breach of the Content-Security-Policy or a request to another host fails the test.
    """
    tabs = []
    async with contextlib.AsyncExitStack() as stack:

        async def visit(url=None, beside=None, prepare=None, **options):
            if beside:
                context = beside.page.context
            else:
                context = await browser.new_context(**{"reduced_motion": "reduce"} | options)
                await stack.enter_async_context(context)
            tabs.append(tab := Tab(await context.new_page()))
            if prepare:
                await prepare(tab.page)
            await tab.open(url or f"{server.url}/?pool={pool}")
            return tab

        yield visit
    assert [fault for tab in tabs for fault in tab.faults] == []


@pytest_asyncio.fixture(loop_scope="session")
async def wire(server):
    """`await wire(name)` is a player who speaks raw JSON."""
    async with contextlib.AsyncExitStack() as stack:

        async def wire(name="Bob", at=server):
            player = await Wire.open(at)
            stack.push_async_callback(player.close)
            return await player.hello(name=name)

        yield wire
