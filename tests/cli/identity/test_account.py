"""`battleship account`, and what it means for `play`."""

import json
import re
import secrets

import pytest

from battleship_client import Client, Refusal, SignedOut
from battleship_client.cli.errors import BadOption
from battleship_client.cli.identity.secret import parse_secret
from battleship_client.cli.plain import runner
from tests.sdk.table import begin, until
from tests.support.players import second_device
from tests.support.proxy import Proxy

KEY = r"(?:\w{5}-){7}\w{5}"


@pytest.fixture
def name():
    return f"[b]Ada {secrets.token_hex(4)}"


@pytest.fixture
async def key(run, name):
    """This computer has registered."""
    return re.search(KEY, await run("account", "register", name))[0]


@pytest.fixture
async def phone(server, key):
    async with Client(server.url, recovery_key=key, device="Phone") as client:
        yield client


async def play(run, *words):
    """What `play` says before its input ends."""
    return await run("play", *words, status=1)


async def test_a_guest_saved_by_the_release_registers_and_stays_the_same_player(run, home, server, name):
    await play(run)
    [file] = home.glob("guests/*/1.json")
    saved = json.loads(file.read_text())
    file.write_text(json.dumps({"token": saved["token"], "name": saved["name"], "game": None}))
    key = re.search(KEY, await run("account", "register", name))[0]
    assert f"You are {name}, a registered player" in await run("account")
    async with Client(server.url, recovery_key=key) as phone:
        assert phone.player.id == saved["id"]
    assert not any(key in each.read_text() for each in home.rglob("*") if each.is_file())


async def test_only_new_key_ends_a_recovery_key(run, key, server):
    assert "registered already" in await run("account", "register", "Other", status=1)
    await (await Client(server.url, recovery_key=key).connect()).close()
    new = re.search(KEY, await run("account", "new-key"))[0]
    await (await Client(server.url, recovery_key=new).connect()).close()
    with pytest.raises(Refusal):
        await Client(server.url, recovery_key=key).connect()


async def test_a_name_given_to_play_never_frees_one_that_another_device_registered(run, home, server, name):
    await play(run, "--name", "Ada")
    async with second_device(server, home) as phone:
        await phone.register(name)
    said = await play(run, "--name", "Ada")
    assert f"You keep your registered name, {name}." in said
    assert f"You are {name}, on" in said
    assert f"You are now {name}!." in await run("account", "rename", f"{name}!")


async def test_a_link_signs_a_browser_in_and_its_qr_code_fits_a_terminal(
    run, battleship, start_server, redis, name
):
    server = start_server("--public-url", "https://ships.example.org", redis_url=redis.url)
    here = ("--server", server.url)
    await run("account", "register", name, *here)
    assert "█" not in await run("account", "link", *here)
    link = await battleship(
        "account", "link", *here, terminal=True, PYTHONUTF8="1", TERM="xterm", NO_COLOR=""
    )
    assert await link.finish() == 0
    code = re.search(r"https://ships.example.org/link#(\S+)", link.output)[1]
    screen = "\n".join(link.output.splitlines()[-23:])
    assert screen.count("█▀▀▀▀▀█") >= 3
    assert code in screen
    async with Client(server.url, link_code=code) as browser:
        assert browser.player.name == name


async def test_signing_in_keeps_the_guest_who_was_here_and_their_game(run, bob, name):
    await bob.register(name)
    begun = await play(run, "--name", "Gus", "--computer", "easy", "--fleet", "random")
    game = re.search(r"Game (\w+) is not over", begun)[1]
    said = await run("account", "sign-in", (await bob.link_device()).link, "--server", "127.0.0.1:1")
    assert "Gus, who played here before, is kept" in said
    assert f"Gus has not finished game {game}" in said
    assert re.search(rf"(?s)You are {re.escape(name)}.*Also kept.*Gus +guest", await run("account"))
    await run("account", "switch", "gus")
    assert re.search(rf"(?s)You are Gus.*Also kept.*{re.escape(name)} +registered", await run("account"))
    assert "You are Gus, a guest" in await run("account")


@pytest.mark.parametrize("terminal", [False, True], ids=["pipe", "terminal"])
async def test_a_recovery_key_is_read_from_the_input_and_never_shown(battleship, bob, name, terminal):
    key = (await bob.register(name)).recovery_key.lower().replace("-", " ")
    signing_in = await battleship("account", "sign-in", terminal=terminal)
    if terminal:
        await signing_in.expect("recovery key for")
    signing_in.type(key)
    if not terminal:
        signing_in.end_input()
    assert await signing_in.finish() == 0
    assert f"You are {name}" in signing_in.output
    assert key not in signing_in.output


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
async def test_what_register_printed_serves_as_a_key_file(run, battleship, name, tmp_path, encoding):
    saved = (await run("account", "register", name)).replace("\n", "\r\n").encode(encoding)
    signing_in = await battleship("account", "sign-in", BATTLESHIP_HOME=str(tmp_path / "other"))
    signing_in.process.stdin.write(saved)
    signing_in.end_input()
    assert await signing_in.finish() == 0
    assert f"You are {name}" in signing_in.output


