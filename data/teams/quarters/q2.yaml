# Quarter 2 of a made-up team's year, in which Uri joins and Tam leaves. Plan the quarters in
# order, each into the file that the later ones read: evenly oncall plan q2.yaml -o q2.csv
name: Storage
timezone: Europe/Dublin
start: 2027-04-05
weeks: 13
holidays: IE

people: people.csv
history: [q1.csv]

rotations:
  - name: storage
    roles: [primary, secondary]
    shifts:
      - {name: week, days: Mon, start: "10:00"}
