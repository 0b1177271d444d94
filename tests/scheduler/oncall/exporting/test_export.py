import json
from dataclasses import replace
from datetime import UTC, date, datetime

import pytest
from icalendar import Calendar

from scheduler import oncall
from scheduler.errors import InputError, InputWarning
from scheduler.oncall.model import Schedule

TEAM = oncall.parse_team(
    {
        "name": "Payments",
        "timezone": "Europe/London",
        "start": "2027-03-22",
        "weeks": 2,
        "people": [
            {"name": "Ada", "pagerduty_id": "PADA"},
            {"name": "Bo", "pagerduty_id": "PBO"},
            "Søren; " + "long, " * 20,
        ],
        "rotations": {"name": "platform", "roles": ["primary", "secondary"]},
    }
)
SOREN = TEAM.people[2].name
SCHEDULE = Schedule.of(TEAM.slots, ["Ada", "Bo", "Bo", SOREN])


def events(schedule=SCHEDULE, **narrowed):
    return Calendar.from_ical(oncall.export(TEAM, schedule, "ics", **narrowed)).walk("VEVENT")


def overrides(**narrowed):
    return json.loads(oncall.export(TEAM, SCHEDULE, "pagerduty", **narrowed))["overrides"]


def test_the_calendar_is_in_utc_and_blocks_no_meetings():
    lines = oncall.export(TEAM, SCHEDULE, "ics").split(b"\r\n")
    assert lines.count(b"DTSTART:20270322T090000Z") == lines.count(b"DTEND:20270329T080000Z") == 2
    assert lines.count(b"TRANSP:TRANSPARENT") == 4
    assert max(map(len, lines)) <= 75


def test_a_name_with_punctuation_comes_back_whole():
    assert events()[3]["SUMMARY"] == f"On call: {SOREN} (platform secondary)"


def test_a_uid_survives_a_change_of_holder_a_split_and_narrowing():
    uids = [event["UID"] for event in events()]
    first, *rest = SCHEDULE.duties
    noon = datetime(2027, 3, 24, 12, tzinfo=UTC)
    split = Schedule((replace(first, end=noon, person="Bo"), replace(first, start=noon), *rest))
    after = [event["UID"] for event in events(split)]
    assert len(set(after)) == 5
    assert [after[0], *after[2:]] == uids
    assert [event["UID"] for event in events(person="bo")] == uids[1:3]


def test_an_event_is_newer_each_time_that_it_changes_and_only_then():
    swapped = Schedule.of(TEAM.slots, ["Bo", "Ada", "Bo", SOREN])
    first = oncall.export(TEAM, SCHEDULE, "ics")
    second = oncall.export(TEAM, swapped, "ics", previous=first)
    assert oncall.export(TEAM, swapped, "ics", previous=second) == second
    back = events(previous=second)
    assert [event["SEQUENCE"] for event in back] == [2, 2, 0, 0]
    assert back[0]["DTSTAMP"].dt > back[2]["DTSTAMP"].dt


def test_a_shift_that_someone_gave_away_is_cancelled_in_their_calendar():
    first = oncall.export(TEAM, SCHEDULE, "ics", person="Bo")
    given = Schedule.of(TEAM.slots, ["Ada", SOREN, "Bo", SOREN])
    second = oncall.export(TEAM, given, "ics", person="Bo", previous=first)
    for previous in first, second:
        kept, gone = events(given, person="Bo", previous=previous)
        assert (kept.get("STATUS"), gone["STATUS"], gone["SEQUENCE"]) == (None, "CANCELLED", 1)


@pytest.mark.parametrize("previous", [oncall.export(TEAM, SCHEDULE, "ics"), b"\xff no calendar"])
def test_narrowing_or_a_foreign_file_cancels_nothing(previous):
    assert events(person="Ada", previous=previous) == events(person="Ada")


def test_a_uid_is_the_same_in_every_release():
    assert events()[0]["UID"] == "e80e279d-8299-57a0-85c8-16ab66f50dd4"


def test_overrides_have_pagerdutys_form():
    assert overrides(role="primary")[0] == {
        "start": "2027-03-22T09:00:00Z",
        "end": "2027-03-29T08:00:00Z",
        "user": {"id": "PADA", "type": "user_reference"},
    }


def test_overrides_reach_no_further_back_than_asked():
    [only] = overrides(role="primary", since=date(2027, 3, 31))
    assert (only["start"], only["user"]["id"]) == ("2027-03-30T23:00:00Z", "PBO")


@pytest.mark.parametrize(
    ("narrowed", "said"),
    [
        ({}, "Choose one with --role"),
        ({"role": "secondary"}, "has no 'pagerduty_id'"),
        ({"role": "primry"}, "Did you mean 'primary'"),
        ({"person": "Adda"}, "Did you mean 'Ada'"),
    ],
)
def test_what_a_pager_cannot_take_is_refused(narrowed, said):
    with pytest.raises(InputError, match=said):
        overrides(**narrowed)


def test_an_empty_slot_is_left_out_with_a_warning():
    with pytest.warns(InputWarning, match="platform secondary from 2027-03-22 09:00"):
        assert len(events(Schedule.of(TEAM.slots, ["Ada", None, "Bo", "Ada"]))) == 3
