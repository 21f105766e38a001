"""A stand-in for a translation, which shows any wording that is not in a catalogue."""

import re


async def translate(route):
    english = (await (await route.fetch()).text()).replace("export default", "const english =")
    rest = r"""
        const hide = (text) =>
            text.replace(/\{\w+\}|<\/?\w+>|([a-z])/gi, (all, letter) => letter ? "ж" : all);
        const each = (entries) => Object.fromEntries(Object.entries(entries).map(
            ([key, entry]) => [key, typeof entry === "string" ? hide(entry) : each(entry)]));
        export default each(english);"""
    await route.fulfill(body=english + rest, content_type="text/javascript")


async def has_no_english(tab, selector):
    await tab.page.locator(selector).first.wait_for()
    shown = await tab.page.evaluate(
        """[document.title, app.textContent, announcer.textContent,
            ...["aria-label", "title", "alt", "placeholder"].flatMap((name) =>
                [...document.querySelectorAll(`[${name}]`)].map((one) => one.getAttribute(name)))]"""
    )
    assert re.findall("[a-z]{2,}", " ".join(shown)) == []
