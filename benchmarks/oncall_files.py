"""On-call files in and out: how fast they are read, and whether real ones are read rightly.

Speed: a year for 200 made-up people in 10 daily rotations, each person with 12 absences, which
stand in the team file, a table, a workbook or a calendar. Each time is a whole call in a process
that has made it once before.

With `--data`: calendars that Exchange, Google and Apple exported, against the absences that they
are known to hold; and the Tekton project's public rota, repaired for a real leaver, beside the
rota that the project itself published that day.
"""

import random
from collections.abc import Callable, Iterator
from datetime import date, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from zoneinfo import ZoneInfo

import pandas as pd

import reports
from benchmarks.measure import Figure, timed
from scheduler import oncall
from scheduler.oncall.model import Schedule, Team

START = date(2027, 1, 4)
NAMES = [f"Person {number}" for number in range(200)]
DAY = timedelta(days=1)

Absence = tuple[str, date, date]

# For each calendar: the days to look at, and then the first moment away, the last, and the hours.
CALENDARS = {
    "exchange-away-moved": ("2021-02-01", "2021-08-01", "2021-02-10", "2021-07-03", 42 * 24),
    "exchange-away-exdate": ("2021-03-01", "2021-06-01", "2021-03-19", "2021-04-25", 12 * 24),
    "exchange-display-zones": (
        "2020-10-19",
        "2020-10-19",
        "2020-10-28 02:30",
        "2020-10-28 19:00",
        3,
    ),
    "google-busy-instances": ("2021-03-01", "2021-05-01", "2021-03-24", "2021-04-10", 9 * 24),
    "company-holiday": ("2020-07-01", "2020-09-01", "2020-07-31", "2020-08-01", 24),
    "sabredav-school-holidays": ("2018-06-01", "2018-09-01", "2018-07-02", "2018-08-11", 40 * 24),
}


def run(data: Path | None) -> Iterator[Figure]:
    with TemporaryDirectory() as folder:
        yield from speeds(Path(folder))
    if data:
        yield from calendars(data / "oncall")
        yield from rotas(data / "oncall")


def speeds(folder: Path) -> Iterator[Figure]:
    for source, path in team_files(folder).items():
        yield speed(f"read a year for 200 people, time off in {source}", oncall.read_team, path)
    team = oncall.read_team(path)
    schedule = Schedule.of(team.slots, (NAMES[n % 200] for n in range(len(team.slots))))
    report = oncall.report(oncall.check(team, schedule))
    slots = f"{len(team.slots):,} slots"
    for path in (folder / "schedule.csv", folder / "schedule.xlsx"):
        reports.write(report, path)
        yield speed(f"read {slots} from {path.name}", oncall.read_schedule, path, team)
    yield speed(f"export {slots} as a calendar", oncall.export, team, schedule, "ics")


def speed(work: str, call: Callable[..., object], *args: object) -> Figure:
    call(*args)
    return Figure(work, f"{timed(lambda: call(*args))[1]:.2f} s")


def team_files(folder: Path) -> dict[str, Path]:
    rng = random.Random(0)
    firsts = [(name, START + DAY * rng.randrange(364)) for name in NAMES for _ in range(12)]
    absences = [(name, first, first + DAY * rng.randrange(5)) for name, first in firsts]
    table = pd.DataFrame(absences, columns=["person", "start", "end"])
    table.to_csv(folder / "leave.csv", index=False)
    table.to_excel(folder / "leave.xlsx", index=False)
    (folder / "leave.ics").write_text(calendar(absences))

    away = {name: ", ".join(f"{a}..{b}" for who, a, b in absences if who == name) for name in NAMES}
    inline = "".join(f"\n- {{name: {name}, away: [{days}]}}" for name, days in away.items())
    people = {"the team file": inline} | {
        name: f"[{', '.join(NAMES)}]\ntime_off: {name}"
        for name in ("leave.csv", "leave.xlsx", "leave.ics")
    }
    rotations = "".join(
        f"\n- {{name: r{n}, roles: [a, b], shifts: {{name: day}}}}" for n in range(10)
    )
    paths = {source: folder / f"{source}.yaml" for source in people}
    for source, path in paths.items():
        head = f"start: {START}\nweeks: 52\ntimezone: Europe/London\nholidays: GB-ENG"
        path.write_text(f"{head}\npeople: {people[source]}\nrotations: {rotations}")
    return paths


