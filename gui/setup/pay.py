"""What a workplace is asked about pay at first run. Settings and Payroll have the rest."""

from datetime import date
from typing import Any, NamedTuple

from PySide6.QtCore import QLocale, QTimeZone

from attendance import names, settings
from attendance.clock import EARLIEST, Clock, has_past
from attendance.pay import calendar, policies
from attendance.pay.calendar import Calendar
from attendance.schedules import holidays
from attendance.settings import Setting
from attendance.site import Site
from attendance.timekeeping.holiday_calendar import Region
from gui.widgets.basic import column, holder, label, row
from gui.widgets.dialogs import Form
from gui.widgets.fields import Choice, check_box, number
from gui.widgets.pay_calendar import CalendarFields, span_text
from resources.language import tr

_RULES: tuple[Setting[Any], ...] = (settings.OVERTIME_BASIS, settings.MINIMUM_OVERTIME, settings.EARLY_COUNTS)
_PRESETS = {key: preset.policy.name for key, preset in policies.PRESETS.items() if key != "custom"}


class Answers(NamedTuple):
    calendar: Calendar
    preset: str | None
    """Empty if there is no usual policy yet. None if commands have set the site up too far to propose one."""
    rules: list[str]
    holidays: Region | None = None
    """Whose public holidays to take, if any."""


class Found(NamedTuple):
    answers: Answers
    countries: dict[str, str]
    today: date
    week_follows: bool


def _stored(site: Site) -> Answers:
    usual = policies.held(site, [])[None]
    preset = policies.preset_of(usual) if usual else ""
    rules = [str(rule.get(site)) for rule in _RULES]
    return Answers(calendar.current(site), None if has_past(site) else preset, rules)


def read(site: Site) -> Found:
    week_follows = calendar.week_follows(site)
    return Found(_stored(site), holidays.countries(), Clock(site).today(), week_follows)


def save(site: Site, answers: Answers) -> None:
    stored = _stored(site)
    for rule, text, before in zip(_RULES, answers.rules, stored.rules, strict=True):
        if text != before:
            rule.set(site, text)
    # The week of a site with past days is moved only in Settings, which shows what that changes.
    calendar.choose(site, answers.calendar, False if has_past(site) else None)
    if answers.holidays:
        holidays.set_region(site, *answers.holidays)
    if answers.preset and stored.preset not in (None, answers.preset):
        new = policies.from_preset(answers.preset)
        policy = names.named(policies.listing(site), new.name) or policies.add(site, new)
        # From the earliest date, so that it covers any punches that are imported.
        policies.assign(site, policy, None, EARLIEST)


class PayQuestions:
    """Adds the questions to a form. The country follows the time zone, and the policy follows the country."""

    def __init__(self, form: Form) -> None:
        self._form, self._today, self._week_follows = form, date.today(), False
        self._can_propose, self._is_workplace, self._is_chosen = True, True, False
        self._calendar, self._period = CalendarFields(), label("", "muted")
        self._calendar.changed.connect(self._show_period)
        self._country = Choice(tr("Country"), {"": ""}, self._propose)
        self._in_california = check_box(tr("In California"), changed=self._propose)
        self._holidays = check_box(
            tr("Its public holidays are paid days off. You can change these under Time off.")
        )
        self._preset, self._summary = (
            Choice(tr("Pay policy"), _PRESETS, self._show_rows),
            label("", "muted", wrap=True),
        )
        self._basis = Choice(
            tr("Overtime is worked out for"), {"daily": tr("Each day"), "weekly": tr("Each week")}
        )
        self._least = number(0, 0, 600, tr("minutes or more"))
        self._least.setAccessibleName(tr("Least overtime"))
        self._early = check_box(tr("Arriving early counts as work"))
        self._preset.setMinimumContentsLength(18)
        self._paid_row = form.add(
            tr("People are paid"), holder(column(self._calendar, self._period, spacing=4))
        )
        place = row(self._country, self._in_california, label(tr("Pay policy")), self._preset, None)
        self._policy_row = form.add(
            tr("Country"), holder(column(place, self._summary, self._holidays, spacing=4))
        )
        self._rules_row = form.add(tr("Overtime"), holder(row(self._basis, self._least, self._early, None)))

    def fill(self, found: Found) -> None:
        (chosen, preset, (basis, least, early), _), self._today = found.answers, found.today
        self._week_follows = found.week_follows
        self._calendar.put(chosen, found.today)
        self._country.offer(
            {"": tr("Another country"), **dict(sorted(found.countries.items(), key=lambda pair: pair[1]))}
        )
        self._can_propose, self._is_chosen = preset is not None, bool(preset)
        self._preset.choose(preset or "schedule")
        self._basis.choose(basis)
        self._least.setValue(int(least))
        self._early.setChecked(early == "yes")
        self._show_rows()

    def follow_zone(self, zone: str) -> None:
        country = QLocale.territoryToCode(QTimeZone(zone.encode()).territory())
        if country and country != self._country.value:
            self._country.choose(country)
            self._show_rows() if self._is_chosen else self._propose()

    def show_for(self, *, workplace: bool) -> None:
        self._is_workplace = workplace
        self._show_rows()

    def answers(self) -> Answers:
        rules = [self._basis.value, str(self._least.value()), "yes" if self._early.isChecked() else "no"]
        observed = self._region if self._holidays.isChecked() and not self._holidays.isHidden() else None
        return Answers(
            self._calendar.value, self._preset.value if self._can_propose else None, rules, observed
        )

    @property
    def _region(self) -> Region:
        country = self._country.value
        return country, "CA" if country == "US" and self._in_california.isChecked() else ""

    def _propose(self) -> None:
        self._preset.choose(policies.proposed_for(*self._region))
        self._show_rows()

    def _show_period(self) -> None:
        shown, text = self._calendar.shown, tr("This pay period is {dates}.")
        if self._week_follows and shown.frequency in calendar.LENGTHS:
            text = tr("This pay period is {dates}. The overtime week starts on the same day.")
        self._period.setText(text.format(dates=span_text(shown.period_of(self._today))))

    def _show_rows(self) -> None:
        self._form.setRowVisible(self._paid_row, self._is_workplace)
        self._form.setRowVisible(self._policy_row, self._is_workplace and self._can_propose)
        self._form.setRowVisible(self._rules_row, self._is_workplace)
        preset = policies.PRESETS[self._preset.value]
        self._in_california.setVisible(self._country.value == "US")
        self._holidays.setVisible(bool(self._country.value) and not holidays.caution(self._region))
        self._summary.setText(preset.summary)
        for widget in (self._basis, self._least):
            widget.setVisible(preset.policy.by_schedule or not self._can_propose)
