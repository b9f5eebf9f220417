"""A simulated workforce's days are right or flagged. ``python -m benchmarks.hours`` runs a larger one."""

import pytest

from tests.support import hours_trial


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    return hours_trial.run(tmp_path_factory.mktemp("workforce"), 4000, seed=1)


def examples(outcomes):
    return "\n".join([f"{len(outcomes)} days, such as:", *(outcome.describe() for outcome in outcomes[:5])])


def test_people_have_about_one_mishap_a_week(outcomes):
    assert 0.8 < 7 * sum(len(outcome.mishaps) for outcome in outcomes) / len(outcomes) < 1.3


def test_no_day_is_wrong_and_unflagged(outcomes):
    missed = [outcome for outcome in outcomes if outcome.wrong and not outcome.flags]
    assert len(missed) == 0, examples(missed)


def test_under_one_in_a_hundred_clean_days_is_flagged(outcomes):
    clean = [outcome for outcome in outcomes if outcome.clean]
    flagged = [outcome for outcome in clean if outcome.flags]
    assert len(flagged) / len(clean) < 0.01, examples(flagged)


def test_nine_in_ten_first_fixes_are_right(outcomes):
    flagged = [outcome for outcome in outcomes if outcome.flags]
    wrong = [outcome for outcome in flagged if not outcome.fixed]
    assert len(wrong) / len(flagged) <= 0.1, examples(wrong)
