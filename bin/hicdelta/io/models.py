"""3D models as PDB, mmCIF and tables of coordinates."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from string import ascii_uppercase
from typing import Protocol
from urllib.parse import quote

import gemmi
import numpy as np

from hicdelta.arrays import Floats, Ints
from hicdelta.errors import InputError
from hicdelta.io.files import input_file, write_text

RESIDUE = "GLY"  # viewers join beads into a chain only if they look like a protein's alpha carbons


class Chain(Protocol):
    """What a file holds of a `structure.model.Model`."""

    @property
    def bins(self) -> Ints: ...
    @property
    def points(self) -> Floats: ...
    @property
    def uncertainty(self) -> Floats: ...


def read_points(path: Path) -> Floats:
    """The n × 3 coordinates of the first model's atoms, in the file's order."""
    remedy = "Give a PDB or mmCIF file with coordinates"
    try:
        structure = gemmi.read_structure(
            str(input_file(path)), merge_chain_parts=False, format=gemmi.CoorFormat.Detect
        )
    except (RuntimeError, ValueError, IndexError) as error:
        raise InputError(f"{path} is not a readable structure ({error})", remedy) from error
    structure.remove_alternative_conformations()
    points = [site.atom.pos.tolist() for site in structure[0].all()] if len(structure) else []
    if not points:
        raise InputError(f"{path} holds no atoms", remedy)
    return np.array(points)


def file_stem(*parts: object) -> str:
    """Safe in a file's name, and different for different names."""
    return ".".join(quote(str(part), safe="") for part in parts)


def write_models(chains: Mapping[str, Chain], path: Path) -> None:
    """An mmCIF file with a chain (A, B, ...) for each described model.

    Bin i of the chromosome is residue i + 1, and its uncertainty is the B-factor.
    """
    rows: dict[str, list[dict[str, object]]] = defaultdict(list, entry=[{"id": "hicdelta"}])
    for entity, (description, model) in enumerate(chains.items(), 1):
        chain = ascii_uppercase[entity - 1]
        plain = description.encode("ascii", "backslashreplace").decode()
        rows["entity"].append({"id": entity, "type": "polymer", "pdbx_description": " ".join(plain.split())})
        rows["entity_poly"].append({"entity_id": entity, "type": "polypeptide(L)", "pdbx_strand_id": chain})
        span = range(1, model.bins[-1] - model.bins[0] + 2)
        rows["entity_poly_seq"] += [{"entity_id": entity, "num": num, "mon_id": RESIDUE} for num in span]
        rows["struct_asym"].append({"id": chain, "entity_id": entity})
        rows["atom_site"] += _atoms(model, entity, chain, len(rows["atom_site"]))
    document = gemmi.cif.Document()
    block = document.add_new_block("hicdelta")
    for category, items in rows.items():
        block.set_mmcif_category(f"_{category}", {tag: [item[tag] for item in items] for tag in items[0]})
    write_text(document.as_string(), path)


def _atoms(model: Chain, entity: int, chain: str, earlier: int) -> list[dict[str, object]]:
    """To gemmi, False is "does not apply" and None is "unknown"."""
    beads = zip(model.bins.tolist(), model.points, model.uncertainty, strict=True)
    return [
        {
            "group_PDB": "ATOM",
            "id": serial,
            "type_symbol": "C",
            "label_atom_id": "CA",
            "label_alt_id": False,
            "label_comp_id": RESIDUE,
            "label_asym_id": chain,
            "label_entity_id": entity,
            "label_seq_id": index - int(model.bins[0]) + 1,
            "pdbx_PDB_ins_code": None,
            "Cartn_x": f"{x:.3f}",
            "Cartn_y": f"{y:.3f}",
            "Cartn_z": f"{z:.3f}",
            "occupancy": 1,
            "B_iso_or_equiv": None if np.isnan(spread) else f"{spread:.3f}",
            "auth_seq_id": index + 1,
            "auth_comp_id": RESIDUE,
            "auth_asym_id": chain,
            "auth_atom_id": "CA",
            "pdbx_PDB_model_num": 1,
        }
        for serial, (index, (x, y, z), spread) in enumerate(beads, earlier + 1)
    ]
