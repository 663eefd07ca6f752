system: cinematic
title: New Cinematic battle
sides:
  - name: Defenders
    leader: {name: The captain, intelligence: 3, influence: 3, willpower: 3, drama_points: 2}
    troops:
      - {name: Spearmen, count: 80, constitution: 3}
      - {name: Archers, count: 30, constitution: 2}
    modifiers:
      - {name: High ground, value: 1}
  - name: Raiders
    leader: {name: The chief, intelligence: 3, influence: 3, willpower: 3}
    troops:
      - {name: Warriors, count: 150, constitution: 3}
    modifiers:
      - {name: Outnumbering, value: 1}
