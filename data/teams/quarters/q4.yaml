# Quarter 4 of a made-up team's year, in which Uri joins and Tam leaves. Plan the quarters in
# order, each into the file that the later ones read: evenly oncall plan q4.yaml -o q4.csv
name: Storage
timezone: Europe/Dublin
start: 2027-10-04
weeks: 13
holidays: IE

people: people.csv
history: [q1.csv, q2.csv, q3.csv]

rotations:
  - name: storage
    roles: [primary, secondary]
    shifts:
      - {name: week, days: Mon, start: "10:00"}
