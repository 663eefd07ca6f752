# Tors Creek is the example battle of the i20 Story Battle System, by Kelly Berger (incarna.net).
# Its titles and numbers are as published. The descriptions, the party, the foes' d20 statistics
# and the rounds in which most special attacks come are supplied.
system: story
title: Tors Creek
briefing: >
  After weeks on their trail, your company has a hundred northern raiders pinned on a flood plain, with a
  dry watercourse on their left and the swollen creek on their right. Only the rain holds them there. The
  ground is too soft for horses, and fog and damp strings leave little for archers to do. It will be
  settled on foot, today.
players_briefing: >
  You have run the northern raiders to earth on the flood plain at Tors Creek. When the rain stops, they
  will be gone. Leave the horses, and do not count on your bows. There is time to scout before the horns blow.
phases: 4
battle_factor: 1d50
berserk_booty: 1
npc_runners: false
outcomes:
  - name: Lose
    experience: 1 CP + 2 AP
    description: The raiders break your line and take the survivors prisoner.
    rewards: [Alive but a captive]
  - name: Draw
    at: 90
    description: Both sides draw off, and the field is yours to pick over.
    money: 1d100
    rewards: [Lost or spent weapons replaced, Half of your own healing paid]
  - name: Win
    at: 130
    min_encounters: 8
    description: The raiders are finished as a fighting force.
    money: 1d100+1d50+200  # The Draw's purse, and the Win's on top.
    rewards: [Lost or spent weapons replaced, "Free mending of cloth, skin or leather armour", "All healing paid, for your animals too"]
honours:
  - {name: A medal, at: 40, fame: 5}
  - {name: A second medal, at: 80, fame: 5, money: 100, rewards: [A dagger of +1 damage]}
foes:
  - {name: Spearman, attack: 2, damage: 1d8, armor_class: 11, hit_points: 11}
  - {name: Knifeman, attack: 2, damage: 1d4, armor_class: 11, hit_points: 11}
  - {name: Officer, attack: 4, damage: 1d12, armor_class: 12, hit_points: 32}
  - {name: Champion, attack: 2, outmatches: true, damage: 1d12, armor_class: 12, hit_points: 32}
missions:
  - name: How encompassing
    check: perception
    reveals: offensive
    description: Watch from the ridge, and judge whether anyone can afford to hang back.
  - name: Morale and leadership
    danger: 1
    check: intelligence
    reveals: battle_factor
    description: Listen at the edge of their fires, and weigh their spirit against your army's.
  - name: Rank and file
    danger: 2
    check: perception
    reveals: foes
    description: Work along the pickets, and see who carries what.
    secret: Most have a spear or a knife and a leather jerkin; the few in full leather, with broadswords, give the orders.
  - name: Battle Plan
    danger: 3
    check: perception
    reveals: plan
    description: Get inside the lines, and see how deep they stand.
  - name: Tactical Outlay
    danger: 4
    check: reason
    party_points: 2
    description: Lie within earshot of the chiefs while they hand out their orders.
    secret: You know their signals, and what each band will do on hearing them.
