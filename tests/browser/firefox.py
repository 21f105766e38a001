"""The machine's own Firefox, driven over WebDriver BiDi, which it speaks with no driver program."""

import asyncio
import contextlib
import itertools
import json
import os
import shutil

from websockets.asyncio.client import connect

HOW_TO_GET_IT = "This test needs Firefox: `sudo apt install firefox-esr`, or set FIREFOX to its path."
_USUAL_NAMES = ("firefox-esr", "firefox", "/Applications/Firefox.app/Contents/MacOS/firefox")
_PREFERENCES = {
    # No name resolves, so whatever the rest leaves on still reaches nobody.
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "app.normandy.enabled": False,
    "app.update.disabledForTesting": True,
    "browser.newtabpage.enabled": False,
    "browser.region.network.url": "",
    "browser.safebrowsing.downloads.enabled": False,
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "browser.search.update": False,
    "browser.startup.page": 0,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.getAddons.cache.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "toolkit.telemetry.enabled": False,
    "toolkit.telemetry.unified": False,
    "ui.prefersReducedMotion": 1,
}
_WAIT_FOR = """async (selector, text) => {
  for (const end = Date.now() + 30_000; Date.now() < end; await new Promise(requestAnimationFrame)) {
    const found = [...document.querySelectorAll(selector)].find((each) => each.textContent.includes(text));
    if (found) return found.scrollIntoView({ block: "nearest" }), found;
  }
  throw new Error(`No ${selector} with "${text}" in: ${document.body.innerText}`);
}"""


def find_firefox():
    names = [os.environ["FIREFOX"]] if "FIREFOX" in os.environ else _USUAL_NAMES
    return next(filter(None, map(shutil.which, names)), None)


class Firefox:
    """One tab. `errors` gathers what its scripts throw or log as errors."""

    def __init__(self, socket):
        self.errors = []
        self._socket = socket
        self._ids = itertools.count()
        self._context = None

    async def command(self, method, **params):
        await self._socket.send(json.dumps({"id": next(self._ids), "method": method, "params": params}))
        while (reply := json.loads(await self._socket.recv()))["type"] == "event":
            if reply["params"]["level"] == "error":
                self.errors.append(reply["params"]["text"])
        assert reply["type"] == "success", reply
        return reply["result"]

    async def start(self):
        await self.command("session.new", capabilities={})
        await self.command("session.subscribe", events=["log.entryAdded"])
        self._context = (await self.command("browsingContext.create", type="tab"))["context"]

    async def resize(self, width, height):
        viewport = {"width": width, "height": height}
        await self.command("browsingContext.setViewport", context=self._context, viewport=viewport)

    async def open(self, url):
        await self.command("browsingContext.navigate", context=self._context, url=url, wait="complete")

    async def call(self, function, *texts):
        reply = await self.command(
            "script.callFunction",
            functionDeclaration=function,
            arguments=[{"type": "string", "value": text} for text in texts],
            target={"context": self._context},
            awaitPromise=True,
        )
        assert reply["type"] == "success", reply["exceptionDetails"]["text"]
        return reply["result"]

    async def evaluate(self, expression):
        return json.loads((await self.call(f"() => JSON.stringify({expression})"))["value"])

    async def finds(self, selector, text=""):
        return await self.call(_WAIT_FOR, selector, text)

    async def click(self, selector, text=""):
        element = {"sharedId": (await self.finds(selector, text))["sharedId"]}
        steps = [
            {"type": "pointerMove", "x": 0, "y": 0, "origin": {"type": "element", "element": element}},
            {"type": "pointerDown", "button": 0},
            {"type": "pointerUp", "button": 0},
        ]
        mouse = {"type": "pointer", "id": "mouse", "actions": steps}
        await self.command("input.performActions", context=self._context, actions=[mouse])


@contextlib.asynccontextmanager
async def launch(profile):
    """Headless, and with all that it stores in the empty folder `profile`."""
    lines = [f"user_pref({json.dumps(name)}, {json.dumps(value)});" for name, value in _PREFERENCES.items()]
    (profile / "user.js").write_text("\n".join(lines))
    process = await asyncio.create_subprocess_exec(
        *(find_firefox(), "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"),
        # With this Firefox refuses to connect beyond loopback, and accepts the dummy settings server.
        env=os.environ | {"HOME": str(profile), "MOZ_DISABLE_NONLOCAL_CONNECTIONS": "1"},
        stderr=asyncio.subprocess.PIPE,
    )
    try:
        while b"WebDriver BiDi listening on " not in (line := await process.stderr.readline()):
            assert line, "Firefox ended before it listened."
        async with connect(f"{line.split()[-1].decode()}/session", proxy=None, max_size=None) as socket:
            await (firefox := Firefox(socket)).start()
            yield firefox
    finally:
        if process.returncode is None:
            process.terminate()
        await process.communicate()
