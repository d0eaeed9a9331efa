"""A reading beside `default`: its AUROC, its accuracies and its verdicts."""

import pandas as pd
from IPython.display import Markdown

from helpers import claims
from helpers.outcomes import difference, where
from helpers.tables import Run
from helpers.words import interval, table, text
from ocgp.study.replication.readings import CHOICES, DEFAULT, Assumptions

MEASURES = {"auroc": "AUROC", "dr": "Detection rate", "fpr": "False positive rate"}
ACCURACIES = {
    "table4_accuracy": "Median GP run",
    "table5_gp": "Best GP",
    "table5_ocsvm": "Best one-class SVM",
    "table5_nusvm": "Best binary SVM",
}


def reading_of(run: Run) -> str:
    return run.read("against_default").dropna(subset="against")["reading"].astype(str).iloc[0]


def run_of_default(run: Run) -> Run:
    """The main reading has the study's own folder, and each other one readings/NAME in it."""
    study = run.folder.resolve()
    if study.parts[-2:] == ("readings", reading_of(run)):
        study = study.parents[1]
    if run.config()["reading"] == "default":
        return Run(study)
    return Run(study / "readings/default")


def answer(run: Run) -> Markdown:
    """Whether the reading helps."""
    reading = text(reading_of(run))
    changes = run.read("against_default").query("measure == 'auroc' and against == 'default'")
    ours = claims.tally(run.read("claims"))
    theirs = claims.tally(run_of_default(run).read("claims"))
    return Markdown(
        f"Against *default*, **the GP's AUROC under *{reading}* is {where(changes)}.** "
        f"Under *{reading}*, {ours} of the paper are replicated. Under *default*, {theirs} are."
    )


def rates(run: Run) -> Markdown:
    reading = text(reading_of(run))
    found = run.read("against_default").set_index(["measure", "dataset"])
    alone = found[found["against"].isna()]
    is_default = alone["reading"] == "default"
    columns = {
        f"*{reading}*": alone[~is_default].apply(interval, axis=1),
        "*default*": alone[is_default].apply(interval, axis=1),
        "Difference": found.dropna(subset="against").apply(difference, axis=1),
    }
    cells = pd.DataFrame(columns).loc[list(MEASURES)].rename(index=MEASURES, level="measure")
    caption = (
        "**The GP under both readings**, on the same held-out rows, as means over its runs. For "
        "the two rates, a run takes the number of votes that is best in training. In brackets is "
        f"a 95% interval over rows and runs. ▲ marks where *{reading}* is clearly better, and ▼ "
        "where it is clearly worse."
    )
    return table(cells.rename_axis([None, None]), caption, run.link("against_default"))


def accuracies(run: Run) -> Markdown:
    changes = run.read("accuracy_changes")
    changes["cell"] = changes.apply(difference, axis=1, style="+.1f")
    cells = changes.pivot_table("cell", "family", "dataset", "first", sort=False)
    caption = (
        f"**The paper's accuracies under *{text(reading_of(run))}*, minus those under *default***, "
        "in points. All are **chosen with the test labels**. In brackets is the middle 90% of the "
        "test sets. ▲ is higher on at least three quarters of them, and ▼ lower."
    )
    cells = cells.rename(index=ACCURACIES).rename_axis(None)
    return table(cells, caption, run.link("accuracy_changes"))


def verdicts(run: Run) -> Markdown:
    default = run_of_default(run)
    ours = claims.labelled(run.read("claims"))
    theirs = claims.labelled(default.read("claims")).reindex(ours.index).dropna(subset="verdict")
    ours = ours.loc[theirs.index]
    differs = ours["verdict"] != theirs["verdict"]
    cells = pd.DataFrame({"Claim": ours["claim"], "Paper": ours["paper"]})
    cells[f"*{text(reading_of(run))}*"] = ours.apply(claims.with_figure, axis=1)
    cells["*default*"] = theirs.apply(claims.with_figure, axis=1)
    shown = pd.concat([cells[ours["group"] == "headline"], cells[differs]]).drop_duplicates("Claim")
    caption = (
        "**The verdicts under both readings:** first on the headline claims, and then on any other "
        "claim whose verdict differs. A verdict says how near we come to the paper, and not how "
        "good the GP is."
    )
    links = f"{run.link('claims')}, and under *default* {default.link('claims')}"
    return table(shown.set_index("Claim"), caption, links)


def units(run: Run, reading: str) -> Markdown:
    """A note under the programs, if the reading scales what they compute on."""
    scaling = Assumptions(run.config()["readings"][reading] or {})["scaling"]
    if scaling == "none":
        return Markdown("")
    return Markdown(f"Under this reading, a program computes on {in_words('scaling', scaling)}.")


def in_words(key: str, level: str | float) -> str:
    choice = CHOICES[key]
    if choice.limits:  # A user's own number has no words.
        return f"{level:g}"
    return text(choice.levels[level])


def choices(run: Run, reading: str) -> Markdown:
    """Where a reading departs from `default`."""
    rows = {}
    for key, level in (run.config()["readings"][reading] or {}).items():
        if level != DEFAULT[key]:
            rows[CHOICES[key].title] = [in_words(key, level), in_words(key, DEFAULT[key])]
    if not rows:
        return Markdown(f"The reading *{text(reading)}* makes the same choices as *default*.")
    cells = pd.DataFrame(rows, [f"*{text(reading)}*", "*default*"]).T.rename_axis("Choice")
    return table(cells, "**Where the two readings differ.** `docs/method.md` explains each choice.")
