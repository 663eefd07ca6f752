# A long battle for eight characters, with all eight outcome levels and a Formidable encounter.
# Six of the party use quick combat. Tam and Old Perrin have no statistics, so chance decides for them.
system: story
title: The Lantern Gate
briefing: >
  The Ashen Host has reached the last gate of the pass. If the beacon above it is still burning at dawn,
  the valley will have had time to empty. The garrison is thin, the Host has brought a ram and
  something worse, and nobody on the wall may sit this night out.
players_briefing: >
  The Ashen Host is in the pass, and behind you the valley is still loading its carts. Keep the beacon
  burning until dawn. If anyone means to slip out and look at the enemy, it must be now.
phases: 5
battle_factor: 4d20
min_offensive: 1
kill_points: 1
superiority_award: 2
coin: marks
outcomes:
  - {name: Total Loss, experience: 100 XP, fame: -10, description: The gate is down before midnight.}
  - {name: Complete Loss, at: 520, fame: -5, description: The beacon goes out with the roads still full.}
  - {name: Partial Loss, at: 550, fame: -2, experience: 100 XP for the retreat, description: The wall is given up in good order.}
  - {name: Strategic Loss, at: 580, money: 2d10, description: "The gate holds, but the Host finds the goat track."}
  - {name: Strategic Victory, at: 610, money: 4d10, experience: 200 XP for the valley, description: The gate falls on an empty valley.}
  - {name: Partial Win, at: 640, min_encounters: 18, money: 4d10+40, fame: 2, description: Dawn finds the beacon burning.}
  - name: Complete Win
    at: 670
    min_encounters: 20
    money: 4d10+120
    fame: 5
    experience: 300 XP for the gate
    description: The Host leaves its baggage in the pass.
  - name: Total Win
    at: 700
    min_encounters: 22
    money: 1d100+400
    fame: 10
    description: The Host will not march again.
    rewards: [A house in the valley]
honours:
  - {name: The Lantern badge, at: 45, fame: 2}
  - {name: A key to the gate, at: 65, fame: 3, money: 50}
foes:
  - {name: Ash soldier, attack: 3, damage: 1d8, armor_class: 12, hit_points: 11}
  - {name: Cinder hound, attack: 4, damage: 1d6, armor_class: 13, hit_points: 7}
  - {name: Bannerman, attack: 5, damage: 1d10+1, armor_class: 15, hit_points: 30}
  - {name: The Kiln Giant, attack: 7, damage: 2d8+2, armor_class: 14, hit_points: 70}
missions:
  - {name: Count the fires, reveals: offensive, description: Climb the beacon tower at dusk.}
  - {name: Take a prisoner, danger: 2, check: athletics, reveals: thresholds, description: One of their water carriers will do.}
  - name: Spoil the ram
    danger: 3
    check: reason
    party_points: 10
    description: Find the one rope on which the whole engine depends.
    secret: The ram will shake itself apart by the tenth blow.
encounters:
  - {title: Carry arrows, points: 2, rounds: 2, foes: 0, return_fire: [2], description: "Up the stairs, down the stairs, and keep your head low."}
  - {title: Strong Defense, points: 3, rounds: 4, guarded: true, description: You fill a doorway and stay in it.}
  - {title: Throw down the ladders, points: 5, rounds: 2, check: athletics, description: The first climber is already level with you.}
  - {title: Feed the beacon, points: 8, rounds: 3, limit: 2, foes: 0, return_fire: [1, 2, 3], offensive: false, description: Every archer in the pass can see you against the flames.}
  - {title: Hold the wall walk, points: 10, rounds: 4, replaced_by: Ash soldier, description: "It is one pace wide, and they come one at a time."}
  - {title: Hounds in the cistern, points: 10, rounds: 3, foes: 2, foe: Cinder hound, ambush: 1, description: The water is steaming. Something has come up the drain.}
  - {title: Meet the first wave, points: 15, rounds: 5, first: true, replaced_by: Ash soldier, exposed: [3], description: You wait outside the gate to buy the masons an hour.}
  - {title: Take the banner, points: 15, rounds: 4, limit: 1, foe: Bannerman, booty_percent: 25, booty_value: 400, description: Its pole is bound with gold wire.}
  - {title: Sally against the ram, points: 20, rounds: 4, limit: 2, foes: 2, arrivals: [3], opportunity: [4], description: The postern shuts behind you.}
  - {title: The Kiln Giant, points: 25, rounds: 5, limit: 1, foe: The Kiln Giant, exposed: [1], description: "It glows through the cracks in its hide, and it is as tall as the gate."}
party:
  - name: Hedda Stormcrow
    constitution: 17
    hit_points: 58
    armor_class: 18
    attack: 7
    damage: 2d6+4
    superiority_points: 3
    checks: {athletics: 6}
    plan: [Meet the first wave, Rest, The Kiln Giant, Rest, Take the banner]
  - {name: Osric, constitution: 15, hit_points: 46, armor_class: 17, attack: 6, damage: 1d8+4, checks: {athletics: 5}}
  - {name: Mother Avel, constitution: 12, hit_points: 34, armor_class: 16, attack: 4, damage: 1d6+1, healer: true, salve: true, checks: {medical_aid: 6}}
  - name: Finch
    constitution: 11
    hit_points: 30
    armor_class: 15
    attack: 7
    damage: 1d6+2d6+4
    danger_sense: true
    checks: {stealth: 8, reason: 3, perception: 4}
    missions: [Spoil the ram]
    runner: Tam
  - {name: Yara, constitution: 14, hit_points: 40, armor_class: 15, attack: 7, damage: 1d8+4, checks: {perception: 6}, missions: [Count the fires]}
  - {name: Corvin, constitution: 13, hit_points: 36, armor_class: 14, attack: 6, damage: 2d10, wounds: [Two fingers lost at Hob's Ferry]}
  - {name: Tam, constitution: 10}
  - {name: Old Perrin, constitution: 9, checks: {athletics: 2}}
