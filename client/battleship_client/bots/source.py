"""A bot's file: running its code, and blaming its own lines."""

import ast
import itertools
import linecache
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from threading import Thread
from types import ModuleType
from typing import Any

from battleship_client.bots.bot import BotError

_RETURNING = "__returning__"
_numbers = itertools.count()


class Source:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._filename = str(path.resolve())
        self._returned_at: int | None = None
        # A name of its own, so that `random.py` hides no module and `if __name__ == "__main__"` stays shut.
        self._module = ModuleType(f"battleship_bot_{next(_numbers)}")
        vars(self._module).update({"__file__": self._filename, _RETURNING: self._returning})
        try:
            content = path.read_bytes()
        except OSError as fault:
            raise BotError(f"Cannot read {path}: {fault.strerror}.") from None
        sys.modules[self._module.__name__] = self._module
        # Last, so that a bot can import its neighbours but they cannot replace the standard library.
        if (folder := str(Path(self._filename).parent)) not in sys.path:
            sys.path.append(folder)
        self._run("", self._execute, content)

    def find(self, name: str) -> object:
        return vars(self._module).get(name)

    def call(self, name: str, argument: object) -> object:
        self._returned_at = None
        return self._run(name, getattr(self._module, name), argument)

    def blame_result(self, name: str, problem: str) -> BotError:
        """A fault in what the last call returned, shown at the `return` that it came from."""
        code = getattr(self.find(name), "__code__", None)
        defined_at = code.co_firstlineno if code and code.co_filename == self._filename else None
        return blame(self.path, self._returned_at or defined_at, problem)

    def _execute(self, content: bytes) -> None:
        tree = ast.parse(content, self._filename)
        for node in tree.body:
            if isinstance(node, ast.FunctionDef) and node.name in ("aim", "fleet"):
                _MarkReturns().generic_visit(node)
        code = compile(ast.fix_missing_locations(tree), self._filename, "exec", dont_inherit=True)
        exec(code, vars(self._module))

    def _returning(self, value: object, line: int) -> object:
        self._returned_at = line
        return value

    def _run(self, name: str, function: Callable[[Any], object], argument: object) -> object:
        try:
            return function(argument)
        except KeyboardInterrupt:
            raise
        except BaseException as fault:  # `sys.exit()` in a bot must not end the program that runs it.
            raise self._explain(name, fault) from fault

    def _explain(self, name: str, fault: BaseException) -> BotError:
        if isinstance(fault, SyntaxError) and fault.filename == self._filename:
            return blame(self.path, fault.lineno, f"{type(fault).__name__}: {fault.msg}")
        frames = traceback.extract_tb(fault.__traceback__)
        own = [frame for frame in frames if frame.filename == self._filename]
        cause = "".join(traceback.format_exception_only(fault)).strip()
        if not own:
            return self.blame_result(name, cause)
        error = blame(self.path, own[-1].lineno, cause)
        callers = dict.fromkeys(
            f"\n  called from line {frame.lineno}, in {frame.name}" for frame in own[-2::-1]
        )
        return BotError(f"{error}{''.join(callers)}", error.place)


def blame(path: Path, line: int | None, problem: str) -> BotError:
    if line is None:
        return BotError(f"{path}: {problem}", str(path))
    text = linecache.getline(str(path.resolve()), line).strip()
    return BotError(f"{path}:{line}: {problem}\n    {text}", f"{path}:{line}")


def line_running(filename: str, thread: Thread) -> int | None:
    """The innermost line of that file which the thread has reached."""
    frame = sys._current_frames().get(thread.ident or 0)
    stack = traceback.walk_stack(frame) if frame else ()
    return next((line for found, line in stack if found.f_code.co_filename == filename), None)


class _MarkReturns(ast.NodeTransformer):
    """Has each `return` note its line, which is gone by the time that its value turns out to be illegal.

    A trace function could tell too, but would slow the bot and displace its author's debugger.
    """

    def visit_Return(self, node: ast.Return) -> ast.Return:
        arguments = [node.value or ast.Constant(None), ast.Constant(node.lineno)]
        node.value = ast.copy_location(ast.Call(ast.Name(_RETURNING, ast.Load()), arguments, []), node)
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.FunctionDef:
        return node
