# A small battle to learn on: three units a side, typed as ratings, with one hill and one wood.
system: massive
title: The toll road
briefing: >
  Brigands have chained the road to market, and the town has run out of patience. The reeve brings
  spears, longbows and a score of riders. A hit from the hill costs the enemy 1 more, and the copse
  costs double movement. Every attack tires the attacker, so pick the fights that are worth it.
players_briefing: >
  Brigands have chained the road to market, and the town has sent you to clear it. Your longbows hold
  Gallows Hill, and the copse will slow your riders. A carter swears that he saw ogres.
map: {width: 1200, height: 800}
terrain:
  - {name: Gallows Hill, kind: hill, shape: oval, at: [240, 400], size: [300, 240]}
  - {name: The copse, kind: woods, shape: oval, at: [620, 650], size: [280, 190], angle: -15}
sides:
  - name: Town
    units:
      - {name: Spears, commander: The reeve, size: 90, melee: 16, leader: 2, morale: 3, speed: 300, at: [380, 190]}
      - {name: Longbows, size: 50, melee: 5, ranged: 11, range: 600, leader: 1, morale: 3, speed: 300, at: [290, 410]}
      - {name: Riders, commander: Dame Orla, size: 20, melee: 16, leader: 3, morale: 3, speed: 600, at: [260, 670]}
  - name: Brigands
    units:
      - {name: Cutthroats, commander: Black Wat, size: 110, reported: about 80, melee: 17, ranged: 6, range: 120, leader: 2, morale: 3, speed: 300, at: [820, 200]}
      - {name: Poachers, size: 60, melee: 5, ranged: 10, range: 600, leader: 1, morale: 3, speed: 300, at: [1020, 400]}
      - {name: Ogres, size: 9, reported: three or four, melee: 18, leader: 0, morale: 5, speed: 400, at: [900, 620]}
