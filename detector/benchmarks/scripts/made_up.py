"""Made-up tables that keep strict rules, each with other formulas and roundings."""

from collections.abc import Callable

import numpy as np
import pandas as pd

TOWNS = {
    "Porto": "Portugal", "Lisbon": "Portugal", "Vienna": "Austria", "Salzburg": "Austria",
    "Utrecht": "Netherlands", "Rotterdam": "Netherlands", "Dublin": "Ireland", "Galway": "Ireland",
}  # fmt: skip
VAT = {"Portugal": 0.23, "Austria": 0.2, "Netherlands": 0.21, "Ireland": 0.135}
GRADES = {"Apprentice": 13.5, "Fitter": 21.75, "Welder": 24.1, "Foreman": 31.0, "Engineer": 42.35}
PENSION = {"Basic": 0.03, "Standard": 0.055, "Premium": 0.08}


def days(first: str, n_days: np.ndarray) -> np.ndarray:
    return np.datetime64(first) + n_days.astype(int)


def invoices(n: int, rng: np.random.Generator) -> pd.DataFrame:
    n_clients = max(n // 15, 12)
    client, homes = rng.integers(n_clients, size=n), rng.choice(list(TOWNS), n_clients)
    issued = days("2021-03-01", np.sort(rng.integers(500, size=n)))
    t = pd.DataFrame({"invoice": [f"INV-{20_001 + k}" for k in range(n)], "issued": issued})
    t["paid"] = issued + rng.integers(45, size=n)
    t["client"] = [f"K{k:05}" for k in client]
    t["contact"] = [f"accounts.{k}@firm{k % 7}.example" for k in client]
    t["town"] = homes[client]
    t["state"] = t["town"].map(TOWNS)
    t["units"] = rng.geometric(0.15, n)
    t["price"] = rng.lognormal(3, 0.8, n).round(2)
    t["rebate_pct"] = rng.choice([0, 5, 12.5], n, p=[0.7, 0.2, 0.1])
    t["goods"] = (t["units"] * t["price"] * (1 - t["rebate_pct"] / 100)).round(2)
    t["freight"] = rng.choice([0, 6.9, 14.5], n)
    t["vat"] = ((t["goods"] + t["freight"]) * t["state"].map(VAT)).round(2)
    return t.assign(due=(t["goods"] + t["freight"] + t["vat"]).round(2))


def payroll(n: int, rng: np.random.Generator) -> pd.DataFrame:
    t = pd.DataFrame({"staff_id": rng.permutation(n) + 4000})
    t["grade"], t["scheme"] = rng.choice(list(GRADES), n), rng.choice(list(PENSION), n)
    t["hourly"] = t["grade"].map(GRADES)
    t["hours"] = rng.integers(240, 700, n) / 4
    t["overtime"] = rng.integers(1, 40, n) / 2 * (rng.random(n) < 0.3)
    t["bonus"] = rng.integers(1, 20, n) * 50 * (rng.random(n) < 0.04)
    t["gross"] = (t["hourly"] * (t["hours"] + 1.5 * t["overtime"]) + t["bonus"]).round(2)
    t["pension"] = (t["gross"] * t["scheme"].map(PENSION)).round(2)
    t["withheld"] = (t["gross"] * rng.uniform(0.1, 0.3, n)).round(2)
    return t.assign(take_home=(t["gross"] - t["pension"] - t["withheld"]).round(2))


def stock(n: int, rng: np.random.Generator) -> pd.DataFrame:
    n_items = max(n // 25, 10)
    item, costs = rng.integers(n_items, size=n), rng.lognormal(1.5, 1, n_items).round(3)
    t = pd.DataFrame({"sku": [f"{'ABCDEFG'[k % 7]}X-{k * 37 % 9973:04}" for k in item]})
    t["depot"] = rng.choice(["Northgate", "Harbour", "Airfield", "Riverside"], n)
    t["opening"], t["received"] = rng.integers(150, 900, n), rng.poisson(4, n) * 12
    t["issued"], t["scrapped"] = rng.integers(140, size=n), rng.poisson(0.1, n)
    t["closing"] = t["opening"] + t["received"] - t["issued"] - t["scrapped"]
    t["unit_cost"] = costs[item]
    return t.assign(worth=(t["closing"] * t["unit_cost"]).round())


def laboratory(n: int, rng: np.random.Generator) -> pd.DataFrame:
    """Each figure is rounded after the others were computed from it."""
    height, weight = rng.normal(171, 9, n), rng.lognormal(4.3, 0.17, n)
    hdl, ldl, fats = rng.normal(55, 9, n), rng.normal(125, 22, n), rng.lognormal(4.8, 0.35, n)
    celsius, taken = rng.normal(37, 0.6, n), days("2023-01-09", rng.integers(360, size=n))
    columns = {
        "sample": [f"S{k:06}" for k in rng.choice(10**6, n, replace=False)],
        "taken": taken,
        "reported": taken + rng.geometric(0.4, n) - 1,
        "ward": rng.choice(["Cardiology", "Oncology", "Maternity", "Surgery"], n),
        "bmi": (weight / (height / 100) ** 2).round(1),
        "height_cm": height.round(1),
        "weight_kg": weight.round(1),
        "cholesterol": (hdl + ldl + fats / 5).round(),
        "hdl": hdl.round(),
        "triglycerides": fats.round(),
        "ldl": ldl.round(),
        "celsius": celsius.round(2),
        "fahrenheit": (1.8 * celsius + 32).round(2),
    }
    return pd.DataFrame(columns)


def bookings(n: int, rng: np.random.Generator) -> pd.DataFrame:
    t = pd.DataFrame({"booked": days("2022-05-01", rng.integers(400, size=n))})
    t["arrival"] = t["booked"] + pd.to_timedelta(rng.geometric(0.03, n) - 1, "D")
    nights = rng.geometric(0.25, n)
    t["departure"], t["nights"] = t["arrival"] + pd.to_timedelta(nights, "D"), nights
    t["room"] = rng.choice(["Single", "Double", "Family", "Penthouse"], n, p=[0.3, 0.5, 0.17, 0.03])
    t["per_night"] = rng.integers(60, 260, n)
    t["extras"] = rng.exponential(30, n).round(2)
    t["bill"] = (t["nights"] * t["per_night"] + t["extras"] + 25).round(2)
    t["fee_pct"] = rng.uniform(8, 18, n).round(1)
    return t.assign(fee=(t["bill"] * t["fee_pct"] / 100).round(2))


TABLES: dict[str, Callable[[int, np.random.Generator], pd.DataFrame]] = {
    make.__name__: make for make in (invoices, payroll, stock, laboratory, bookings)
}
# For each table and kind of mistake, the columns that may get it.
SPOILT = {
    "invoices": {
        "amount": ["units", "price", "goods", "vat", "due"], "date": ["paid"], "id": ["invoice"],
        "spelling": ["town", "state"], "other": ["town", "state"], "code": ["client", "contact"],
    },
    "payroll": {
        "amount": ["hourly", "hours", "gross", "pension", "take_home"], "id": ["staff_id"],
        "spelling": ["grade", "scheme"], "other": ["grade", "scheme"],
    },
    "stock": {
        "amount": ["opening", "closing", "unit_cost", "worth"], "spelling": ["depot"],
        "other": ["sku"], "code": ["sku"],
    },
    "laboratory": {
        "amount": ["bmi", "height_cm", "weight_kg", "cholesterol", "ldl", "celsius"],
        "date": ["reported"], "id": ["sample"], "spelling": ["ward"], "code": ["sample"],
    },
    "bookings": {
        "amount": ["nights", "per_night", "bill", "fee"], "date": ["arrival", "departure"],
        "spelling": ["room"],
    },
}  # fmt: skip
