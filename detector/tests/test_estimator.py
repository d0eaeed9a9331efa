"""What every estimator promises: the package's own tests, on the detector."""

import pytest
from sklearn.utils.estimator_checks import parametrize_with_checks

from detector.tests.conftest import small_detector
from tests.test_estimators import *  # noqa: F403


@pytest.fixture
def model():
    return small_detector()


@pytest.fixture
def changes():
    return {
        "false_alarm_rate": 0.2,
        "random_state": 1,
        "n_formulas": 1,
        "n_centres": 9,
        "n_rounds": 0,
        "n_conditions": 0,
    }


@parametrize_with_checks([small_detector()])
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_scikit_learns_checks(estimator, check):
    check(estimator)
