system: cinematic
title: Night at the grain elevator
briefing: >
  Four winters after the cities fell, the dead have found the last full silo on the plains. They do not
  tire and they do not run. The townsfolk have a wall of school buses, one tanker of diesel and a
  generator that will not last until dawn.
players_briefing: >
  The dead have found the silo, and without its grain nobody sees the spring. The buses are chained into
  a wall, the ditch is full of diesel and the combine still starts. Hold until there are none left to
  come, or until the sun is up.
sides:
  - name: Townsfolk
    leader: {name: The sheriff, intelligence: 3, influence: 3, willpower: 3, drama_points: 2}
    when_broken: fight_on
    drama: recover
    troops:
      - {name: Deputies, count: 12, constitution: 4}
      - {name: Farmhands, count: 48, constitution: 3}
      - {name: Volunteers, count: 70, constitution: 2}
    modifiers:
      - {name: Wall of buses, value: 2}
      - {name: Floodlights, value: 1}
      - {name: Burning ditch, value: 4, once: true, round: 2}
      - {name: Combine harvester, value: 2, once: true, round: 5}
    heroes:
      - {name: The mechanic, melee: 7, ranged: 4, life_points: 46, armor: 4, drama_points: 3, stance: melee}
      - {name: The hunter, melee: 4, ranged: 7, life_points: 34, armor: 2, drama_points: 3, stance: ranged}
  - name: The dead
    leader: {name: Hunger, brains: 9, willpower: 0}
    fearless: true
    weapons:
      melee: {name: Teeth, damage: 9, multiplier: 2}
    troops:
      - {name: Shamblers, count: 600, constitution: 2, reported: hundreds}
      - {name: Runners, count: 40, constitution: 3}
    modifiers:
      - {name: Outnumbering, value: 4}
      - {name: Fear, value: 2}
      - {name: Tireless, value: 2}
events:
  - name: The generator fails
    when: {round: 3, chance: 40%}
    remove: [Floodlights]
    say: The generator coughs twice, and the yard goes dark.
  - {name: Sunrise, when: {round: 17}, win: Townsfolk, say: "The light reaches the silo, and the dead turn away."}
