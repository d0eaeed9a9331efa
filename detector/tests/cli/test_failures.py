"""No command fails, or reads a file in an unexpected way, in silence."""

import os
import signal
import sys

import pandas as pd
import pytest
import xlsxwriter

from detector.tests.cli.conftest import readings
from wrongcells.cli import check, findings, main
from wrongcells.tables import reader


def test_remembered_flags_are_named_where_they_apply(ocgp):
    table = readings(60, 0).assign(region="Müller")
    with pd.ExcelWriter("months.xlsx") as book:
        table.to_excel(book, sheet_name="January", index=False)
        table[:7].to_excel(book, sheet_name="February", index=False)
    table.to_excel("other.xlsx", index=False)
    table.to_csv("utf.csv", index=False)
    ocgp("fit", "months.xlsx", "-o", "m.json", "--sheet", "January", "--encoding", "cp1252")
    assert "Read with --sheet 'January', as" in ocgp("score", "m.json", "months.xlsx").err
    assert "--sheet 'January'" in ocgp("score", "m.json", "other.xlsx", status=2).err
    assert "Read with --encoding 'cp1252', as" in ocgp("score", "m.json", "utf.csv").err
    cured = ocgp("score", "m.json", "months.xlsx", "--sheet", "February")
    assert "Read with" not in cured.err and "of 7 rows" in cured.out
    cured = ocgp("score", "m.json", "utf.csv", "--encoding", "utf-8", "--all")
    assert "Read with" not in cured.err and "Ã" not in cured.out


@pytest.mark.parametrize(
    "error, message",
    [(KeyError("x"), "unexpected failure.*KeyError"), (MemoryError(), "memory ran out")],
)
def test_a_crash_is_not_mistaken_for_a_flag(ocgp, monkeypatch, error, message):
    def crash(_):
        raise error

    monkeypatch.setattr(check, "run", crash)
    printed = ocgp("check", "t.csv", status=2).err
    assert pd.Series([printed]).str.contains(message).item() and printed.count("\n") == 1


def test_a_workbook_that_cannot_be_written(ocgp, model, today, monkeypatch):
    def fail(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(xlsxwriter.Workbook, "_store_workbook", fail)
    printed = ocgp("score", model, "today.csv", "-o", "out.xlsx", status=2)
    assert "out.xlsx: No space left" in printed.err and os.listdir() == ["today.csv"]


@pytest.mark.parametrize("stream", ["stdout", "stderr"])
def test_a_closed_pipe_costs_no_output(model, today, monkeypatch, stream):
    out, into = os.pipe()
    os.close(out)
    with open(into, "w", buffering=1) as pipe, pytest.raises(SystemExit, match="^1$"):
        monkeypatch.setattr(sys, stream, pipe)
        main(["score", str(model), "today.csv", "-o", "out.csv", "--fail-on-flag"])
    monkeypatch.setattr(sys, stream, getattr(sys, f"__{stream}__"))
    assert pd.read_csv("out.csv")["row"][0] == 8


@pytest.mark.parametrize(
    "number, before, status",
    [
        (signal.SIGHUP, signal.SIG_DFL, 129),
        (signal.SIGTERM, signal.SIG_DFL, 143),
        (signal.SIGHUP, signal.SIG_IGN, 0),  # as under nohup
    ],
)
def test_a_signal_while_writing_leaves_no_draft(
    ocgp, model, today, monkeypatch, number, before, status
):
    def write(_, path):
        path.write_text("half")
        signal.raise_signal(number)

    monkeypatch.setitem(findings.WRITERS, ".csv", write)
    pytests = signal.signal(number, before)
    ocgp("score", model, "today.csv", "-o", "out.csv", status=status)
    assert signal.signal(number, pytests) == before
    assert set(os.listdir()) == {"today.csv", *["out.csv"] * (status == 0)}


def test_dropping_cures_a_table_that_is_too_large(ocgp, model, today, monkeypatch):
    monkeypatch.setattr(reader, "MAX_BYTES", 10**5)
    today[:60].assign(log="x" * 10**4).to_parquet("t.parquet")
    assert "--drop columns; the largest is 'log'" in ocgp("check", "t.parquet", status=2).err
    for command in (["check"], ["score", model]):
        ocgp(*command, "t.parquet", "--drop", "log", "-o", "out.csv")
        assert list(pd.read_csv("out.csv"))[-2] == "region"
