active: true
asil: D
derived: false
header: |
  Locking
level: 1.1
limits:
  speed: 3
  modes: [normal, rescue]
links:
- SYS001: c2FtcGxl
- SYS002: null
normative: true
ref: door_lock
references:
- path: src/door.c
  type: file
reviewed: c2FtcGxl
text: |
  The door shall lock when the train moves, see ![timing](clock.png).

  ```plantuml
  Open -> Locked
  ```
