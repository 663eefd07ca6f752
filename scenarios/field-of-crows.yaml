# Twelve units a side, each built from its creatures. A creature's speed is 30 ft unless given.
system: massive
title: The field of crows
briefing: >
  The tribes have come down from the passes under one banner, and the Crown has met them on the last
  open ground before the capital. Neither army has a reserve behind it. The ruined abbey splits the
  centre, and the wings will meet first.
players_briefing: >
  The tribes have come down from the passes under one banner. This is the last open ground before the
  capital, and there is no army behind yours. The ruined abbey splits the centre, and whoever takes the
  barrow has the higher ground.
map: {width: 2400, height: 1450}
terrain:
  - {name: Ruined abbey, kind: wall, at: [1200, 720], size: [200, 150], angle: 15}
  - {name: Crow Wood, kind: woods, shape: oval, at: [1230, 210], size: [480, 280]}
  - {name: The barrow, kind: hill, shape: oval, at: [1160, 1160], size: [380, 260], angle: -10}
sides:
  - name: Crown
    units:
      - name: Griffon riders
        leader: 2
        morale: 4
        at: [200, 110]
        creatures:
          - {name: Griffon, count: 12, cr: 2, speed: 80, modes: [fly]}
      - name: Outriders
        leader: 1
        morale: 4
        at: [560, 170]
        creatures:
          - {name: Mounted scout, count: 60, cr: 1/2, speed: 60, range: 320}
      - name: North levy
        commander: Veteran
        leader: 1
        morale: 3
        at: [850, 330]
        creatures:
          - {name: Guard, count: 240, cr: 1/8}
          - {name: Veteran, count: 2, cr: 3}
      - name: Ironbeards
        commander: Thane
        leader: 2
        morale: 5
        at: [870, 590]
        creatures:
          - {name: Dwarf warrior, count: 75, cr: 1/2, speed: 25}
          - {name: Thane, count: 1, cr: 5, speed: 25}
      - name: Crown guard
        commander: Marshal
        leader: 4
        morale: 5
        at: [860, 850]
        creatures:
          - {name: Veteran, count: 7, cr: 3}
          - {name: Marshal, count: 1, cr: 3}
          - {name: Squire, count: 30, cr: 1/8}
      - name: South levy
        commander: Veteran
        leader: 1
        morale: 3
        at: [850, 1100]
        creatures:
          - {name: Guard, count: 240, cr: 1/8}
          - {name: Veteran, count: 2, cr: 3}
      - name: Knights
        commander: Banneret
        leader: 3
        morale: 5
        at: [520, 1330]
        creatures:
          - {name: Knight, count: 8, cr: 3, speed: 60}
          - {name: Banneret, count: 1, cr: 3, speed: 60}
      - name: Longbows
        leader: 1
        morale: 4
        at: [620, 460]
        creatures:
          - {name: Scout, count: 70, cr: 1/2, range: 600}
      - name: Crossbows
        leader: 0
        morale: 4
        at: [630, 720]
        creatures:
          - {name: Crossbowman, count: 220, cr: 1/8, range: 400}
      - name: War mages
        commander: Mage
        leader: 1
        morale: 4
        at: [400, 830]
        creatures:
          - {name: Apprentice, count: 30, cr: 1/4, range: 300}
          - {name: Mage, count: 2, cr: 6, range: 300}
      - name: Temple host
        commander: Priest
        leader: 3
        morale: 5
        at: [640, 980]
        creatures:
          - {name: Acolyte, count: 90, cr: 1/4}
          - {name: Priest, count: 3, cr: 2}
      - name: Treants
        leader: 1
        morale: 6
        at: [660, 1210]
        creatures:
          - {name: Awakened tree, count: 5, cr: 2, speed: 20}
          - {name: Treant, count: 1, cr: 9}
  - name: Tribes
    units:
      - name: Wyverns
        leader: -1
        morale: 6
        at: [2200, 110]
        creatures:
          - {name: Wyvern, count: 3, cr: 6, speed: 80, modes: [fly]}
      - name: Wolf riders
        commander: Goblin boss
        leader: 0
        morale: 4
        at: [1840, 170]
        creatures:
          - {name: Worg rider, count: 60, cr: 1/2, speed: 50}
          - {name: Goblin boss, count: 2, cr: 1, speed: 50}
      - name: Red Fangs
        commander: War chief
        leader: 3
        morale: 4
        at: [1550, 330]
        creatures:
          - {name: Orc, count: 65, cr: 1/2, range: 120}
          - {name: War chief, count: 1, cr: 4, range: 120}
      - name: Iron legion
        commander: Warlord
        leader: 2
        morale: 5
        at: [1530, 590]
        creatures:
          - {name: Hobgoblin, count: 60, cr: 1/2}
          - {name: Warlord, count: 1, cr: 6}
      - name: Ogres
        leader: -2
        morale: 7
        at: [1540, 850]
        creatures:
          - {name: Ogre, count: 16, cr: 2, speed: 40}
      - name: Black Tusks
        commander: War chief
        leader: 3
        morale: 4
        at: [1550, 1100]
        creatures:
          - {name: Orc, count: 55, cr: 1/2}
          - {name: Orog, count: 2, cr: 2}
          - {name: War chief, count: 1, cr: 4}
      - name: Gnoll pack
        commander: Pack lord
        leader: 0
        morale: 5
        at: [1880, 1330]
        creatures:
          - {name: Hyena, count: 40, cr: 0, speed: 50}
          - {name: Gnoll, count: 65, cr: 1/2}
          - {name: Pack lord, count: 1, cr: 2}
      - name: Goblin bows
        commander: Goblin boss
        leader: 0
        morale: 4
        at: [1780, 460]
        creatures:
          - {name: Goblin, count: 110, cr: 1/4, range: 320}
          - {name: Goblin boss, count: 2, cr: 1, range: 320}
      - name: Legion bows
        commander: Captain
        leader: 1
        morale: 4
        at: [1770, 720]
        creatures:
          - {name: Hobgoblin, count: 55, cr: 1/2, range: 600}
          - {name: Captain, count: 1, cr: 3, range: 600}
      - name: Hill giants
        reported: two
        leader: -2
        morale: 7
        at: [2000, 830]
        creatures:
          - {name: Hill giant, count: 5, cr: 5, speed: 40, range: 240}
      - name: Bugbears
        commander: Chief
        leader: 0
        morale: 5
        at: [1760, 980]
        creatures:
          - {name: Bugbear, count: 24, cr: 1}
          - {name: Chief, count: 1, cr: 3}
      - name: Trolls
        reported: ten or more
        leader: -2
        morale: 8
        at: [1740, 1210]
        creatures:
          - {name: Troll, count: 5, cr: 5}
