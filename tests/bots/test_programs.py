import contextlib
import re
import shlex
import sys
from pathlib import Path
from random import Random

import psutil
import pytest

from battleship_client.bots import BotError, load_bot
from battleship_client.bots.arena.duel import Terms
from battleship_client.bots.loading import prepare
from battleship_client.bots.programs.program_bot import ProgramBot
from battleship_shared import RULE_SETS, Chart, Field, Result, Shot, Square, parse_fleet, random_fleet
from tests.bots.arena import report
from tests.bots.tools import needs
from tests.cli.children import wait_for_the_end_of

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples" / "bots"
JAVA = (EXAMPLES / "Hunter.java").read_text()
CLASSIC = RULE_SETS["classic"]
FLEET = "carrier A1 down, battleship J1 across, cruiser A8 across, submarine D10 down, destroyer J9 across"


@pytest.fixture
def program(write):
    """`program(on_aim)` gives the command of a program that runs that line for each `aim`."""

    def program(on_aim="say(first)", start="say('ready')", on_fleet="pass"):
        source = f"""
            import os, subprocess, sys, time
            say = lambda text: print(text, flush=True)
            {start}
            for line in sys.stdin:
                if line.startswith("fleet"):
                    {on_fleet}
                if line.startswith("aim"):
                    at = line.split()[1].index("-")
                    first = f"fire {{'ABCDEFGHIJ'[at // 10]}}{{at % 10 + 1}}"
                    {on_aim}
        """
        return shlex.join([sys.executable, "-E", "-S", write(source, "program.py")])

    return program


@pytest.fixture
def load():
    with contextlib.ExitStack() as stack:
        yield lambda spec: stack.enter_context(contextlib.closing(load_bot(spec)))


def sink(bot, rules):
    bot.seed(1)
    field, chart, aim = Field(rules, random_fleet(rules, Random(1))), Chart(rules), bot.new_game()
    while field.afloat:
        for square in aim(chart, min(5 if rules.salvo else 1, len(chart.unshot))):
            chart.mark(field.receive(square))
    return list(chart.shots)


@pytest.mark.parametrize(
    "name",
    [pytest.param("Hunter.java", marks=needs("javac")), pytest.param("line_hunter.mjs", marks=needs("node"))],
)
def test_the_examples_hunt_under_every_rule_set_and_repeat_with_a_seed(load, name):
    bot = load(EXAMPLES / name)
    for rules in RULE_SETS.values():
        assert sink(bot, rules) == sink(bot, rules)
    assert len(sink(bot, CLASSIC)) < 70
    assert len((EXAMPLES / name).read_text().splitlines()) < 60


def test_the_page_shows_what_a_program_is_really_sent(load, program):
    bot, sent = load(program()), []
    bot.on_send = sent.append
    bot.seed(1)
    aim, chart = bot.new_game(), Chart(CLASSIC)
    fleet = FLEET.replace("A1 down", "B1 down").replace("J9", "A2").replace(",", "\n")
    field = Field(CLASSIC, parse_fleet(fleet, CLASSIC))
    for _ in range(4):
        (square,) = aim(chart, 1)
        sent.append(f"< fire {square}")
        chart.mark(field.receive(square))
    shown = re.search(r"```text\n< ready\n(.*?)```", (ROOT / "docs" / "bots.md").read_text(), re.DOTALL)[1]
    lines = [re.sub("-{90}(?= )", "...", line) for line in "\n".join(sent).splitlines()]
    assert [line.removeprefix("> ") for line in shown.splitlines()] == lines


def test_answers_are_read_as_programs_really_write_them(load, program):
    start = r"sys.stdout.buffer.write(b'\xef\xbb\xbfREADY\r\n'); sys.stdout.flush()"
    bot = load(program(r"say('fired up\n\n  ' + first.swapcase() + ' \r')", start))
    assert bot.new_game()(Chart(CLASSIC), 2) == ["A1", "A2"]


