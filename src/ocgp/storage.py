"""Models as versioned JSON. Loading checks every field and runs no code from the file."""

import hashlib
import json
import os
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

import ocgp
from ocgp.atomic import replacing

VERSION = 4  # the newest. A model that was loaded is saved again in the format that it came in.
ESTIMATORS = ("OneClassGP", "FormulaDetector")


def checksum(content: Any) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def as_json(content: Any) -> str:
    """Compact, and with arrays as lists."""
    return json.dumps(content, default=lambda a: a.tolist(), allow_nan=False, separators=(",", ":"))


def numbers(value: Any, *shape: int) -> np.ndarray:
    """A finite array from a file. -1 in `shape` stands for any length."""
    array = np.asarray(value)
    fits = array.ndim == len(shape) and all(
        wanted in (-1, found) for wanted, found in zip(shape, array.shape, strict=True)
    )
    if array.dtype.kind not in "if" or not fits or not np.isfinite(array).all():
        raise ValueError(f"expected finite numbers of shape {shape}")
    return array.astype(np.float64)


def texts(value: Any) -> list[str]:
    if not isinstance(value, list) or not value or not all(isinstance(v, str) for v in value):
        raise ValueError("expected a list of texts")
    return value


def index(value: Any, stop: int) -> int:
    if type(value) is not int or not 0 <= value < stop:
        raise ValueError(f"{value!r} is not an integer from 0 to {stop - 1}")
    return value


def save(model: Any, path: str | os.PathLike[str]) -> None:
    check_is_fitted(model, "offset_")
    params = model._saved_params()
    if not isinstance(params["random_state"], int | np.integer):
        params["random_state"] = None  # A generator has moved on; it could not repeat the fit.
    content = {
        "estimator": next(c.__name__ for c in type(model).__mro__ if c.__name__ in ESTIMATORS),
        "params": params,
        "features": model._names(),
        "named": hasattr(model, "feature_names_in_"),
        "fitted": model._state(),
    }
    if hasattr(model, "layout_"):  # of the file that `ocgp fit` read; see `tables.layout`
        content["layout"] = model.layout_
    content = json.loads(as_json(content))
    version = model._format_version()
    document = {"format": "ocgp", "version": version, "sha256": checksum(content), "model": content}
    with replacing(path) as draft:
        draft.write_text(as_json(document) + "\n", encoding="utf-8")


def load(path: str | os.PathLike[str]) -> Any:
    """Read a model that `save` wrote. A ValueError says what is wrong with any other file."""
    try:
        document = json.loads(Path(path).read_bytes())
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{path} is truncated, or is not JSON: {error}") from None
    if not isinstance(document, dict) or document.get("format") != "ocgp":
        raise ValueError(f"{path} is not an ocgp model file.")
    version = document.get("version", 0)
    if isinstance(version, int) and version > VERSION:
        raise ValueError(
            f"{path} has format version {version}, from a newer ocgp; "
            f"this one reads up to version {VERSION}. Upgrade ocgp."
        )
    if version not in range(1, VERSION + 1) or document.get("sha256") != checksum(
        document.get("model")
    ):
        raise ValueError(f"{path} was edited or damaged: its version or checksum does not match.")
    try:
        return restore(document["model"], version)
    except (AttributeError, LookupError, OverflowError, TypeError, ValueError) as error:
        raise ValueError(f"{path} was edited, and holds no valid model: {error!r}") from None


def restore(content: dict[str, Any], version: int = 1) -> Any:
    if content["estimator"] not in ESTIMATORS:
        raise ValueError(f"unknown estimator {content['estimator']!r}")
    model = getattr(ocgp, content["estimator"])(**content["params"])
    names = texts(content["features"])
    model.n_features_in_ = len(names)
    if content["named"]:
        model.feature_names_in_ = np.array(names, dtype=object)
    if "layout" in content:
        model.layout_ = content["layout"]
    model._restore(content["fitted"])
    if model._format_version() != version:
        raise ValueError(f"its content is not of format {version}")
    return model
