# A made-up team of fourteen on daily shifts, with two part-timers. Nia is new: she is never
# primary in her first month, and always has a senior beside her.
name: Infrastructure
timezone: Europe/Berlin
start: 2027-01-04
weeks: 13
holidays: DE-BE

people:
  - {name: Anke, tags: senior, away: 2027-02-01..2027-02-07}
  - {name: Bilal, tags: senior, away: 2027-03-08..2027-03-12}
  - {name: Carmen, tags: senior}
  - {name: Dmitri, tags: senior, avoid: Sun}
  - {name: Efe, tags: senior, away: 2027-01-04..2027-01-10}
  - {name: Freya, share: 0.5, away: [Thu, Fri]}
  - {name: Goran, share: 0.6, avoid: Mon}
  - {name: Hiro, away: 2027-03-22..2027-04-04}
  - {name: Ines, prefer: 2027-02-13..2027-02-14}
  - {name: Jakub, away: [2027-01-22, 2027-02-15..2027-02-19]}
  - Katja
  - Leon
  - {name: Marta, away: 2027-03-01..2027-03-05}
  - {name: Nia, joins: 2027-02-01}

rotations:
  - name: infra
    roles: [primary, secondary]
    shifts:
      - {name: day, start: "09:00"}

rules:
  - {rule: exclude, who: Nia, roles: primary, dates: 2027-02-01..2027-02-28}
  - {rule: mix, who: senior, at_least: 1, when: Nia}
  - {rule: limit, at_most: 2, per: 1w}
