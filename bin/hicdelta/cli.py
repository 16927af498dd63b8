"""Starts a step, as `hicdelta <step>` or `hicdelta-<step>`."""

import atexit
import gc
import os
import pkgutil
import sys
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from hicdelta import __version__
from hicdelta.api import steps as step_modules
from hicdelta.errors import InputError, WorkerCrash
from hicdelta.memory import keep_freed_memory

if TYPE_CHECKING:  # every task asks for --version, which need not wait for Typer
    import typer

THEN = "--then"
CRASH = 1
BAD_INPUT = 2
OUT_OF_MEMORY = 137  # as when the kernel kills a task, so that the pipeline retries with more
BLAS_THREADS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def steps() -> list[str]:
    return ["run", *(module.name for module in pkgutil.iter_modules(step_modules.__path__))]


def main() -> None:
    """The step is the end of the program's name, or else its first argument."""
    atexit.register(gc.freeze)  # spares a tenth of a second of searching the libraries for garbage
    program = Path(sys.argv[0]).stem
    if program.startswith("hicdelta-"):
        run_steps(program.removeprefix("hicdelta-"), sys.argv[1:], program)
    elif sys.argv[1:2] and sys.argv[1] in steps():
        run_steps(sys.argv[1], sys.argv[2:], f"hicdelta {sys.argv[1]}")
    else:
        _overview()(prog_name="hicdelta")


def run_steps(step: str, arguments: list[str], program: str) -> None:
    """After each `--then` comes a further step with its arguments. That spares it the start of Python."""
    cuts = [place for place, word in enumerate(arguments) if word == THEN and step != "run"]
    lines = [arguments[first + 1 : stop] for first, stop in pairwise([-1, *cuts, len(arguments)])]
    for line in lines[1:]:
        if not line or line[0] not in steps()[1:]:
            _stop(
                f"{THEN} needs the name of a step, as in {THEN} scc. `hicdelta --help` lists them.", BAD_INPUT
            )
    run_step(step, lines[0], program)
    for later, *own in lines[1:]:
        run_step(later, own, f"hicdelta {later}")


def run_step(step: str, arguments: list[str], program: str) -> None:
    if arguments == ["--version"]:
        print(__version__)
        return
    os.environ.update(dict.fromkeys(BLAS_THREADS, "1"))  # read once, when numpy loads
    gc.set_threshold(500_000)  # or the collector keeps searching the libraries as they load
    keep_freed_memory()
    try:
        step_app(step)(arguments, prog_name=program)
    except SystemExit as end:  # how Typer ends, after a success too
        if end.code:
            raise
    except InputError as error:
        _stop(str(error), BAD_INPUT)
    except OSError as error:
        if error.errno is None:
            raise
        where = f"{error.filename}: " if error.filename else ""
        _stop(
            f"{where}{error.strerror}. Check the path, its permissions and the room on its disk.", BAD_INPUT
        )
    except WorkerCrash as error:
        _stop(f"A worker crashed ({error}). Try --threads 1, and please report it.", CRASH)
    except MemoryError:
        _stop("Out of memory. Allow more, or use fewer --threads or a coarser --resolution.", OUT_OF_MEMORY)


def _stop(message: str, status: int) -> None:
    print(f"Error: {message}", file=sys.stderr)
    sys.exit(status)


def step_app(step: str) -> "typer.Typer":
    if step != "run":
        from hicdelta.tools.derived import derived_app

        return derived_app(step)
    from hicdelta.tools.run import app

    return app


def _overview() -> "typer.Typer":
    import typer

    from hicdelta.api.arguments import QUESTIONS
    from hicdelta.tools.source import heading

    app = typer.Typer(add_completion=False)

    @app.callback(invoke_without_command=True)
    def overview(
        context: typer.Context, version: bool = typer.Option(False, "--version", help="Show the version.")
    ) -> None:
        """Compare Hi-C maps. `hicdelta run` does everything; each other step also works alone.

        To start Python once for several steps, put --then before each further one.
        """
        typer.echo(__version__ if version else context.get_help())

    from hicdelta.tools.run import run

    app.command(rich_help_panel=QUESTIONS["start"])(run)
    headings = {step: heading(step) for step in steps() if step != "run"}
    for step in sorted(headings, key=lambda step: list(QUESTIONS).index(headings[step][0])):
        question, summary = headings[step]
        app.command(step, help=summary, rich_help_panel=QUESTIONS[question])(lambda: None)  # only listed
    return app
