# A made-up team of six. Each week's secondary is the next week's primary.
name: Search
timezone: America/New_York
start: 2027-01-04
weeks: 24
holidays: US

people:
  - {name: Imani, away: 2027-02-16..2027-02-19}
  - {name: Jonas, away: 2027-03-23..2027-04-02}
  - {name: Kiri, avoid: 2027-01-18..2027-01-24}
  - {name: Luis, away: 2027-05-11..2027-05-14}
  - {name: Mei, prefer: 2027-03-08..2027-03-14}
  - Noor

rotations:
  - name: search
    roles: [primary, secondary]
    shifts:
      - {name: week, days: Mon, start: "10:00"}

rules:
  - {rule: link, first: secondary, then: primary}
