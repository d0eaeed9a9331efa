"""The paper's tables, their download and their splits."""

import hashlib
import io
import socket
import zipfile

import numpy as np
import pandas as pd
import pytest
import yaml

from ocgp.errors import InputError
from ocgp.study.data.download import download
from ocgp.study.data.relabelled import relabel
from ocgp.study.data.splits import MAX_TEST, MAX_TRAIN, make_split, split_rows
from ocgp.study.data.uci import fetch
from tests.conftest import ROOT, small_gp

SOURCES = yaml.safe_load((ROOT / "data/sources.yaml").read_text())
SETTINGS = {"split_seed": 0, "max_targets": None}


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The seconds that downloads would have waited."""
    seconds = []
    monkeypatch.setattr("ocgp.study.data.download.sleep", seconds.append)
    return seconds


def bundled(name):
    return fetch(SOURCES[name], ROOT / f"data/{name}.csv", None)


@pytest.mark.parametrize(
    ("name", "sizes"),
    [("breast", (181, 9, 60, 114)), ("liver", (109, 6, 36, 50)), ("heart", (105, 13, 34, 41))],
)
def test_table_1(name, sizes):
    split, _ = make_split(bundled(name), SETTINGS, 3)
    assert (*split.targets.shape, split.is_target.sum(), (~split.is_target).sum()) == sizes
    assert np.isfinite(split.train).all() and np.isfinite(split.test).all()


def test_splits_share_no_row_between_training_and_test_and_differ_from_each_other():
    is_target = np.arange(100) % 3 == 0
    targets, others, test = split_rows(is_target, 0, 0)
    assert sorted([*targets, *others, *test]) == list(range(100))
    assert is_target[targets].all() and not is_target[others].any()
    assert set(test) != set(split_rows(is_target, 0, 1)[2]) != set(split_rows(is_target, 1, 0)[2])


@pytest.mark.parametrize("name", SOURCES)
def test_a_rotation_tests_each_target_once_and_every_other_row_on_each_split(name):
    is_target = (table := bundled(name)).iloc[:, -1].to_numpy()
    splits = [make_split(table, SETTINGS, number)[0] for number in range(8)]
    tested = [set(split.rows[split.labels]) for split in splits]
    for rotation in (tested[:4], tested[4:]):
        assert len(set.union(*rotation)) == is_target.sum() // 4 * 4
    assert tested[0] != tested[4]
    for split in splits:
        assert sorted(split.rows[~split.labels]) == list(np.flatnonzero(~is_target))
        assert np.array_equal(split.held_out[:, 0], table.iloc[split.rows, 0])


def test_a_large_table_keeps_its_cap_on_held_out_rows():
    table = pd.DataFrame({"x": np.arange(200_000.0), "ok": np.arange(200_000) % 2 == 0})
    split, _ = make_split(table, SETTINGS, 1)
    assert (len(split.train), len(split.held_out)) == (MAX_TRAIN, MAX_TEST)


def test_a_large_table_is_capped_with_its_class_shares_kept():
    is_target = np.arange(400_000) % 10 > 0
    targets, _, test = split_rows(is_target, 0, 0)
    assert (len(targets), len(test), is_target[test].mean()) == (MAX_TRAIN, MAX_TEST, 0.9)


def test_a_rare_class_keeps_its_test_rows():
    is_target = np.arange(400_000) >= 100
    assert (~is_target[split_rows(is_target, 0, 0)[2]]).sum() == 25


def test_relabelled_problems():
    assert relabel(bundled("breast"), "breast_healthy").iloc[:, -1].sum() == 458
    drinks = relabel(bundled("liver"), "liver_drinks")
    assert not {"drinks", "selector"} & set(drinks) and drinks.iloc[:, -1].sum() == 169


def packed(name, body):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("Index", "about the files")
        archive.writestr(name, body)
    return 200, file.getvalue(), len(file.getvalue())


@pytest.mark.parametrize("name", SOURCES)
def test_a_download_from_either_of_ucis_addresses_gives_the_bundled_table(name, server):
    raw = pd.read_csv(ROOT / f"data/{name}.csv").sample(frac=1, random_state=0)
    if name == "breast":
        raw.insert(0, "id", range(len(raw)))
    if name == "heart":
        raw["num"] *= np.arange(len(raw)) % 4 + 1
    body = raw.to_csv(header=False, index=False, na_rep="?").encode()
    source = SOURCES[name] | {"sha256": hashlib.sha256(body).hexdigest()}
    server.first = [packed(source["path"].partition("/")[2], body), (404, b"", 0)]
    server.reply, older = (200, body, len(body)), "/ml/machine-learning-databases/"
    for _ in range(2):
        pd.testing.assert_frame_equal(fetch(source, "unused", server.url + older), bundled(name))
    assert server.asked == [f"/static/public/{source['archive']}"] * 2 + [older + source["path"]]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((200, b"<html>", 6), "not a zip"),
        (packed("other.data", b"1"), "no item named"),
        (packed("bupa.data", b"1"), "another SHA256"),
    ],
    ids=["page", "no file", "other file"],
)
def test_if_both_addresses_fail_both_causes_are_named(server, reply, cause):
    server.first, server.reply = [reply], (404, b"", 0)
    with pytest.raises(InputError, match=f"disorders.zip.*{cause}.*\n.*bupa.data.*404"):
        fetch(SOURCES["liver"], "unused", server.url)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [((502, b"", 0), "502"), ((200, b"<html>", 6), "SHA256"), ((200, b"1,2", 6), "IncompleteRead")],
)
def test_a_failed_download_names_file_and_cause_and_keeps_nothing(server, tmp_path, reply, cause):
    server.reply = reply
    with pytest.raises(InputError, match=f"bupa.data.*{cause}"):
        download(f"{server.url}/bupa.data", hashlib.sha256(b"1,2,3\n").hexdigest(), tmp_path)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "fault", [(503, b"", 0), (429, b"", 0), (200, b"1,2", 6)], ids=["down", "busy", "cut off"]
)
def test_a_download_outlasts_a_passing_fault(server, tmp_path, waits, fault):
    server.first = [fault, fault]
    server.reply = 200, b"1,2,3\n", 6
    assert download(f"{server.url}/bupa.data", None, tmp_path).read_bytes() == b"1,2,3\n"
    assert len(waits) == 2 and 1 <= waits[0] < waits[1]


@pytest.mark.parametrize(
    "fault", [(404, b"", 0), (403, b"", 0), (200, b"<html>", 6)], ids=["gone", "barred", "other"]
)
def test_a_lasting_fault_is_met_once(server, tmp_path, waits, fault):
    server.reply = fault
    with pytest.raises(InputError):
        download(f"{server.url}/bupa.data", hashlib.sha256(b"1,2,3\n").hexdigest(), tmp_path)
    assert len(server.asked) == 1 and not waits


def test_a_server_that_stays_down_is_given_up_for_the_bundled_data(server, waits):
    server.reply = 503, b"", 0
    with pytest.raises(InputError, match="zip.*503.*\n.*bupa.data.*503.*\n.*`source: bundled`"):
        fetch(SOURCES["liver"], "unused", server.url)
    assert len(server.asked) == 8 and len(waits) == 6


def test_a_silent_server_is_tried_again_and_given_up(tmp_path, waits, monkeypatch):
    monkeypatch.setattr("pooch.downloaders.DEFAULT_TIMEOUT", 0.02)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}/bupa.data"
        with pytest.raises(InputError, match="timed out"):
            download(url, None, tmp_path)
    assert len(waits) == 3


@pytest.mark.parametrize("name", SOURCES)
def test_the_fence_stops_no_test_row_of_the_papers_experiment(name):
    for number in range(4):
        split, _ = make_split(bundled(name), SETTINGS, number)
        model = small_gp(n_blocks=1, max_fpr=1).fit(split.train)
        model.programs_ = []  # Only the fence is left to object.
        far = split.train[:1] + 11 * np.ptp(split.train, axis=0).max()
        stopped = model.explain(np.vstack([far, split.held_out]), top=1)
        assert stopped["row"].tolist() == [0]