@pytest.mark.parametrize(
    ("on_aim", "cause"),
    [
        ("time.sleep(100)", "It hung"),
        ("print(first)", "It forgot to flush: 'fire A1' came out only when it ended"),
        ("print(first, end='', flush=True)", "It forgot to flush"),
        ("say('A1')", "has not printed a line that starts with `fire`"),
        ("[say('x' * 999) for _ in iter(int, 1)]", "It flooded its output"),
        ("[sys.stderr.write('x' * 999) for _ in iter(int, 1)]", "It flooded its output"),
        ("sys.exit('no more')", "It exited, with status 1. It last printed:\n    no more"),
        ("os.kill(os.getpid(), 9)", "It exited, with status -9"),
    ],
)
def test_a_program_at_fault_is_told_which_and_leaves_no_process(load, program, on_aim, cause):
    before = set(psutil.Process().children(recursive=True))
    bot = load(
        program(on_aim, start="subprocess.Popen(['sleep', '100'], stdin=subprocess.DEVNULL); say('ready')")
    )
    started = set(psutil.Process().children(recursive=True)) - before
    assert "sleep" in [process.name() for process in started]
    bot.move_seconds = 60 if "flooded" in cause or "exited" in cause else 0.5
    with pytest.raises(BotError, match=re.escape(cause)):
        bot.new_game()(Chart(CLASSIC), 1)
    wait_for_the_end_of(started)


def test_an_illegal_answer_is_quoted(load, program):
    with pytest.raises(BotError, match=r"It answered 'fire A1'\. A1 is in this salvo twice"):
        load(program("say('fire A1')")).new_game()(Chart(CLASSIC), 2)


def test_starting_up_counts_towards_no_move(program):
    bot = ProgramBot(prepare(program(start="time.sleep(1.5); say('ready')")))
    with contextlib.closing(bot):
        bot.move_seconds = 1
        assert bot.new_game()(Chart(CLASSIC), 1) == ["A1"]


def test_a_program_that_never_says_ready_is_told_to(program, monkeypatch):
    monkeypatch.setattr("battleship_client.bots.programs.conversation._PROBE_AFTER_SECONDS", 0.2)
    with pytest.raises(BotError, match="starts with `ready`"):
        load_bot(program(start="pass"))


def test_a_programs_own_fleet_is_used_by_every_copy_of_it(program, write):
    placing = program(start="say('ready fleet')", on_fleet=f"say('place {FLEET}')")
    sweeper = write("def aim(view):\n    return view.unshot[-1]")
    results = report([placing, sweeper], Terms(CLASSIC, 4, seed=1, own_fleets=True, move_seconds=60), 2)
    assert {bot.name: bot.histogram for bot in results.bots}["mybot"] == {100: 4}


def test_games_that_share_a_process_are_each_told_their_own_shots(program):
    bot, sent = ProgramBot(prepare(program()), max_processes=1), []
    bot.on_send = sent.append
    with contextlib.closing(bot):
        one, other, chart = bot.new_game(), bot.new_game(), Chart(CLASSIC, [Shot(Square.A1, Result.HIT)])
        assert [one(chart, 1), other(Chart(CLASSIC), 1), one(chart, 1)] == [["A2"], ["A1"], ["A2"]]
    assert sent[0] == sent[2]
    assert ["hit A1" in lines for lines in sent] == [True, False, True]


def test_an_executable_runs_by_its_name_or_says_why_it_cannot(load, tmp_path):
    script = "#!/bin/sh\necho ready\nwhile read word rest; do [ $word = aim ] && echo fire C3; done\n"
    (path := tmp_path / "bot").write_text(script)
    with pytest.raises(BotError, match="chmod"):
        load(path)
    path.chmod(0o755)
    assert load(path).new_game()(Chart(CLASSIC), 1) == ["C3"]
    path.write_text(script, newline="\r\n")
    with pytest.raises(BotError, match="LF line ends"):
        load(path)


@needs("javac")
def test_java_is_compiled_as_it_was_handed_in_and_nothing_is_written_beside_it(load, write, tmp_path):
    source = "package edu.bots;\n" + JAVA.replace("aim(words[1]))", "Corner.NAME)")
    (tmp_path / "ada_17_Hunter-1.java").write_text(source, encoding="utf-8-sig", newline="\r\n")
    for student, square in ("ada_17", "J10"), ("bo_18", "A1"):
        write(
            f'package edu.bots; class Corner {{ static String NAME = "{square}"; }}', f"{student}_Corner.java"
        )
    write("public class Hunter { broken", "bo_18_Hunter.java")
    before = set(tmp_path.rglob("*"))
    assert load(tmp_path / "ada_17_Hunter-1.java").new_game()(Chart(CLASSIC), 1) == ["J10"]
    assert set(tmp_path.rglob("*")) == before


@needs("javac")
def test_a_compilers_error_names_the_students_own_file(write):
    path = write(JAVA.replace("bestScore = 0;", "bestScore = 0"), "ada.java")
    with pytest.raises(BotError, match=rf"does not compile:\n +{re.escape(path)}:\d+: error"):
        load_bot(path)
