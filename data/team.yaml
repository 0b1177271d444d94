# A made-up team of eight: a primary and a secondary each week, for 24 weeks.
name: Payments
timezone: Europe/London
start: 2027-01-04
weeks: 24
holidays: GB-ENG

people:
  - {name: Ada, pagerduty_id: PADA001, away: 2027-02-08..2027-02-19}
  - {name: Bo, pagerduty_id: PBO0002, away: [2027-01-11..2027-01-15, 2027-05-06]}
  - {name: Chen, pagerduty_id: PCHE003, away: 2027-02-01..2027-02-12}
  - {name: Dee, pagerduty_id: PDEE004, away: 2027-03-22..2027-04-02}
  - {name: Eli, pagerduty_id: PELI005, away: [2027-01-04..2027-01-08, 2027-04-22]}
  - {name: Farah, pagerduty_id: PFAR006, away: 2027-03-08..2027-03-12}
  - {name: Gus, pagerduty_id: PGUS007, away: 2027-04-19..2027-04-30}
  - {name: Hana, pagerduty_id: PHAN008, away: 2027-05-31..2027-06-04}

rotations:
  - name: payments
    roles: [primary, secondary]
    shifts:
      - {name: week, days: Mon, start: "10:00"}
