# A short first battle for three characters: no combat statistics, no scouting, an open menu, and win or lose.
# Play each encounter at the table and enter its result, or leave it to chance.
system: story
title: The harvest barge
briefing: >
  The village's whole harvest is on one barge, and the barge is aground in the Narrows. River pirates are
  putting out from both banks. The tide will lift you off within the hour, if you and the bargehands can
  keep the deck until then.
players_briefing: >
  The barge is aground in the Narrows with the village's whole harvest aboard, and boats are putting out
  from both banks. Keep the deck until the tide lifts you off.
house_rules: {menu: open}
phases: 3
battle_factor: 2d10
coin: pennies
outcomes:
  - {name: Barge lost, level: partial_loss, experience: 50 XP, description: You swim for it. It will be a hungry winter.}
  - name: Barge saved
    level: partial_win
    at: 105
    min_encounters: 4
    experience: 100 XP for the harvest
    money: 3d6+10
    fame: 1
    description: The keel comes free, and the pirates fall astern.
events:
  - name: The bargehands take heart
    when: {points: 40}
    change: {party/stamina: 3}
    say: The bargehands snatch up their poles and give you a moment's breath.
  - name: The deck is lost
    when: {losses: 100%}
    win: Barge lost
    say: With nobody left to stop them, the pirates swarm aboard.
honours:
  - {name: A seat at the top table, at: 35, fame: 1}
foes:
  - {name: Pirate, attack: 2, damage: 1d6, armor_class: 11, hit_points: 9}
  - {name: Mad Meg Tallow, attack: 4, damage: 1d8+2, armor_class: 13, hit_points: 26}
encounters:
  - {title: Bail, points: 2, rounds: 2, foes: 0, return_fire: [2], description: Someone has to.}
  - {title: Cut the grapnels, points: 5, rounds: 2, description: Each rope has a pirate on the other end.}
  - {title: Put out the sail, points: 5, rounds: 2, limit: 1, foes: 0, return_fire: [1, 2], check: athletics, description: A fire arrow has lodged at the masthead.}
  - {title: Hold the gangway, points: 10, rounds: 4, replaced_by: Pirate, description: The plank is wet and they are queueing.}
  - {title: Board the first boat, points: 15, rounds: 3, first: true, foes: 2, exposed: [1], description: Jump before they are ready for you.}
  - {title: Duel their captain, points: 20, rounds: 5, limit: 1, foe: Mad Meg Tallow, booty_percent: 50, booty_value: 60, description: She has climbed the rudder with a knife in her teeth.}
party:
  - {name: Nell, constitution: 14, checks: {athletics: 3}}
  - {name: Jory, constitution: 12}
  - {name: Brother Aske, constitution: 10, healer: true}
