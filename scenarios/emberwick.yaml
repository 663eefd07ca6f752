# A battle with a plot: a deadline, a gate that can fall, an ambush, a late dragon and the players' own characters.
system: massive
title: Emberwick until dawn
briefing: >
  The town wins by lasting to the end of round 7. The horde wins by taking the market square, and gets in by
  holding the road before the gate for four rounds. Its worgs start hidden in the north wood, and a young red
  dragon arrives in round 3. Put your own players' names and levels in place of the four characters.
players_briefing: >
  A goblin horde is on the east road, and relief will come at dawn. Until then Emberwick has its wall, its river and
  you. Keep the enemy from the gate for as long as you can, and never give up the market square.
map: {width: 2200, height: 1300}
terrain:
  - {name: Upper river, kind: water, path: [[1330, -40], [1230, 300], [1270, 600]], width: 110}
  - {name: Lower river, kind: water, path: [[1280, 700], [1360, 1000], [1290, 1340]], width: 110}
  - {name: Bridge, at: [1275, 650], size: [170, 90]}
  - {name: North wood, kind: woods, points: [[930, 30], [1160, 30], [1130, 240], [1010, 290], [910, 190]], cover: 2}
  - name: Town wall
    kind: wall
    path: [[850, 590], [850, 380], [650, 200], [120, 200], [120, 1100], [650, 1100], [850, 920], [850, 710]]
    width: 30
  - {name: Gate, kind: wall, at: [850, 650], size: [30, 124]}
  - {name: Gate road, at: [970, 650], size: [190, 170]}
  - {name: Market square, at: [420, 650], size: [260, 240]}
sides:
  - name: Town
    units:
      - name: Gate knights
        commander: Mira
        leader: 3
        morale: 5
        at: [730, 660]
        creatures:
          - {name: Knight, count: 10, cr: 3}
          - {name: Mira, level: 7}
          - {name: Wren, level: 7}
        powers: [{name: Wren's song, morale: 2, range: 300, targets: 3, uses: 2}]
      - name: Reserve
        commander: Tor
        leader: 2
        morale: 5
        at: [420, 680]
        creatures: [{name: Knight, count: 10, cr: 3}, {name: Tor, level: 7}, {name: Ash, level: 7}]
      - name: Scouts
        leader: 2
        morale: 4
        at: [790, 540]
        creatures: [{name: Scout, count: 60, cr: 1/2, range: 600}]
      - name: North guard
        leader: 1
        morale: 3
        at: [770, 430]
        creatures: [{name: Guard, count: 150, cr: 1/8, range: 320}]
      - name: South guard
        leader: 1
        morale: 3
        at: [790, 790]
        creatures: [{name: Guard, count: 150, cr: 1/8, range: 320}, {name: Mage, cr: 6, range: 320}]
        powers: [{name: Fireball, rating: -3, morale: -1, range: 300, targets: 2, uses: 2}]
  - name: Horde
    units:
      - {name: Redcaps, morale: 2, at: [1620, 420], creatures: [{name: Goblin, count: 180, cr: 1/4, range: 320}]}
      - {name: Mudfeet, morale: 2, at: [1620, 880], creatures: [{name: Goblin, count: 180, cr: 1/4, range: 320}]}
      - {name: Ratbiters, morale: 3, at: [1950, 520], creatures: [{name: Goblin, count: 180, cr: 1/4, range: 320}]}
      - {name: Bonepickers, morale: 3, at: [1950, 860], creatures: [{name: Goblin, count: 180, cr: 1/4, range: 320}]}
      - {name: Iron ranks, leader: 2, morale: 3, at: [1680, 580], creatures: [{name: Hobgoblin, count: 130, cr: 1/2}]}
      - {name: Warlord's own, leader: 3, morale: 4, at: [1800, 740], creatures: [{name: Hobgoblin, count: 130, cr: 1/2}]}
      - {name: Ogres, morale: 4, at: [1500, 680], creatures: [{name: Ogre, count: 18, cr: 2, speed: 40}]}
      - {name: Worgs, hidden: true, morale: 3, at: [1040, 120], creatures: [{name: Worg, count: 55, cr: 1/2, speed: 50}]}
      - name: Red dragon
        arrives: 3
        leader: 4
        morale: 5
        at: [2000, 200]
        creatures: [{name: Young red dragon, cr: 10, speed: 80, modes: [fly]}]
        powers: [{name: Fire breath, rating: -4, morale: -1, range: 150, targets: 2, uses: 2}]
events:
  - name: The gate gives way
    when: {holds: Gate road, side: Horde, rounds: 4}
    remove: [Gate]
    say: The bar splits, and the gate swings in.
  - {name: The warlord falls, when: {falls: Warlord's own}, change: {Horde/morale: -2}, say: The warlord's banner is down.}
  - {name: The square is lost, when: {holds: Market square, side: Horde}, win: Horde}
  - {name: Dawn, when: {round: 7}, win: Town, say: Horns sound on the west road.}
