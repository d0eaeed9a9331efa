"""Fill a template of templates/ with results, and show it as the next part of the page."""

import re
from pathlib import Path
from string import ascii_uppercase
from traceback import extract_tb

from IPython.display import Image, Markdown, display
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from helpers.claims import FITTED, GROUPS, tally
from helpers.conclusions import conclude, has_papers_settings
from helpers.multiverse import CONCLUSIONS, SWAY, published_tolerances
from helpers.results import Results
from helpers.study import Study
from helpers.words import FILTERS
from ocgp.study.data.splits import MAX_TEST, MAX_TRAIN
from ocgp.study.multiverse.robustness import NEARLY_EVERY
from ocgp.study.names import METHODS
from ocgp.study.replication.nu import nu_max
from ocgp.study.replication.readings import CHOICES

TEMPLATES = Path(__file__).parents[1] / "templates"
PICTURE = re.compile(r"^(!\[.*\]\(.*\))$", re.MULTILINE)


class Page:
    def __init__(self, results: Results, **shared: object) -> None:
        """Every template knows `results`, the study's names, and what is `shared`."""
        self.results = results
        self.lettered: dict[str, list[str]] = {"Table": [], "Figure": []}
        self.jinja = Environment(
            loader=FileSystemLoader(TEMPLATES),
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        self.jinja.filters |= {function.__name__: function for function in FILTERS}
        self.jinja.globals |= {"METHODS": METHODS, "CHOICES": CHOICES, "SWAY": SWAY}
        self.jinja.globals |= {"NEARLY_EVERY": NEARLY_EVERY, "CONCLUSIONS": CONCLUSIONS}
        self.jinja.globals |= {"results": results, "label": self.label, **shared}

    def label(self, kind: str, name: str) -> str:
        """Such as "Table B", in the order of first mention. Numbers are left to the paper's."""
        names = self.lettered[kind]
        names += [name] * (name not in names)
        return f"{kind}&nbsp;{ascii_uppercase[names.index(name)]}"

    def fill(self, template: str, **values: object) -> str:
        try:
            markdown = self.jinja.get_template(f"{template}.md.j2").render(values)
        except Exception as error:  # IPython cannot print a traceback that leads into a template.
            frames = [f for f in extract_tb(error.__traceback__) if f.filename.endswith(".j2")]
            place = f"{frames[-1].filename}, line {frames[-1].lineno}" if frames else template
            raise ValueError(f"{place}: {error!r}") from None
        return re.sub(r"\n{3,}", "\n\n", markdown)

    def write(self, template: str, **values: object) -> None:
        parts = PICTURE.split(self.fill(template, **values))
        for part in filter(None, map(str.strip, parts)):
            if PICTURE.fullmatch(part):  # Embedded, so it shows wherever the notebook is.
                alt, _, path = part[2:-1].rpartition("](")
                picture = Image(filename=self.results.folder / path, alt=alt, retina=True)
                display(picture, metadata={"page": part})
            else:
                display(Markdown(part), metadata={"page": part})


def study_page(study: Study) -> Page:
    """The report or its supplement, with what their templates share."""
    results = study.results
    page = Page(results, study=study, multiverse=study.multiverse, holds=conclude(study))
    page.jinja.globals |= {
        "as_in_paper": has_papers_settings(results),
        "counts": results["splits"].set_index("dataset"),
        "tally": tally,
        "nu_max": nu_max,
        "published_tolerances": published_tolerances,
    }
    page.jinja.globals |= {"GROUPS": GROUPS, "FITTED": FITTED}
    page.jinja.globals |= {"MAX_TEST": MAX_TEST, "MAX_TRAIN": MAX_TRAIN}
    return page
