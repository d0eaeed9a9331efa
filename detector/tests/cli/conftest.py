import numpy as np
import pandas as pd
import pytest

from wrongcells.cli import main


def readings(n, seed):
    rng = np.random.default_rng(seed)
    volts, amps = rng.uniform(10, 20, n).round(1), rng.uniform(1, 5, n).round(2)
    return pd.DataFrame(
        {
            "serial": [f"s{seed}-{i}" for i in range(n)],
            "day": pd.date_range("2024-01-01", periods=n).astype(str),
            "volts": volts,
            "amps": amps,
            "watts": (volts * amps).round(2),
            "region": rng.choice(["EU", "NA", "SA"], n),
        }
    )


def european(table, path):
    table.to_csv(path, index=False, sep=";", decimal=",", na_rep="-99,9")


@pytest.fixture
def ocgp(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "10000")  # No line wraps, whatever runs the tests.

    def run(*args, status=0):
        with pytest.raises(SystemExit) as exit:
            main(list(map(str, args)))
        printed = capsys.readouterr()
        assert exit.value.code == status, printed.err
        return printed

    return run


@pytest.fixture(scope="session")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    european(readings(400, 0), folder / "normal.csv")
    marks = ["--decimal", ",", "--na-values", "-99,9"]
    with pytest.raises(SystemExit, match="0"):
        main(["fit", str(folder / "normal.csv"), "-o", str(folder / "model.json"), *marks])
    return folder / "model.json"


@pytest.fixture
def today(ocgp):
    """Row 8 has a wrong cell."""
    table = readings(250, 1)
    table.loc[7, "watts"] = 500.5
    european(table, "today.csv")
    return table
