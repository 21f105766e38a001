import pytest

from battleship_client import Address, Refusal, parse_game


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
