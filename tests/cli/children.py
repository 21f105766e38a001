"""Whether a command leaves processes behind."""

import psutil

from tests.support.processes import wait_until


def children_of(run):
    children = psutil.Process(run.process.pid).children(recursive=True)
    assert children
    return children


def wait_for_the_end_of(processes):
    wait_until(lambda: all(map(_is_gone, processes)), "the command's processes have ended")


def _is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
