"""From the command line's files and folders to a list of bots with distinct names."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from battleship_client.bots import folders
from battleship_client.bots.bot import BotError
from battleship_client.bots.loading import BUILT_IN
from battleship_client.bots.programs.program import COMMAND_FILE, command


@dataclass(frozen=True)
class Entrant:
    name: str
    spec: str


def gather(specs: Sequence[str], *, keep_going: bool) -> tuple[list[str], list[str]]:
    """The bots, and what was passed over. A folder is one bot, unless it is alone and holds several."""
    if not keep_going:
        return list(specs), []
    given = [spec for spec in specs if is_folder(spec)]
    bots: list[str] = []
    passed_over: list[str] = []
    paths = [Path(spec) for spec in specs if spec not in BUILT_IN]
    for spec in specs:
        if given == [spec] and (found := _submissions(Path(spec))):
            bots += map(str, found[0])
            passed_over += map(str, found[1])
        elif len(specs) > 1 and spec not in BUILT_IN and not _is_entry(Path(spec), paths):
            passed_over.append(spec)
        else:
            bots.append(spec)
    return bots, passed_over


def is_folder(spec: str) -> bool:
    return spec not in BUILT_IN and folders.is_folder(spec)


def named(specs: Sequence[str]) -> list[Entrant]:
    """A bot goes by its file's stem or its folder's name, unless that would not tell it from another."""
    short = {spec: _one_line(_short_name(spec)) for spec in specs}
    uses = Counter(short.values())
    taken: Counter[str] = Counter()
    entrants = []
    for spec in specs:
        name = short[spec] if uses[short[spec]] == 1 else _one_line(spec)
        taken[name] += 1
        entrants.append(Entrant(name if taken[name] == 1 else f"{name} ({taken[name]})", spec))
    return entrants


def valid_text(text: str) -> str:
    """Replace the undecodable bytes that a file's name may hold."""
    return text.encode(errors="replace").decode()


def _one_line(name: str) -> str:
    return " ".join(valid_text(name).split())


def _short_name(spec: str) -> str:
    if is_folder(spec):
        return Path(spec).resolve().name
    program = None if folders.is_file(spec) else command(spec)
    return program.name if program else Path(spec).stem


def _submissions(folder: Path) -> tuple[list[Path], list[Path]] | None:
    """A class's entries and its other files; or None, if the folder is one bot's."""
    inside = folders.visible(folder)
    if any(path.name.lower() == COMMAND_FILE for path in inside):
        return None
    entries = [path for path in inside if _is_entry(path, inside)]
    others = [path for path in inside if path not in entries]
    filled = [path for path in entries if _holds_code(path)]
    if len(filled) > 1:
        return entries, others
    # Unzipping often puts one more folder around everything.
    if len(filled) == 1 and filled[0].is_dir() and not filled[0].is_symlink():
        found = _submissions(filled[0])
        return found and (found[0], others + found[1])
    return None


def _is_entry(path: Path, beside: Sequence[Path]) -> bool:
    """What is neither a file nor a folder is a command, or a slip that must be reported."""
    if folders.is_folder(str(path)):
        return not (folders.is_clutter(path.resolve()) or folders.is_package(path, beside))
    if folders.is_file(str(path)):
        return not (folders.is_clutter(path) or folders.is_helper(path, beside))
    return True


def _holds_code(path: Path) -> bool:
    try:
        return not path.is_dir() or any(map(folders.is_submission, folders.files_under(path)))
    except BotError:
        return True
