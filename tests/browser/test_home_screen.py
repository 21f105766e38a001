"""The site as an app on a phone's home screen."""

import json
from urllib.parse import urljoin

from tests.browser.prefix_proxy import PrefixProxy
from tests.browser.tab import SHARED_LOOP, Duel

pytestmark = SHARED_LOOP

SIZE = """async (src) => {
  const image = Object.assign(new Image(), { src });
  await image.decode();
  return `${image.width}x${image.height}`;
}"""


async def test_chromium_reads_the_manifest_in_the_pages_language_under_a_prefix(visit, server):
    async with PrefixProxy(server.port) as proxy:
        page = (await visit(f"{proxy.url}/t/new", locale="de")).page
        found = await (await page.context.new_cdp_session(page)).send("Page.getAppManifest")
        assert found["errors"] == []
        parsed, written = found["manifest"], json.loads(found["data"])
        assert parsed["startUrl"] == parsed["scope"] == parsed["id"] == f"{proxy.url}/"
        assert (written["name"], written["display"]) == ("Schiffe versenken", "standalone")

        icons = {
            (await page.evaluate(SIZE, urljoin(found["url"], icon["src"])), icon["sizes"], icon["purpose"])
            for icon in written["icons"]
        }
        assert icons == {
            ("192x192", "192x192", "any"),
            ("512x512", "512x512", "any"),
            ("512x512", "512x512", "maskable"),
        }
        apple = await page.locator("link[rel=apple-touch-icon]").evaluate("link => link.href")
        assert await page.evaluate(SIZE, apple) == "180x180"
        await page.close()
    assert proxy.strays == []


async def test_a_window_with_no_address_bar_can_copy_its_games_link(new_tab, wire):
    # Headless Chromium cannot open such a window.
    installed = """const real = matchMedia;
        window.matchMedia = (query) => real(query.replace("standalone", "browser"));"""
    tab = await new_tab(
        prepare=lambda page: page.add_init_script(installed),
        permissions=["clipboard-read", "clipboard-write"],
    )
    await Duel.begin(tab, await wire())
    await tab.button("Copy link").click()
    await tab.button("Copied").wait_for()
    assert await tab.page.evaluate("navigator.clipboard.readText()") == tab.page.url
