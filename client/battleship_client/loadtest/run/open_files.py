"""The system's limit on open files, each socket being one."""

import contextlib
import sys

_SPARE = 100


def raise_open_file_limit(sockets: int) -> None:
    """Raise this process's limit, which its children inherit. A `ValueError` says if that is not enough."""
    if sys.platform == "win32":
        return
    import resource

    needed = sockets + _SPARE
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY:
        return
    # With room for sockets that are being replaced, if the system allows it.
    for wanted in (2 * needed, hard, needed):
        with contextlib.suppress(ValueError, OverflowError, OSError):
            if wanted > soft:
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
                soft = wanted
                break
    if soft < needed:
        raise ValueError(
            f"{sockets:,} sockets in one process need {needed:,} open files, but the limit is {soft:,}. "
            "Share them out with --processes, or raise `ulimit -Hn`."
        )