async def test_a_new_key_that_never_arrives_is_a_warning_about_the_old_one(run, server, name, monkeypatch):
    async with Proxy(server.port) as proxy:
        await run("account", "register", name, "--server", proxy.url)
        proxy.rewrite = lambda reply: b"" if b"recovery_key" in reply else reply
        monkeypatch.setattr(runner, "ANSWER_SECONDS", 0.5)
        assert "old key may have ended" in await run("account", "new-key", "--server", proxy.url, status=1)


async def test_a_wrong_code_changes_nothing_and_a_second_sign_in_adds_no_device(run, phone, home, name):
    assert "link code is wrong" in await run("account", "sign-in", "AAAA-AAAA", status=1)
    assert f"You are {name}" in await run("account")
    assert "kept" not in await run("account", "sign-in", (await phone.link_device()).code)
    assert len(await phone.devices()) == 2
    assert len(list(home.glob("guests/*/*.json"))) == 1


async def test_a_code_is_not_spent_while_play_holds_the_player(run, battleship, bob):
    playing = await battleship("play")
    await playing.expect("You are")
    code = (await bob.link_device()).code
    assert "`play` is running" in await run("account", "sign-in", code, status=1)
    await playing.kill()
    assert "You are Bob" in await run("account", "sign-in", code)


async def test_a_bot_never_signs_in_as_a_person(run, bob):
    said = await run("account", "sign-in", (await bob.link_device()).code, "--bot", "easy", status=1)
    assert "Bob is a person" in said
    assert len(await bob.devices()) == 1
    assert "no player" in await run("account", "--bot", "easy", status=1)


async def test_a_listed_device_can_be_signed_out(run, phone):
    devices = {
        each["name"]: each for each in json.loads(await run("account", "devices", "--json"))["devices"]
    }
    assert re.search(r"Terminal on \w+ \(this one\)", await run("account", "devices"))
    assert "No device has" in await run("account", "sign-out", "zz", status=2)
    await run("account", "sign-out", devices["Phone"]["id"][:8])
    with pytest.raises(SignedOut):
        await phone.wait_closed()
    assert "No other device" in await run("account", "sign-out", "--others")


async def test_a_terminal_that_is_signed_out_stops_and_is_a_guest_only_when_told(
    run, battleship, phone, pool
):
    playing = await battleship("play", "--fleet", "random", "--pool", pool)
    await playing.expect("Looking for an opponent")
    await phone.sign_out(next(each for each in await phone.devices() if not each.current))
    assert await playing.finish() == 1
    assert playing.output.endswith("This device has been signed out.\n")
    for _ in range(2):
        assert (await play(run)).startswith("This terminal is no longer signed in as")
    await run("account", "sign-out")
    assert (await play(run)).startswith("You are")
    assert "a guest" in await run("account")


async def test_the_last_device_is_signed_out_only_when_the_player_is_sure(run, key):
    assert "Only the recovery key" in await run("account", "sign-out", status=1)
    await run("account")
    await run("account", "sign-out", "--yes")
    assert "no player" in await run("account", status=1)


async def test_games_are_downloaded_as_records_and_then_the_player_is_deleted(
    run, battleship, phone, bob, tmp_path
):
    game, _ = await begin(phone, bob)
    await phone.resign(game)
    await until(phone.history, lambda page: page.games)
    assert "Saved 1 game in" in await run("account", "export", tmp_path / "games")
    assert "beside 1 that it had" in await run("account", "export", tmp_path / "games")
    assert "Verified" in await run("verify", tmp_path / "games" / f"{game.game}.json")

    assert "add --yes" in await run("account", "delete", status=1)
    for answer, status in [("y", 1), ("delete", 0)]:
        await phone.ping()
        deleting = await battleship("account", "delete", terminal=True)
        await deleting.expect("Type delete")
        deleting.type(answer)
        assert await deleting.finish() == status
    with pytest.raises(SignedOut, match="deleted"):
        await phone.wait_closed()
    assert "no player" in await run("account", status=1)


async def test_a_join_code_is_asked_for_and_then_remembered(run, battleship, start_server):
    server = start_server("--join-code", "tea")
    here = ("--server", server.url)
    for command in (["play"], ["watch"], ["bot", "easy"], ["account", "register", "Ada"]):
        assert re.search(
            "needs a join code.*\nGive it with --join-code", await run(*command, *here, status=1)
        )
    load = ("loadtest", *here, "--games", 1, "--duration", 0)
    refused, let_in = await battleship(*load), await battleship(*load, "--json", BATTLESHIP_JOIN_CODE="tea")
    assert (await refused.finish(), await let_in.finish()) == (2, 0)
    assert "needs a join code" in refused.output
    assert not re.search(r"\btea\b", let_in.output)
    assert "not this server's join code" in await play(run, *here, "--join-code", "coffee")
    async with Client(server.url, join_code="tea") as host:
        invite = await host.invite()
        assert "invites you" in await play(run, "--join", host.link(invite))
        await host.resign(game := await host.computer("easy"))
        assert "resigned" in await run("watch", game.game, *here)


@pytest.mark.parametrize(
    "typed",
    [
        "",
        "--",
        "https://example.org/g/SECRET",
        "ftp://x/link#SECRET",
        "SECRET" * 40,
        "http://x/link#SECRET or http://x/link#SECRET2",
    ],
)
def test_what_is_no_secret_is_refused_without_being_repeated(typed):
    with pytest.raises(BadOption) as refused:
        parse_secret(typed)
    assert "SECRET" not in str(refused.value)