def calendar(absences: list[Absence]) -> str:
    events = "".join(
        f"BEGIN:VEVENT\nUID:{uid}\nSUMMARY:{name} (vacation)\nDTSTART;VALUE=DATE:{first:%Y%m%d}\n"
        f"DTEND;VALUE=DATE:{last + DAY:%Y%m%d}\nEND:VEVENT\n"
        for uid, (name, first, last) in enumerate(absences)
    )
    return f"BEGIN:VCALENDAR\n{events}END:VCALENDAR\n"


def calendars(folder: Path) -> Iterator[Figure]:
    wrong = []
    for name, (start, end, first, last, hours) in CALENDARS.items():
        away = time_off(folder / f"{name}.ics", start, end)
        found = away[0][0], away[-1][1], sum((b - a for a, b in away), timedelta())
        if found != (moment(first), moment(last), timedelta(hours=hours)):
            wrong.append(name)
    away = time_off(folder / "apple-statuses.ics", "2022-07-04", "2022-07-04")
    if [start.day for start, _ in away] != [4, 5, 7]:
        wrong.append("apple-statuses")
    away = time_off(folder / "icloud-multiday.ics", "2023-10-09", "2023-10-16")
    whole_days = [(a.day, b.day) for a, b in away if b - a > DAY]
    if whole_days != [(11, 13), (15, 18)]:
        wrong.append("icloud-multiday")
    total = len(CALENDARS) + 2
    read = f"{total - len(wrong)} of {total} {' '.join(wrong)}".strip()
    yield Figure("real calendars read rightly", read, target="all", met=not wrong)


def time_off(path: Path, start: str, end: str) -> list[tuple[datetime, datetime]]:
    keys = {"start": start, "end": end, "people": {"name": "Someone", "calendar": path}}
    return list(oncall.parse_team(keys).people[0].time_off)


def moment(text: str) -> datetime:
    return datetime.fromisoformat(text).replace(tzinfo=ZoneInfo("UTC"))


def rotas(folder: Path) -> Iterator[Figure]:
    team = oncall.parse_team({"start": "2021-09-27", "weeks": 20, "people": numbered(9)})
    holders = [
        duty.person for duty in oncall.read_schedule(folder / "knative-weekly.csv", team).duties
    ]
    filled = f"{20 - holders.count(None)} of 20 weeks filled"
    yield Figure(
        "Knative's rota, with placeholders", filled, target="17", met=holders.count(None) == 3
    )

    team = tekton()
    before = oncall.read_schedule(folder / "tekton-before.csv", team)
    repair = oncall.repair(team, before, moment("2022-03-03"))
    ours = [change.before for change in repair.changes]
    left = [duty for duty in before.duties if duty.start >= moment("2022-03-03")]
    after = pd.read_csv(folder / "tekton-after.csv", index_col="Date")["User"]
    theirs = sum(duty.person != after[str(duty.slot.day)] for duty in left)
    leavers = sum(duty.person == "p04" for duty in left)
    yield Figure(
        f"Tekton's rota after a leaver: days of {len(left)} that change hands",
        str(len(ours)),
        f"as published: {theirs}",
        f"the leaver's {leavers} and no others",
        ours == ["p04"] * leavers and repair.judgement.valid,
    )


def tekton() -> Team:
    people = [{"name": n, "leaves": "2022-03-02" if n == "p04" else None} for n in numbered(7)]
    shift = {"days": "Mon..Fri", "start": "09:00", "end": "17:00"}
    keys = {"start": "2022-01-18", "end": "2023-01-17", "people": people}
    return oncall.parse_team(keys | {"rotations": {"shifts": shift}})


def numbered(count: int) -> list[str]:
    return [f"p{number:02}" for number in range(1, count + 1)]
