# A made-up department of sixty: three rotations over shared people, for a year.
name: Engineering
timezone: Europe/Amsterdam
start: 2027-01-04
weeks: 52
holidays: NL

people: people.csv
time_off: leave.csv

rotations:
  - name: platform
    roles: [primary, secondary]
    who: platform
    shifts:
      - {name: day, start: "09:00"}
  - name: database
    who: database
    shifts:
      - {name: weekdays, days: Mon, start: "09:00"}
      - {name: weekend, days: Fri, start: "17:00"}
  - name: support
    shifts:
      - {name: day, days: [Mon, Tue, Wed, Thu, Fri], start: "09:00", end: "17:00",
         on_holidays: false}

rules:
  - {rule: rest, at_least: 12h}
  - {rule: limit, at_most: 4, per: 4w, rotations: platform}
