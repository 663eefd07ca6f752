system: story
title: New Story battle
phases: 3
battle_factor: 1d20
outcomes:
  - {name: Lose}
  - {name: Draw, at: 100}
  - {name: Win, at: 125, money: 2d10, fame: 1}
encounters:
  - {title: Hold the line, points: 3, rounds: 3, guarded: true}
  - {title: Duel, points: 5, rounds: 3}
  - {title: Counter-attack, points: 10, rounds: 4}
party:
  - {name: Fighter, constitution: 16, hit_points: 28, armor_class: 17, attack: 5, damage: 1d8+3}
  - {name: Priest, constitution: 13, hit_points: 21, armor_class: 16, attack: 4, damage: 1d6+2, healer: true}
  - {name: Scout, constitution: 12, hit_points: 20, armor_class: 14, attack: 5, damage: 1d6+3}
