"""A stand-in for a translation, which shows any wording that is not in a catalogue."""

import json
import re

SHOWN = """[
    document.title,
    ...[...app.querySelectorAll(":not([lang])")].flatMap((one) => [...one.childNodes]).map((one) => one.data),
    ...["aria-label", "title", "alt", "placeholder"].flatMap((name) =>
        [...document.querySelectorAll(`[${name}]`)].map((one) => one.getAttribute(name))),
].join(" ")"""
_INLINE = re.compile(r'(?<=id="wording">).*(?=</script>)')


def _hide(entry):
    if isinstance(entry, dict):
        return {key: _hide(each) for key, each in entry.items()}
    return re.sub(r"\{.*?\}|<.*?>|([a-zA-Z])", lambda found: "ж" if found[1] else found[0], entry)


async def translate(page):
    async def document(route):
        response = await route.fetch()
        html = _INLINE.sub(lambda found: json.dumps(_hide(json.loads(found[0]))), await response.text())
        await route.fulfill(response=response, body=html.replace('lang="en"', 'lang="ru"'))

    async def section(route):
        english = await route.fetch(url=route.request.url.replace("/ru/", "/en/"))
        await route.fulfill(json=_hide(await english.json()))

    # To Chromium a rewritten document comes from the internet, and may not reach loopback unasked.
    await page.context.grant_permissions(["local-network-access"])
    await page.route(re.compile(r":\d+/(t/[\w/]+)?$"), document)
    await page.route("**/locales/*/*", section)


async def has_no_english(tab, selector):
    await tab.page.locator(selector).first.wait_for()
    shown = await tab.page.evaluate(f"{SHOWN} + announcer.textContent")
    assert re.findall("[a-z]{2,}", shown) == []
