"""For tools that choose their files' names, where a user may have files of the same names."""

import json
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from hicdelta.errors import InputError
from hicdelta.io.files import output_file, write_text
from hicdelta.io.provenance import sha256

CHECKSUMS = ".hicdelta-files.json"


@contextmanager
def own_files(outdir: Path) -> Iterator[Path]:
    """Yields an empty folder, whose files move to `outdir` if the block succeeds: all of them, or none.

    They replace only files that got there in the same way and have not changed since, or their exact copies.
    """
    outdir.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".draft-", dir=outdir) as folder:
        yield Path(folder)
        new = {path.name: sha256(path) for path in sorted(Path(folder).iterdir())}
        written = _read_checksums(outdir / CHECKSUMS)
        if foreign := [name for name in new if _is_foreign(outdir / name, {new[name], written.get(name)})]:
            raise InputError(
                f"This would replace files in {outdir} that hicdelta did not write, or that have changed "
                f"since: {', '.join(foreign)}",
                "Choose another --outdir, or move them",
            )
        with ExitStack() as outputs:
            for name in new:
                shutil.move(Path(folder, name), outputs.enter_context(output_file(outdir / name)))
        write_text(json.dumps(written | new, indent=2) + "\n", outdir / CHECKSUMS)


def _read_checksums(path: Path) -> dict[str, str]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):  # then no file is known to be ours
        return {}


def _is_foreign(path: Path, known: set[str | None]) -> bool:
    return path.is_symlink() or (path.exists() and not (path.is_file() and sha256(path) in known))
