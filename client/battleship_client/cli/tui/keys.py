"""What a press means: on any keyboard layout, and when it is the second half of a double one."""

from dataclasses import dataclass

from textual import events

from battleship_client.cli.text.typed_input import DOUBLE_PRESS_SECONDS

# A terminal reports the character and not the key. These are the three rows of letter keys, with a space
# wherever the character is not a single letter.
_QWERTY = "qwertyuiop asdfghjkl zxcvbnm"
_LAYOUTS = {
    "Russian": "йцукенгшщз фывапролд ячсмить",
    "Ukrainian": "йцукенгшщз фівапролд ячсмить",
    "Greek": ";ςερτυθιοπ ασδφγηξκλ ζχψωβνμ",
    "Hebrew": "/ קראטוןםפ שדגכעיחלך זסבהנמצ",
    "Arabic": "ضصثقفغعهخح شسيبلاتنم ئءؤر ىة",
    "Korean": "ㅂㅈㄷㄱㅅㅛㅕㅑㅐㅔ ㅁㄴㅇㄹㅎㅗㅓㅏㅣ ㅋㅌㅊㅍㅠㅜㅡ",
}
_LATIN = {
    letter: latin
    for layout in _LAYOUTS.values()
    for letter, latin in zip(layout, _QWERTY, strict=True)
    if letter != " "
}
_ACTING = ("enter", "space", "escape")


def shortcut_of(event: events.Key) -> str:
    """The key's name, with a letter in lower case and as on a Latin keyboard."""
    if event.character and event.is_printable and (latin := _LATIN.get(event.character.lower())):
        return latin
    return event.key.lower()


@dataclass
class DoublePresses:
    """Picks out a key or a click that repeats the last one, and would land on what that one brought up."""

    _press: str = ""
    _target: object = None
    _at: float = 0
    _dropping_click: bool = False

    def page_appeared(self, at: float) -> None:
        """A page that came unasked is as safe from a press on its way as one that a press brought up."""
        self._press, self._target, self._at = "", None, at

    def is_stray(self, event: events.InputEvent, target: object) -> bool:
        """`target` is what the press would act on, or None if that must never be pressed twice."""
        if isinstance(event, events.MouseUp):
            stray, self._dropping_click = self._dropping_click, False
            return stray
        if not isinstance(event, events.Key | events.MouseDown):
            return False
        press = event.key if isinstance(event, events.Key) else "click"
        repeats = self._press in (press, "") and abs(event.time - self._at) < DOUBLE_PRESS_SECONDS
        stray = repeats and press in (*_ACTING, "click") and (target is None or target != self._target)
        self._press, self._at = press, event.time
        self._target = None if stray else target
        self._dropping_click = stray and press == "click"
        return stray
