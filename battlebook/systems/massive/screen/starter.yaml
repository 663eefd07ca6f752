system: massive
title: New Massive battle
map: {width: 1400, height: 900}
sides:
  - name: Defenders
    units:
      - {name: Spears, size: 100, melee: 17, leader: 2, morale: 4, speed: 300}
      - {name: Bows, size: 50, melee: 5, ranged: 12, range: 600, leader: 1, morale: 4, speed: 300}
  - name: Raiders
    units:
      - {name: Warriors, size: 110, melee: 19, leader: 2, morale: 4, speed: 300}
      - name: Ogres
        morale: 4
        creatures:
          - {name: Ogre, count: 14}
