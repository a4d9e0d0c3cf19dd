"""An import-linter contract that takes the features from the settings, so that a new one is listed once."""

import ast
from pathlib import Path

from importlinter import Contract, ContractCheck, fields, output

SETTINGS = Path(__file__).parent.parent / "console" / "settings.py"


def features():
    for node in ast.parse(SETTINGS.read_text()).body:
        if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "FEATURES":
            return ast.literal_eval(node.value)
    raise LookupError("FEATURES is not in the settings")


class FeaturesOverCore(Contract):
    """Every module in `console` is in one row, and imports only from its own folder and the rows below."""

    above = fields.ListField(subfield=fields.StringField())
    core = fields.ListField(subfield=fields.StringField())

    def check(self, graph, verbose):
        rows = [*self.above, " | ".join(features()), *self.core]
        self.depths = {name: depth for depth, row in enumerate(rows) for name in row.split(" | ")}
        unlisted = {_folder(child) for child in graph.find_children("console")} - self.depths.keys()
        faults = [f"console.{name} is in no row, and not in FEATURES" for name in sorted(unlisted)]
        if not faults:
            faults = [
                f"{importer} must not import {imported}"
                for importer in sorted(graph.find_descendants("console"))
                for imported in sorted(graph.find_modules_directly_imported_by(importer))
                if imported.startswith("console.") and not self._allows(importer, imported)
            ]
        return ContractCheck(kept=not faults, metadata={"faults": faults})

    def _allows(self, importer, imported):
        source = _folder(importer)
        target = _folder(imported)
        if source == target or self.depths[source] < self.depths[target]:
            return True
        among_features = self.depths[source] == self.depths[target] == len(self.above)
        return among_features and imported == f"console.{target}.services"

    def render_broken_contract(self, check):
        for fault in check.metadata["faults"]:
            output.print_error(fault)


def _folder(module):
    return module.split(".")[1]
