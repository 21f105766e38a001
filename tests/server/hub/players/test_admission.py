"""The join code, blocked names, and the limits on guessing."""

import pytest

from battleship_server.process.flags import word_list
from tests.conftest import running
from tests.support.accounts import new_name, register
from tests.support.processes import ServerProcess

WORD = {"join_code": "Blue Whale"}


@pytest.fixture(scope="module")
def club(redis, tmp_path_factory):
    folder = tmp_path_factory.mktemp("club")
    (folder / "words.txt").write_text(
        "# Ours\r\nkraken\r\n\r\n Davy Jones , \u0436\u0430\u0431\u0430\r\n", "utf-8-sig"
    )
    flags = [
        "--join-code",
        WORD["join_code"],
        "--blocked-names",
        "words.txt",
        "--unlimited-addresses",
        "none",
    ]
    with running(ServerProcess(folder, *flags, redis_url=redis.url)) as node:
        yield node


async def refusal(wire, **hello):
    error = await wire.ask("hello", "error", version=1, **hello)
    return error["code"], error.get("cause")


async def test_only_a_new_guest_needs_the_join_code(guest, open_wire, club):
    wire = await open_wire(club)
    assert await refusal(wire) == await refusal(wire, join_code="orca") == ("bad_token", "join_code")
    await wire.hello(join_code=" blue  WHALE")
    code = (await wire.ask("link", "link_code"))["code"]
    assert (await guest(club, token=wire.token)).id == (await guest(club, link_code=code)).id == wire.id
    assert "whale" not in club.output.lower()


@pytest.mark.parametrize(
    "name",
    ["The KRAKEN", "k.r.a.k.e.n", "Kr\u0430k\u00e9n 2", "davyjones", "krakraken", "\u0416\u0410\u0411\u0410"],
)
async def test_a_name_that_holds_a_blocked_word_is_refused_however_it_is_disguised(open_wire, club, name):
    wire = await open_wire(club)
    assert await refusal(wire, name=name, **WORD) == ("bad_name", "name_blocked")
    await wire.hello(name="Ours, Davy", **WORD)
    assert await wire.refused("rename", name=name) == await wire.refused("register", name=name) == "bad_name"


async def test_a_guest_whose_name_is_blocked_later_comes_back_under_another(guest, server, club):
    before = await guest(server, name="Kraken")
    after = await guest(club, token=before.token)
    assert after.id == before.id
    assert "Kraken" not in after.welcome["player"]["name"]


async def test_wrong_guesses_and_registrations_are_limited(guest, open_wire, start_server, redis):
    flags = "--max-guesses-per-minute", 3, "--max-registrations-per-hour", 1, "--unlimited-addresses", "none"
    server = start_server(*flags, "--join-code", "orca", redis_url=redis.url)
    owner, other = [await guest(server, join_code="orca") for _ in range(2)]
    key = await register(owner)
    assert await other.refused("register", name=new_name()) == "rate_limited"
    for _ in range(4):
        await guest(server, recovery_key=key)

    wire = await open_wire(server)
    for guess in ("link_code", "recovery_key", "join_code"):
        assert (await refusal(wire, **{guess: "wrong"}))[0] == "bad_token"
    assert (await refusal(wire, recovery_key=key))[0] == "rate_limited"
    await wire.hello(token=owner.token)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_the_list_of_words_reads_the_same_however_it_was_saved(tmp_path, encoding, newline):
    path = tmp_path / "words.txt"
    path.write_text("# Ours\nkraken # a note\n\n Davy Jones ,méchant\n", encoding, newline=newline)
    assert word_list(str(path)) == ("kraken", "Davy Jones", "méchant")


def test_a_list_of_words_in_another_encoding_is_refused_rather_than_misread(tmp_path):
    (tmp_path / "words.txt").write_text("méchant", "cp1252")
    with pytest.raises(ValueError, match="Save it as UTF-8"):
        word_list(str(tmp_path / "words.txt"))
