# The forces, modifiers and both leaders are those of the published example.
# It gives no statistics for the five heroes, no Drama Points and no crossbow: those are supplied.
system: cinematic
title: The Dreadaxe siege
briefing: >
  Sixty soldiers and five heroes hold a castle with no way out. Over five hundred Dreadaxe orcs and
  goblins are coming up the valley behind their warchief, a shaman and a harpy. The defenders have
  walls, two kinds of black powder and one great spell. The heroes' statistics are supplied by
  battlebook; the published example gives only their names. They stay out until you send them in.
players_briefing: >
  The Dreadaxe tribe is coming up the valley, and the castle has no back door. You have your walls,
  bombs for the catapults, powder arrows and one great spell. Each of the last three works once, so
  choose your moment.
sides:
  - name: Castle
    leader: {name: Edward, intelligence: 3, influence: 4, willpower: 4, drama_points: 3}
    when_broken: fight_on
    troops:
      - {name: Swordsmen, count: 30, constitution: 3}
      - {name: Archers, count: 20, constitution: 2}
      - {name: Knights, count: 10, constitution: 4}
    modifiers:
      - {name: Fortifications, value: 2}
      - {name: Catapult bombs, value: 2, once: true, round: 1}
      - {name: Powder arrows, value: 2, once: true, round: 2}
      - {name: Ball of Abyssal Flame, value: 4, once: true, round: 3}
    heroes:
      - {name: Sir Edward, melee: 8, ranged: 4, life_points: 58, armor: 12, drama_points: 0}
      - {name: Sir Jacob, melee: 9, ranged: 4, life_points: 62, armor: 12, drama_points: 2}
      - {name: Justin, melee: 6, ranged: 3, life_points: 46, armor: 8, drama_points: 2}
      - {name: Ericka, melee: 3, ranged: 7, life_points: 30, armor: 0, drama_points: 2}
      - {name: Silverleaf, melee: 5, ranged: 9, life_points: 38, armor: 3, drama_points: 2}
  - name: Dreadaxe
    leader: {name: Warchief, brains: 12, willpower: 4}
    weapons:
      melee: {name: Axe, damage: 20, multiplier: 2}
      ranged: {name: Crossbow, damage: 12, multiplier: 2}
    troops:
      - {name: Orcs, count: 450, constitution: 3, reported: about 300}
      - {name: Sergeants, count: 50, constitution: 4}
      - {name: Goblins, count: 25, constitution: 3, reported: a few dozen}
    modifiers:
      - {name: Outnumbering, value: 4}
      - {name: War cry, value: 2}