encounters:
  - title: Weak Defense
    points: 1
    rounds: 2
    guarded: true
    description: You keep to the quiet end of the line, pass the orders along and stop the odd straggler getting by.
  - title: Strong Defense
    points: 3
    rounds: 4
    guarded: true
    description: You plant yourself where the line must not move, and take blows that were meant for others.
  - title: Fight!
    points: 5
    rounds: 3
    description: A raider comes out of the fog with his spear low. There is nobody else to deal with him.
  - title: Blessings
    points: 5
    rounds: 2
    limit: 1
    foes: 0
    press: 5
    description: You lift your holy sign and pray aloud. Your side takes heart, and every raider in earshot turns on you.
  - title: Covering Fire
    points: 5
    rounds: 2
    foes: 0
    return_fire: [1, 2]
    ambush: 2
    description: A friendly band is crossing open ground. From a hummock, you keep their pursuers' heads down.
  - title: Rally!
    points: 5
    rounds: 2
    limit: 2
    replaced_by: Spearman
    defend_only: true
    check: persuade
    description: The soldiers near you have lost their sergeant and their bearings. Give them a voice to follow.
  - title: Action!
    points: 10
    rounds: 6
    replaced_by: Spearman
    description: There is no line here, only mud and strangers. Whenever one goes down, another climbs over him.
  - title: Brace!
    points: 10
    rounds: 3
    exposed: [1, 2]
    exposed_attack: 6
    description: A gap is opening. You throw yourself into it, and spears come at you from both sides.
  - title: Push!
    points: 10
    rounds: 6
    replaced_by: Spearman
    description: The horn calls for a wedge, and you are near its point, with no room to swing and no way back.
  - title: Skilled foe!
    points: 10
    rounds: 3
    foe: Officer
    replaced_by: Spearman
    description: Someone in good leather stops shouting orders, looks you over and draws a broadsword.
  - title: Skirmish
    points: 10
    rounds: 4
    foes: 0
    return_fire: [2, 4]
    ambush: 2
    description: You shoot, run and shoot again from the willows, so that their flank never settles.
  - title: Front Line Clash!
    points: 15
    rounds: 6
    first: true
    replaced_by: Spearman
    exposed: [4]
    opportunity: [5]
    description: You walk in the first rank, shoulder to shoulder, until the two walls of shields meet.
  - title: En Masse!
    points: 15
    rounds: 4
    foes: 3
    description: You have been doing too well. Three of them close in together, and your friends are a long way off.
  - title: Powerful Foe!
    points: 15
    rounds: 5
    limit: 1
    foe: Champion
    booty_percent: 10
    description: The raiders make way for a warrior hung with other people's silver, who points at you.
  - title: Flank Attack!
    points: 20
    rounds: 4
    first: true
    arrivals: [3]
    exposed: [1, 2, 4]
    opportunity: [1, 3]
    description: You lead the rush across the dry watercourse and up its far bank, into the stakes and the spears.
party:  # A plan is only what the kit suggests, and what its odds assume. The last phase is left to the score.
  - name: Brann
    constitution: 16
    hit_points: 34
    armor_class: 16
    attack: 6
    damage: 1d12+3
    berserk: true
    superiority_points: 2
    checks: {athletics: 5, charisma: 1}
    plan: [Front Line Clash!, Rest, Powerful Foe!]
  - name: Sela
    constitution: 12
    hit_points: 27
    armor_class: 17
    attack: 4
    damage: 1d6+2
    charisma: 14
    healer: true
    bandages: true
    salve: true
    checks: {conviction: 6, medical_aid: 5, persuade: 2, reason: 2}
    plan: [Rest, Blessings, Brace!]  # She is away in phase 1, as Wick's runner.
  - name: Wick
    constitution: 10
    hit_points: 21
    armor_class: 15
    attack: 5
    damage: 1d6+3
    charisma: 16
    checks: {stealth: 7, perception: 4, persuade: 5, intelligence: 2}
    missions: [Battle Plan]
    runner: Sela
    plan: [Fight!, Rally!, Rest]
  - name: Ilya
    constitution: 13
    hit_points: 22
    armor_class: 14
    attack: 6
    damage: 1d8+3
    danger_sense: true
    bandages: true
    checks: {stealth: 4, perception: 5, medical_aid: 2}
    missions: [How encompassing]
    plan: [Rest, Covering Fire, Rest]  # With no runner, she misses phase 1.
  - name: Dorn
    constitution: 15
    hit_points: 32
    armor_class: 17
    attack: 5
    damage: 1d8+3
    charisma: 12
    superiority_points: 3
    checks: {athletics: 4, persuade: 1}
    plan: [Flank Attack!, Rest, Strong Defense]
