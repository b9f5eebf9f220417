"""A leaver's face goes when the notice says, and never to a wrong clock or a mistyped date."""

from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

import pytest

from attendance.backup import backups, restoring
from attendance.checkin import punching
from attendance.faces.samples import sample_counts
from attendance.maintenance import upkeep
from attendance.people import consent, roster
from attendance.privacy import erasure, leavers
from attendance.privacy.countdown import Countdown
from attendance.site import Site
from storage.tables import settings
from storage.tables.punches import Punch
from tests.privacy.traces import ciphertext, present, samples

MONDAY = datetime(2024, 1, 1, 12, tzinfo=UTC)


def day(number):
    return MONDAY.date() + timedelta(number)


def go_to(site, number):
    settings.put(site.store, "timezone", "UTC")
    site.now = lambda: MONDAY + timedelta(number)


def use(site, days):
    """Runs the purge on each day. Returns the day on which the first face went, or None."""
    for number in days:
        go_to(site, number)
        leavers.purge(site)
        if len(sample_counts(site)) < 3:
            return number
    return None


def end_on(site, number):
    return roster.save(site, replace(roster.require(site, "1"), employed_to=day(number)))


def archive(site, on, last_day=None):
    go_to(site, on)
    roster.archive(site, roster.require(site, "1"), last_day)


@pytest.mark.parametrize("weekday", range(7))
def test_a_site_used_on_weekdays_is_on_time_whichever_day_the_wait_starts(weekday):
    wait = Countdown(day(weekday), day(0))
    working = [number for number in range(60) if number % 7 < 5]
    over = next(number for number in working if (wait := wait.on(day(number), 30)).is_over(30))
    assert over == next(number for number in working if number > weekday + 30)


def test_a_purge_is_announced_happens_on_the_day_named_and_is_no_withdrawal(site, data, rollbook):
    theirs = ciphertext(data, "1")
    go_to(site, 0)
    upkeep.run(site, back_up=False)
    archive(site, 0)
    assert upkeep.is_due(site, back_up=False)
    assert use(site, range(21)) is None and leavers.purge(site) == []
    go_to(site, 21)
    assert f"Quillon Example (1) on {day(31)}. If someone has not left" in str(
        upkeep.run(site, back_up=False)[-1]
    )
    assert use(site, range(22, 31)) is None
    go_to(site, 31)
    assert "have been erased" in str(upkeep.run(site, back_up=False)[0])
    assert present(theirs, data) == 0
    [given] = rollbook("people", "consent", "1", "--json").rows
    assert given["withdrawn"] is None and given["expired"].startswith(str(day(31)))


@pytest.mark.parametrize("kept", ["0", "30"])
@pytest.mark.parametrize("wrong", [[365], [365] * 9, range(365, 371), [365, 730, 1095], [40, 2, 40, 3, 40]])
def test_a_clock_that_is_ahead_for_a_while_destroys_nothing(site, kept, wrong):
    consent.RETENTION_DAYS.set(site, kept)
    end_on(site, 5)
    assert use(site, [0, 1, *wrong, 4, 5, 6]) is None


def test_a_clock_that_was_ahead_does_not_keep_a_leavers_face_for_longer(site):
    end_on(site, 20)
    assert use(site, [0, 365, *range(1, 60)]) == 51


def test_the_wait_runs_from_when_a_back_dated_leaving_was_recorded(site):
    archive(site, 0, day(-365))
    assert use(site, range(60)) == 31


def test_a_clock_that_was_behind_when_the_leaving_was_recorded_does_not_shorten_the_wait(site):
    archive(site, -3000)
    assert use(site, [-3000, *range(1, 60)]) == 31


def test_coming_back_and_leaving_again_starts_the_wait_again(site):
    archive(site, 0)
    use(site, range(30))
    roster.restore(site, roster.require(site, "1"))
    assert leavers.purge(site) == []
    archive(site, 29, day(0))
    assert use(site, range(29, 70)) == 60


def test_a_retention_of_no_days_or_one_cut_short_still_gives_a_weeks_warning(site):
    archive(site, 0)
    use(site, range(15))
    consent.RETENTION_DAYS.set(site, "0")
    assert use(site, range(15, 30)) == 22


def test_someone_who_still_punches_has_not_left(site):
    consent.RETENTION_DAYS.set(site, "0")
    person = end_on(site, 0)
    for number in range(0, 30, 3):
        go_to(site, number)
        punching.record(site, Punch(site.now(), person.uuid, "face"))
        assert use(site, range(number, number + 3)) is None
    assert use(site, range(30, 60)) == 35


def test_version_1_leavers_wait_from_the_upgrade_and_its_purges_are_no_withdrawals(site, data, as_version_1):
    archive(site, -400)
    erasure.erase_face(site, roster.require(site, "2"))
    site.store.rows("UPDATE audit SET action = 'purge leaver''s face' WHERE action = 'erase face'")
    site.close()
    as_version_1(data / "rollbook.db")
    with Site(data) as site:
        purged = roster.require(site, "2")
        assert consent.history(site, purged)[0].withdrawn_at is None
        assert [given.expired_at for given in consent.history(site, purged)] == [MONDAY - timedelta(400)]
        go_to(site, 0)
        assert leavers.purge(site) == [] and len(sample_counts(site)) == 2


def test_a_restore_repeats_a_purge_only_while_the_person_is_a_leaver(data, rollbook, tmp_path):
    rollbook("backup", tmp_path / "portable")
    with Site(data) as site:
        archive(site, 0)
        assert use(site, range(40)) == 31
    rollbook("restore", tmp_path / "portable")
    assert samples(rollbook)["1"] == 0
    with Site(data) as site:
        roster.save(site, replace(roster.require(site, "1"), employed_to=None, archived_at=None))
    rollbook("restore", tmp_path / "portable")
    assert samples(rollbook)["1"] == 5


def test_a_backup_made_on_the_eve_of_a_purge_is_announced_afresh(data, tmp_path):
    with Site(data) as site:
        archive(site, 0)
        use(site, range(31))
        backups.make_portable(site, tmp_path / "portable", "correct horse")
    restoring.restore(
        tmp_path / "other", tmp_path / "portable", "correct horse", key_folder=tmp_path / "keys"
    )
    with Site(tmp_path / "other") as site:
        assert use(site, range(33, 60)) == 40


def test_upkeep_says_once_that_it_cannot_write(site):
    roster.archive(site, roster.require(site, "1"), date(2020, 3, 2))
    site.store.rows("PRAGMA query_only = ON")
    [warning] = map(str, upkeep.run(site))
    assert "read-only" in warning
