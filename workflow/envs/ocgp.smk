# Snakemake builds a new conda environment only when the text of its file changes.
# So the rules name a copy of ocgp.yaml that lists the locked packages.

from pathlib import Path

import yaml

from ocgp.atomic import replacing


def write_environment():
    environment = yaml.safe_load((ROOT / "workflow/envs/ocgp.yaml").read_text())
    locked = (ROOT / "requirements.lock").read_text().splitlines()
    environment["dependencies"].append({"pip": [*locked, f"--editable {ROOT.as_uri()}"]})
    path = Path(".snakemake/ocgp.yaml").absolute()
    path.parent.mkdir(exist_ok=True)
    with replacing(path) as draft:  # A cluster's jobs run this at the same time.
        draft.write_text(yaml.safe_dump(environment))
    return str(path)


ENVIRONMENT = write_environment()
