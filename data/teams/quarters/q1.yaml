# Quarter 1 of a made-up team's year, in which Uri joins and Tam leaves. Plan the quarters in
# order, each into the file that the later ones read: evenly oncall plan q1.yaml -o q1.csv
name: Storage
timezone: Europe/Dublin
start: 2027-01-04
weeks: 13
holidays: IE

people: people.csv

rotations:
  - name: storage
    roles: [primary, secondary]
    shifts:
      - {name: week, days: Mon, start: "10:00"}
