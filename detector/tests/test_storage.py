"""Saving, loading and exporting: the package's own tests, on the detector."""

import pytest

from detector.tests.conftest import small_detector
from tests.test_storage import (  # noqa: F401
    saved,
    test_a_damaged_file_is_refused_with_its_fault,
    test_a_fresh_process_gives_the_same_scores,
    test_a_loaded_model_is_whole,
    test_an_unfitted_model_does_not_overwrite_a_file,
    test_any_edit_with_a_matching_checksum_is_refused_or_harmless,
    test_the_export_gives_the_models_scores_and_keeps_names_as_text,
)


@pytest.fixture(scope="module")
def make():
    return small_detector
