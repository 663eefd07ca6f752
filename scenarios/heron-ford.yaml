# A battle that turns on terrain: take the `terrain` list away, and watch the odds.
system: massive
title: Heron Ford
briefing: >
  The river can be crossed at the bridge, or slowly at the ford. The Wardens are the weaker force, but
  their archers hold the knoll and their pikes the barricade. The host must come through the arrows,
  all but the lizardfolk, who swim, and the harpies, who care nothing for the ground at all.
players_briefing: >
  The Fen host must not cross the Heron. There are two ways over on foot: the bridge, where your pikes
  have a barricade, and the ford. Your archers cover both from the knoll. Watch the water, and the sky.
map: {width: 1800, height: 1150}
terrain:
  - {name: Upper river, kind: water, at: [900, 70], size: [150, 180]}
  - {name: Heron River, kind: water, at: [900, 590], size: [150, 700]}
  - {name: The ford, kind: marsh, at: [900, 1010], size: [150, 140]}
  - {name: Lower river, kind: water, at: [900, 1125], size: [150, 90]}
  - {name: Bridge, at: [900, 200], size: [180, 80]}
  - {name: Barricade, kind: rubble, at: [720, 210], size: [150, 260], grants: [{name: Barricade, applies: melee}]}
  - name: The knoll
    kind: hill
    shape: oval
    at: [630, 620]
    size: [340, 480]
    going: double
    grants: [{name: Higher ground}, {name: Marked ranges, applies: ranged}]
  - {name: Steep bank, kind: hill, at: [720, 1010], size: [170, 220]}
  - {name: Reed beds, kind: marsh, shape: oval, at: [1160, 860], size: [320, 500]}
  - {name: The crag, kind: cliff, shape: oval, at: [1200, 330], size: [190, 260], angle: 20}
sides:
  - name: Wardens
    units:
      - {name: Pikes, commander: Captain Ysolde, size: 120, melee: 15, leader: 3, morale: 4, speed: 300, at: [720, 210], order: hold}
      - {name: Longbows, size: 70, melee: 3, ranged: 12, range: 600, leader: 2, morale: 4, speed: 300, at: [680, 520], order: hold}
      - {name: Crossbows, size: 60, melee: 4, ranged: 11, range: 480, leader: 1, morale: 4, speed: 300, at: [680, 720], order: hold}
      - {name: Ford guard, size: 80, melee: 13, leader: 1, morale: 4, speed: 300, at: [730, 1010], order: hold}
  - name: Fen host
    units:
      - {name: Hobgoblins, commander: The warlord, size: 100, reported: about 150, melee: 19, leader: 2, morale: 4, speed: 300, at: [1420, 260]}
      - {name: Gnolls, size: 95, melee: 17, leader: 0, morale: 4, speed: 300, at: [1380, 540]}
      - {name: Bugbears, size: 38, melee: 16, leader: 0, morale: 4, speed: 300, at: [1420, 760]}
      - {name: Lizardfolk, size: 80, melee: 16, leader: 0, morale: 4, speed: 300, modes: [swim], at: [1450, 1020]}
      - {name: Harpies, size: 24, reported: a dozen, melee: 12, leader: 1, morale: 3, speed: 400, modes: [fly], at: [1640, 130]}
