# A made-up team of eighteen in three cities, over the clock changes of 14 March (New York) and
# 28 March (London). All handovers are in London time, so neither change opens a gap.
name: Edge
timezone: Europe/London
start: 2027-03-01
weeks: 9
holidays: GB-ENG

people:
  - {name: Alice, tags: london, away: 2027-03-29..2027-04-02}
  - {name: Bashir, tags: london}
  - {name: Cerys, tags: london, away: 2027-03-08..2027-03-12}
  - {name: Dev, tags: london, avoid: Sat}
  - {name: Ewa, tags: london}
  - {name: Finn, tags: london, away: 2027-04-19..2027-04-23}
  - {name: Grace, tags: new-york, timezone: America/New_York, holidays: US-NY}
  - {name: Hector, tags: new-york, timezone: America/New_York, holidays: US-NY,
     away: 2027-03-15..2027-03-19}
  - {name: Isaac, tags: new-york, timezone: America/New_York, holidays: US-NY,
     away: 2027-04-22..2027-04-23}
  - {name: Jada, tags: new-york, timezone: America/New_York, holidays: US-NY}
  - {name: Kevin, tags: new-york, timezone: America/New_York, holidays: US-NY}
  - {name: Lucia, tags: new-york, timezone: America/New_York, holidays: US-NY}
  - {name: Min, tags: singapore, timezone: Asia/Singapore, holidays: SG}
  - {name: Nurul, tags: singapore, timezone: Asia/Singapore, holidays: SG,
     away: 2027-03-09..2027-03-12}
  - {name: Omar, tags: singapore, timezone: Asia/Singapore, holidays: SG}
  - {name: Priya, tags: singapore, timezone: Asia/Singapore, holidays: SG}
  - {name: Qiang, tags: singapore, timezone: Asia/Singapore, holidays: SG,
     away: 2027-04-05..2027-04-09}
  - {name: Ravi, tags: singapore, timezone: Asia/Singapore, holidays: SG}

rotations:
  - name: edge
    shifts:
      - {name: asia, start: "00:00", who: singapore}
      - {name: europe, start: "08:00", who: london}
      - {name: americas, start: "16:00", who: new-york}

rules:
  - {rule: rest, at_least: 24h}
