# Shared by the scripts. Sets $root (the checkout) and $bin (its virtualenv's programs), and defines `set_up`.
# shellcheck shell=sh

root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd -P)
bin=$root/.venv/bin

# set_up run|dev: make the virtualenv hold what the server and client need, or the development tools too.
set_up() {
    if is_new_enough "$bin/python"; then
        python=$bin/python
    else
        find_python
    fi
    "$python" "$root/scripts/lib/install.py" "$1" </dev/null >&2
}

is_new_enough() {
    "$1" -c 'import sys; sys.exit(sys.version_info < (3, 11))' </dev/null >/dev/null 2>&1
}

find_python() {
    if [ -n "${PYTHON:-}" ]; then
        set -- "$PYTHON"
    else
        # Newer is faster. One that is newer than these may lack the compiled packages, so it comes last.
        set -- python3.14 python3.13 python3.12 python3.11 python3 python
    fi
    too_old='' no_venv=''
    for python do
        version=$("$python" -c 'import sys; print("%d.%d" % sys.version_info[:2])' </dev/null 2>/dev/null) ||
            continue
        if ! is_new_enough "$python"; then
            too_old=${too_old:-"$python is Python $version"}
        elif "$python" -c 'import ensurepip, venv' </dev/null >/dev/null 2>&1; then
            return
        else
            no_venv=${no_venv:-$version}
        fi
    done
    if [ -n "$no_venv" ]; then
        echo "Python $no_venv is installed without its venv module, which Battleship needs to set itself up."
        echo "On Debian or Ubuntu: sudo apt install python$no_venv-venv"
    else
        echo "Battleship needs Python 3.11 or newer, but ${too_old:-"${PYTHON:-python3} was not found"}."
        echo "Install one (https://www.python.org/downloads/), or name it: PYTHON=/path/to/python3 $0"
    fi >&2
    exit 1
}
