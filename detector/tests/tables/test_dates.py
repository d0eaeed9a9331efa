"""Far dates, and the order of day and month."""

import numpy as np
import pandas as pd
import pytest

from ocgp.errors import InputError
from wrongcells.tables.notes import check_new_rows
from wrongcells.tables.options import Options
from wrongcells.tables.schema import Schema

EARLY = pd.Series(pd.date_range("2024-03-01", periods=12)).sample(60, replace=True, random_state=0)
EARLY = EARLY.reset_index(drop=True)
LATE = EARLY + pd.Timedelta(days=10)


def learn(**columns):
    return Schema.restore(Schema.learn(pd.DataFrame(columns), Options()).state())


def read(schema, **columns):
    return schema.apply(pd.DataFrame(columns), list(columns))


@pytest.mark.parametrize(
    ("format", "text", "day"),
    [
        ("%Y-%m-%d", "0202-05-14", "0202-05-14"),
        ("%d/%m/%Y", "14/05/3023", "3023-05-14"),
        ("%Y%m%d", "99991231", "9999-12-31"),
        ("%Y-%m-%d %H:%M:%S", "9999-12-31 23:59:59.9999999", "9999-12-31"),
    ],
)
def test_a_far_date_is_a_date_however_often_it_comes(format, text, day):
    cells = LATE.dt.strftime(format).mask(LATE.index % 2 == 0, text)
    days = read(learn(end=cells), end=cells)["end"].to_numpy().astype("M8[D]")
    assert set(days[::2]) == {np.datetime64(day)} and (days[1::2] == LATE[1::2]).all()


@pytest.mark.parametrize(
    "format", ["%d/%m/%Y", "%m/%d/%Y", "%m.%d.%Y", "%d-%m-%y", "%d/%m/%y %H:%M"]
)
def test_an_order_that_the_first_file_leaves_open_stays_open(format):
    early, late = (days.dt.strftime(format) for days in (EARLY, LATE))
    found = read(learn(sent=early, paid=early), sent=early, paid=late)
    assert (found["paid"] == LATE).all() and (found["sent"] == EARLY).all()


def test_one_wrong_cell_settles_nothing():
    early = EARLY.dt.strftime("%d/%m/%Y").mask(EARLY.index == 5, "03/25/2024")
    assert (read(learn(sent=early), sent=LATE.dt.strftime("%d/%m/%Y"))["sent"] == LATE).all()


def test_an_order_that_was_settled_holds():
    schema = learn(sent=LATE.dt.strftime("%d/%m/%Y"))
    found = read(schema, sent=["01/02/2024", "03/25/2024"])["sent"]
    assert found[0] == pd.Timestamp("2024-02-01") and pd.isna(found[1])


@pytest.mark.parametrize("first", ["%Y-%m-%d", "%d/%m/%Y"])
@pytest.mark.parametrize("later", ["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%d %b %Y"])
def test_a_later_file_may_have_all_its_dates_in_another_format(first, later):
    schema = learn(sent=LATE.dt.strftime(first))
    assert (read(schema, sent=LATE.dt.strftime(later))["sent"] == LATE).all()


def test_a_spreadsheets_day_counts_are_refused_as_dates():
    with pytest.raises(InputError, match="'sent' holds numbers such as '45462'.*date format"):
        check_new_rows(pd.DataFrame({"sent": ["45462"] * 5}), learn(sent=LATE.astype("str")))
