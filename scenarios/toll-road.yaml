# A small battle to learn on: three units a side, typed as ratings, with one hill and one wood.
system: massive
title: The toll road
briefing: >
  Brigands have chained the road to market, and the town has run out of patience. The reeve brings
  spears, longbows and a score of riders. Shots from the hill cost the enemy 1 more, and the copse
  costs double movement. Every attack tires the attacker, so pick the fights that are worth it.
map: {width: 1400, height: 900}
terrain:
  - {name: Gallows Hill, kind: hill, shape: oval, at: [230, 450], size: [300, 250]}
  - {name: The copse, kind: woods, shape: oval, at: [740, 720], size: [340, 220], angle: -15}
sides:
  - name: Town
    units:
      - {name: Spears, commander: The reeve, size: 90, melee: 16, leader: 2, morale: 3, speed: 300, at: [380, 220]}
      - {name: Longbows, size: 50, melee: 5, ranged: 12, range: 600, leader: 1, morale: 3, speed: 300, at: [250, 470]}
      - {name: Riders, commander: Dame Orla, size: 20, melee: 17, leader: 3, morale: 3, speed: 600, at: [330, 740]}
  - name: Brigands
    units:
      - {name: Cutthroats, commander: Black Wat, size: 110, melee: 17, ranged: 6, range: 120, leader: 2, morale: 3, speed: 300, at: [1080, 230]}
      - {name: Poachers, size: 60, melee: 6, ranged: 12, range: 600, leader: 1, morale: 3, speed: 300, at: [1200, 470]}
      - {name: Ogres, size: 9, melee: 18, leader: 0, morale: 5, speed: 400, at: [1120, 700]}
