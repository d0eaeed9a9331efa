"""Modules that released code may know under other names. Importing one gives its new home."""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

MOVED = {
    "ocgp.engine.cache": "ocgp.compiling.cache",
    "ocgp.engine.distances": "ocgp.formulas.kernels.distances",
    "ocgp.engine.jit": "ocgp.compiling.jit",
    "ocgp.engine.term_search": "ocgp.formulas.kernels.term_search",
    "ocgp.engine.terms": "ocgp.formulas.kernels.terms",
    "ocgp.formulas.blame": "ocgp.formulas.explaining.blame",
    "ocgp.formulas.calibration": "ocgp.formulas.scoring.calibration",
    "ocgp.formulas.columns": "ocgp.formulas.scoring.columns",
    "ocgp.formulas.density": "ocgp.formulas.scoring.density",
    "ocgp.formulas.digest": "ocgp.formulas.explaining.rule_table",
    "ocgp.formulas.dirty": "ocgp.formulas.learning.folds",
    "ocgp.formulas.drift": "ocgp.formulas.explaining.drift",
    "ocgp.formulas.export": "ocgp.formulas.saving.export",
    "ocgp.formulas.findings": "ocgp.formulas.explaining.findings",
    "ocgp.formulas.format1": "ocgp.formulas.saving.format1",
    "ocgp.formulas.formula": "ocgp.formulas.scoring.formula",
    "ocgp.formulas.glitches": "ocgp.formulas.learning.extremes",
    "ocgp.formulas.model": "ocgp.formulas.scoring.model",
    "ocgp.formulas.reasons": "ocgp.formulas.explaining.reasons",
    "ocgp.formulas.rules": "ocgp.formulas.scoring.rules",
    "ocgp.formulas.scaling": "ocgp.formulas.scoring.scaling",
    "ocgp.formulas.search": "ocgp.formulas.learning.search",
    "ocgp.formulas.source": "ocgp.formulas.saving.export",
    "ocgp.formulas.tree": "ocgp.formulas.scoring.tree",
    "ocgp.formulas.witness": "ocgp.formulas.explaining.evidence",
    "ocgp.formulas.wording": "ocgp.formulas.explaining.wording",
    "ocgp.programs": "ocgp.gp.printing",
    "ocgp.study.adbench": "ocgp.study.evidence.adbench",
    "ocgp.study.baselines": "ocgp.study.replication.baselines",
    "ocgp.study.claims": "ocgp.study.judging.claims",
    "ocgp.study.columns": "ocgp.tables.kinds",
    "ocgp.study.config": "ocgp.study.jobs.config",
    "ocgp.study.controls": "ocgp.study.evidence.controls",
    "ocgp.study.detector": "ocgp.study.evidence.detector",
    "ocgp.study.download": "ocgp.study.data.download",
    "ocgp.study.encoding": "ocgp.tables.encoding",
    "ocgp.study.fair": "ocgp.study.evidence.fair",
    "ocgp.study.header": "ocgp.tables.header",
    "ocgp.study.job": "ocgp.study.jobs.job",
    "ocgp.study.noise": "ocgp.study.evidence.noise",
    "ocgp.study.nu": "ocgp.study.replication.nu",
    "ocgp.study.planted": "ocgp.study.data.planted",
    "ocgp.study.provenance": "ocgp.study.jobs.provenance",
    "ocgp.study.reader": "ocgp.study.data.labelled",
    "ocgp.study.splits": "ocgp.study.data.splits",
    "ocgp.study.stats": "ocgp.study.judging.stats",
    "ocgp.study.replication.sweeps": "ocgp.study.replication.runs",
    "ocgp.study.sweeps": "ocgp.study.replication.runs",
    "ocgp.study.tables": "ocgp.study.jobs.tables",
    "ocgp.study.trials": "ocgp.study.evidence.trials",
    "ocgp.study.uci": "ocgp.study.data.uci",
    "ocgp.study.verdicts": "ocgp.study.judging.verdicts",
    "ocgp.tables.columns": "ocgp.tables.kinds",
    "ocgp.weights": "ocgp.svm.weights",
}


class Forwarder:
    """The import system's finder and loader for those names."""

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in MOVED else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(MOVED[module.__name__])
