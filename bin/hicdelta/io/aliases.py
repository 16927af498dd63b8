"""Tables that say which names mean the same chromosome."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from pathlib import Path

from hicdelta.contacts.genome import aliases_of, plain_key, same_names
from hicdelta.contacts.sequences import tells_its_kind
from hicdelta.errors import InputError
from hicdelta.io.text import rows_of_cells

# The third column of UCSC's older tables says whose name it is.
NOT_NAMES = {"", "na", "-", ".", "assembly", "ensembl", "genbank", "refseq", "ucsc", "ncbi", "custom"}
MAX_NAMES = 12  # of one chromosome
MAX_NUMBERS = 2  # among them, as for X and 23
ASSEMBLY_REPORT_ROLES = ("assembled-molecule", "-scaffold", "-patch")
ASSEMBLY_REPORT_NAMES = (0, 4, 6, 9)  # the columns with the submitter's, GenBank's, RefSeq's and UCSC's


def chromosome_aliases(table: str | os.PathLike[str]) -> AbstractContextManager[None]:
    """Inside `with chromosome_aliases(table):`, the names in each row mean the same chromosome.

    `table` is a file, such as UCSC's chromAlias or NCBI's assembly report, or a text such as
    "chr1=NC_000001.11,chr2=NC_000002.12". Results keep the spelling of the first map.
    """
    text = os.fspath(table)
    is_inline = "=" in text and not os.path.exists(text)  # noqa: PTH110  (Path.exists fails on a long text)
    rows = [row.split("=") for row in text.split(",")] if is_inline else _rows(Path(text))
    groups = _joined([[name for name in row if name.lower() not in NOT_NAMES] for row in rows])
    if not any(len(names) > 1 for names in groups):
        raise InputError(f"{text} gives no chromosome a second name", "Write the names of one in each row")
    aliases: dict[str, str] = {}
    for names in groups:
        # The rules for organelles and scaffolds go by the name that says most.
        chosen = max(names, key=tells_its_kind)
        aliases |= dict.fromkeys(names, chosen)
    return same_names(aliases)


def inline_aliases(chromosomes: Iterable[str]) -> str:
    """The aliases in force for these chromosomes, as a text that `chromosome_aliases` takes."""
    return ",".join("=".join(names) for names in aliases_of(chromosomes))


def _rows(path: Path) -> Iterator[list[str]]:
    rows = [row for _, row in rows_of_cells(path)]
    further = Counter(cell for row in rows for cell in set(row[2:]))
    for row in rows:
        is_report = len(row) == 10 and row[1].endswith(ASSEMBLY_REPORT_ROLES)
        if is_report and row[1] == "assembled-molecule":
            yield [row[2], *(row[column] for column in ASSEMBLY_REPORT_NAMES)]
        elif is_report:
            yield [row[column] for column in ASSEMBLY_REPORT_NAMES]
        else:  # what repeats in a further column is a remark or a source, and no name
            yield row[:2] + [cell for cell in row[2:] if further[cell] == 1]


def _joined(rows: list[list[str]]) -> list[list[str]]:
    """Rows that share a name are of one chromosome."""
    group_of: dict[str, list[str]] = {}
    for row in rows:
        keys = [plain_key(name) for name in row]
        names = list(dict.fromkeys(name for key in keys for name in group_of.get(key, [key])))
        if len(names) > MAX_NAMES or sum(map(tells_its_kind, names)) > MAX_NUMBERS:
            raise InputError(
                f"The aliases make {', '.join(names[:6])} one chromosome",
                "Keep only the columns that hold names",
            )
        group_of |= dict.fromkeys(names, names)
    return list({id(names): names for names in group_of.values()}.values())
