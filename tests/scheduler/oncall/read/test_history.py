import pytest

from scheduler import oncall
from scheduler.errors import InputWarning
from scheduler.oncall.model import Schedule
from tests.scheduler.oncall.read.test_time_off import calendar


def turns(team):
    return [(duty.slot.turn, duty.person) for duty in team.history.duties]


def test_the_pattern_extends_backwards_and_only_the_past_counts(team, write):
    write("old.csv", "date,person\n2026-12-21,Xavier\n2026-12-28,ada\n2027-01-04,Bo\n")
    assert turns(team(history="old.csv")) == [(-2, "Xavier"), (-1, "Ada")]


def test_a_gap_before_the_period_is_empty_slots(team, write):
    write("old.csv", "date,person\n2026-12-14,Ada\n")
    assert turns(team(history="old.csv")) == [(-3, "Ada"), (-2, None), (-1, None)]


def test_the_last_shift_counts_up_to_its_end_on_the_first_day(team, write):
    rows = "2026-12-28 09:00,2027-01-04 03:00,Ada\n2027-01-04 03:00,2027-01-04 09:00,Bo\n"
    write("old.csv", f"start,end,person\n{rows}")
    assert turns(team(history="old.csv")) == [(-1, "Ada"), (-1, "Bo")]


def test_files_may_come_in_any_order_and_repeat_each_other(team, write):
    write("a.csv", "date,person\n2026-12-21,Ada\n")
    write("b.csv", "date,person\n2026-12-21,Ada\n2026-12-28,Bo\n")
    assert turns(team(history=["b.csv", "a.csv"])) == [(-2, "Ada"), (-1, "Bo")]


def test_files_that_disagree_are_refused(team, write, refusal):
    write("a.csv", "date,person\n2026-12-28,Ada\n")
    write("b.csv", "date,person\n2026-12-28,Bo\n")
    assert "a.csv, line 2) both hold" in refusal(team, history=["a.csv", "b.csv"])


def test_time_off_and_holidays_reach_back_over_the_history(team, write):
    write("old.csv", "date,person\n2026-11-02,Ada\n")
    write("ada.ics", calendar("DTSTART;VALUE=DATE:20261110"))
    ada = {"name": "Ada", "calendar": "ada.ics"}
    [ada] = team(history="old.csv", holidays="US", people=ada).people
    assert ada.time_off[0].start.isoformat() == "2026-11-10T00:00:00+00:00"
    assert "2026-11-26" in map(str, ada.holidays)


def test_a_name_close_to_a_members_is_pointed_out(team, write):
    write("old.csv", "date,person\n2026-12-28,Adda\n")
    with pytest.warns(InputWarning, match="Did you mean 'Ada'"):
        team(history="old.csv")


def test_a_pagers_calendar_is_cut_at_the_handovers(team, write):
    events = [
        "DTSTART:20261221T090000Z|DTEND:20261230T120000Z|SUMMARY:On Call - Ada Lovelace - Ops",
        "DTSTART:20261230T120000Z|DTEND:20270111T090000Z|SUMMARY:On Call - Gone - Ops|"
        "ATTENDEE:gone@example.com",
    ]
    write("pager.ics", calendar(*events))
    assert turns(team(history="pager.ics")) == [(-2, "Ada"), (-1, "Ada"), (-1, "gone@example.com")]


def test_evenlys_own_calendar_reads_as_history(team, tmp_path):
    rotations = [{"name": "web", "roles": ["primary", "secondary"]}, {"name": "db"}]
    earlier = team(start="2026-12-21", weeks=2, rotations=rotations)
    people = ["Ada", "Bo", "Chen", "Bo", "Chen", "Ada"]
    exported = oncall.export(earlier, Schedule.of(earlier.slots, people), "ics")
    (tmp_path / "old.ics").write_bytes(exported)
    assert [person for _, person in turns(team(history="old.ics", rotations=rotations))] == people


@pytest.mark.parametrize(
    "history",
    [
        "date,person\n2026-12-14,Ada\n2026-12-21,Ada\n2026-12-28,Bo\n",
        "date,person\n2026-11-30,Ada\n2026-12-07,Ada\n2026-12-14,Bo\n2026-12-21,Bo\n",
        "start,end,shift,person\n2026-12-28 09:00,2027-01-04 09:00,shift,Ada\n"
        "2027-01-04 09:00,2027-01-11 09:00,shift,Bo\n",
    ],
)
def test_a_fortnight_listed_or_split_by_the_week_stays_in_step(team, write, history):
    write("old.csv", history)
    planned = team(history="old.csv", rotations={"shifts": {"days": "Mon", "every": "2w"}})
    assert [slot.day.day for slot in planned.slots] == [11, 25]
