system: cinematic
title: Boarding the ore hauler
briefing: >
  Corsairs have cut through the hull of an ore hauler nine days from any help. Both crews are small,
  both captains are clever, and either side will give up before it is wiped out. Morale and Drama Points
  decide this one.
players_briefing: >
  Corsairs have cut through the hull, and help is nine days away. You know every duct of this ship, and
  you can vent the cargo bay once. Make the prize cost more than it is worth.
sides:
  - name: Crew
    leader: {name: The captain, intelligence: 4, influence: 3, willpower: 3, drama_points: 2}
    drama: heroic_feat
    weapons:
      melee: {name: Cutting torch, damage: 14, multiplier: 1}
      ranged: {name: Rivet gun, damage: 10, multiplier: 2}
    troops:
      - {name: Security, count: 15, constitution: 4}
      - {name: Deckhands, count: 40, constitution: 2}
      - {name: Loader frames, count: 4, constitution: 6}
    modifiers:
      - {name: Know every duct, value: 1}
      - {name: Vent the cargo bay, value: 4, once: true, round: 3}
    heroes:
      - {name: The engineer, melee: 5, ranged: 6, life_points: 38, armor: 4, drama_points: 2, stance: ranged}
      - {name: The old marine, melee: 8, ranged: 7, life_points: 54, armor: 9, drama_points: 2, stance: melee}
  - name: Corsairs
    leader: {name: The commodore, intelligence: 5, influence: 4, willpower: 3, drama_points: 2}
    drama: recover
    weapons:
      melee: {name: Boarding axe, damage: 15, multiplier: 2}
      ranged: {name: Needler, damage: 10, multiplier: 2}
    troops:
      - {name: Boarders, count: 50, constitution: 3, reported: 30 or so}
      - {name: Breachers, count: 10, constitution: 5}
    modifiers:
      - {name: Better armed, value: 3}
      - {name: Stun grenades, value: 2, once: true, round: 1}
    heroes:
      - {name: The first mate, melee: 8, ranged: 5, life_points: 50, armor: 6, stance: melee}
