import pytest

from battleship_client import Address, Refusal, parse_game, parse_tournament


@pytest.mark.parametrize(
    ("typed", "socket_url"),
    [
        ("127.0.0.1:8000", "ws://127.0.0.1:8000/ws"),
        (" LocalHost ", "ws://localhost:8000/ws"),
        ("http://example.org/", "ws://example.org/ws"),
        ("ws://example.org:81/ws", "ws://example.org:81/ws"),
        ("HTTPS://example.org/battleship/", "wss://example.org/battleship/ws"),
        ("wss://example.org:8443/a/b/ws", "wss://example.org:8443/a/b/ws"),
        ("example.org:81/battleship?x#y", "ws://example.org:81/battleship/ws"),
        ("[::1]:9000", "ws://[::1]:9000/ws"),
        ("http://bücher.example/ö", "ws://xn--bcher-kva.example/%C3%B6/ws"),
    ],
)
def test_a_server_is_a_url_or_a_bare_host_and_keeps_its_prefix(typed, socket_url):
    address = Address.parse(typed)
    assert address.socket_url == socket_url
    assert Address.parse(str(address)) == address


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("", "give one such as"),
        ("two words", "give one such as"),
        ("http://[::1", "give one such as"),
        ("a..b", "give one such as"),
        ("ftp://example.org", "scheme"),
        ("example.org:http", "port"),
        ("example.org:0", "port"),
        ("example.org:70000", "port"),
        ("http://ada:secret@example.org", "password"),
    ],
)
def test_a_bad_address_is_refused_with_its_cause(typed, cause):
    with pytest.raises(ValueError, match=cause):
        Address.parse(typed)


def test_a_link_names_its_server_and_a_code_does_not():
    linked = parse_game("https://example.org/battleship/g/k7qm2xpd/?from=chat")
    assert linked == (Address("example.org", 443, secure=True, prefix="/battleship"), "K7QM2XPD")
    assert parse_game(" k7qm2xpd ") == (None, "K7QM2XPD")
    with pytest.raises(Refusal, match="not a game's link"):
        parse_game("https://example.org/")


CODE = "K7QM2XPD"
LINK = f"https://example.org/g/{CODE}"
FROM_A_CHAT = [
    "{}).",
    "{}%20",
    "{}&utm_source=x",
    "{}?fbclid=ABCD2345#top",
    "<{}>",
    "({})",
    "**{}**",
    "_{}_",
    "`{}`",
    "“{}”!",
    "[play me]({})",
    "[{0}]({0})",
    "<{0}|{0}>",
    "Join me at {}, on Saturday.\nSee you!",
    "来玩{}吧。",
]


@pytest.mark.parametrize("form", FROM_A_CHAT)
def test_a_link_or_code_from_a_chat_names_its_game(form):
    assert parse_game(form.format(LINK)) == (Address.parse("https://example.org"), CODE)
    assert parse_game(form.format(CODE)) == (None, CODE)


@pytest.mark.parametrize("form", FROM_A_CHAT)
def test_a_link_or_code_from_a_chat_names_its_tournament(form):
    link = f"https://example.org/t/games/t/{CODE}"
    assert parse_tournament(form.format(link)) == (Address.parse("https://example.org/t/games"), CODE)
    assert parse_tournament(form.format(CODE)) == (None, CODE)


def test_a_games_link_is_not_taken_for_a_tournaments():
    with pytest.raises(Refusal, match="not a tournament's link: those end like /t/") as caught:
        parse_tournament(LINK)
    assert caught.value.code == "no_such_tournament"


@pytest.mark.parametrize(
    ("text", "server"),
    [
        (f"try (localhost:81/g/{CODE}).", "localhost:81"),
        (f"_my_host.lan/g/{CODE}_", "my_host.lan"),
        (f"well... example.org/a,b/g/{CODE}", "example.org/a,b"),
        (f"see [::1]:81/g/{CODE}", "[::1]:81"),
        (f"<http://[::1]:81/g/{CODE}>", "[::1]:81"),
        (f"[example.org/g/{CODE}]({LINK})", "https://example.org"),
        (f"[https://example.org]({LINK})", "https://example.org"),
        (f"SATURDAY? The code is {CODE}, the link:{LINK}", "https://example.org"),
        (f"Rules at https://other.example/rules and game at {LINK}", "https://example.org"),
        (f"https://example.org/g/games/g/{CODE}", "https://example.org/g/games"),
        (f"https://example.org/my games/g/{CODE}", "https://example.org/my%20games"),
    ],
)
def test_a_links_server_is_told_from_what_surrounds_it(text, server):
    assert parse_game(text) == (Address.parse(server), CODE)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"{LINK}D).", "its length is 9, not 8"),
        (f"({CODE}D)", "its length is 9, not 8"),
        (f"join {CODE}D now", "'K7QM2XPDD' is not a game's code: its length is 9"),
        ("K7QM0XPD.", "no code has '0' in it"),
        ("see you on saturday", "not a game's code"),
        (f"https://example.org/{CODE}", "not a game's link"),
        (f"{LINK} or https://example.org/g/ABCD2345", "more than one game, K7QM2XPD and ABCD2345"),
        (f"[ABCD2345]({LINK})", "more than one game"),
        (f"{LINK} or abcd2345", "more than one game"),
        (f"{CODE}, ABCDEFGH", "more than one game"),
        (f"{LINK} https://other.example/g/{CODE}", "on https://example.org and https://other.example"),
        pytest.param("a" * 5000, "too long", id="too long"),
    ],
)
def test_a_doubtful_game_is_refused_with_its_cause(text, cause):
    with pytest.raises(Refusal, match=cause) as caught:
        parse_game(text)
    assert caught.value.code == "no_such_game"
