# What every client promises. Each case has a world of its own, and steps.py says what each step does.

events:
  - &ivy {type: bot, id: b, name: Iron Ivy, levels: {mining: 45}, persona: {typing: 0, helpfulness: 1}}
  - &wren {type: player, id: p, name: Wren, room: study, items: {crystal: 5}}
  - &ask {type: chat, from: p, to: b, text: whats your mining level}
  - &talk {type: interact, from: p, to: wizard, verb: talk}
  - &trade {type: interact, from: p, to: wizard, verb: give, value: crystal}
  - &accuse {type: interact, from: p, to: wizard, verb: accuse, value: jenkins}
  - &ring {type: grant, player: p, flags: [bell_rung]}
  - &find {type: grant, player: p, clues: [crumbs]}
  - &filler {repeat: 30, event: {type: bot, id: b, combat_level: 3}}
  # Wren stands at the origin. Ivy hears this call only when she is near, and on the same plane.
  - &call {type: chat, from: p, text: ivy whats your mining level}
  - &wren_outside {type: player, id: p, tile: {x: 0, y: 0}}
  - &ivy_near {type: bot, id: b, tile: {x: 1, y: 0.5, plane: 0.0}}
  - &ivy_far {type: bot, id: b, tile: {x: 500, y: 0}}
  - &trader {<<: *ivy, items: {moonstone: 9, sunstone: 1, iron_ore: 9}}
  - &buy_moonstones {type: chat, from: p, to: b, text: wtb 2 moonstones 4400 ea}
  # This is fair at the pack's price, and far too much at 7.
  - &buy_ore {type: chat, from: p, to: b, text: wtb 5 iron ore 110 ea}

outputs:
  - &sold_moonstones {type: action, action: offer, args: {side: sell, item: moonstone, count: 2, price: 8800}}
  - &sold_ore {type: action, action: offer, args: {side: sell, item: iron_ore, count: 5, price: 550}}
  - &answer {type: say, from: b, to: p, text: {has: "45"}}
  - &line {type: say}
  - &traded {type: action, action: trade, key: {has: p/wizard/trade/1@}, args: {take: crystal, give: map}}
  - &rung {type: progress, kind: flag, name: bell_rung}
  - &found {type: progress, kind: clue, name: crumbs}
  - &solved {type: progress, kind: case_solved}
  - &rewarded {type: action, action: reward}
  - &declined {type: say, from: wizard, intent: decline}
  - &you_rang {type: say, npc: {speech: You rang.}}
  - &unknown {type: error, code: unknown_actor}

cases:
  a conversation:
    - open: {}
    - join: [{type: host, actions: [follow]}, *ivy, *wren]
    - send: [*ask]
    - expect: [*answer]
    - send: [{type: chat, from: p, to: b, text: follow me}]
    - expect: [*line, {type: action, from: b, to: p, action: follow}]
    - status: {connection_count: 1, dropped_event_count: 0, dropped_output_count: 0, last_failure: null}

  the end of an errand is spoken, even after it has waited for a silent service:
    - open: {max_age_ms: 1500}
    - join: [{type: host, actions: [follow]}, *ivy, *wren]
    - send: [{type: chat, from: p, to: b, text: follow me}]
    - expect: [*line, {action: follow}]
    - service: pause
    - send: [{type: player, id: p, combat_level: 3}]
    - sleep: 0.3
    - send: [&lost {type: action_ended, from: b, action: follow, reason: lost}]
    - sleep: 1.6
    - service: resume
    - expect: [{type: say, from: b, to: p, intent: action_ended}]
    - send: [*lost]
    - expect: []

  a trade closes at the host's price, and more prices than fit in an event outlive a restart:
    - open: {}
    - join: [{type: host, actions: [offer], prices: {iron_ore: 7, moonstone: 4000}}, *trader, *wren]
    - send: [{repeat: 2500, event: {type: host, prices: {"trinket_#": 500}}}, {type: host, prices: {iron_ore: null}}]
    - send: [*buy_moonstones]
    - expect: [*line, *sold_moonstones]
    - outage: [{type: host, prices: {pebble: cheap, sunstone: 900}}]
    - expect: [{type: error, event: {prices: {pebble: cheap}}}]
    - send: [*buy_moonstones]
    - expect: [*line, *sold_moonstones]
    - send: [{type: chat, from: p, to: b, text: wtb 1 sunstone for 1000gp}]
    - expect: [*line, {args: {item: sunstone, count: 1, price: 1000}}]
    - send: [*buy_ore]
    - expect: [*line, *sold_ore]

  a price that is removed while the queue is full stays removed:
    - open: {max_events: 8}
    - join: [{type: host, actions: [offer], prices: {iron_ore: 7}}, *trader, *wren]
    - expect: []
    - together: [*filler, {type: host, prices: {iron_ore: null}}]
    - expect: []
    - send: [*buy_ore]
    - expect: [*line, *sold_ore]

  text in any script arrives whole:
    - open: {}
    - join: [*ivy, {type: player, id: "Zoë 玩家"}]
    - send: [{type: speak, from: b, to: "Zoë 玩家", text: 'привет 你好 🙂 "%s" \ud83d'}]
    - expect: [{to: "Zoë 玩家", text: 'привет 你好 🙂 "%s" \ud83d'}]

  half a surrogate pair becomes a question mark:
    - open: {}
    - join: [*ivy, *wren]
    - send: [{type: speak, from: b, text: "half \ud83d"}]
    - expect: [{text: "half ?"}]

  a bad event is named, and the others apply:
    - open: {}
    - join: [*ivy, *wren]
    - send: [&typo {type: bot, id: c, nmae: Oak}, &dance {type: dance}, &no_id {type: leave}, *ask]
    - expect: [{type: error, event: *typo}, {type: error, event: *dance}, {type: error, event: *no_id}, *answer]
    - status: {connection_count: 1}

  the service is down at the start:
    - service: kill
    - open: {}
    - send: [*ivy, *wren]
    - status: {connected: false, connection_count: 0, last_failure: {has: ""}}
    - flood: [*ask]
    - poll: []
    - service: start
    - status: {connected: true, connection_count: 1, dropped_event_count: 1}
    - send: [*ask]
    - expect: [*answer]

  a wrong token is reported:
    - open: {token: wrong}
    - status: {connected: false, last_failure: {has: HTTP status 401}}

  a world that another service has open is reported, and tried again:
    - rival: true
    - open: {}
    - status: {connected: false, last_failure: {has: world_in_use}}
    - rival: false
    - status: {connected: true}

  a restart keeps the host, the roster and where NPCs are, and no chat:
    - open: {}
    - join: [{type: host, actions: [follow]}, {type: host, actions: null, seed: 1}, *ivy, *wren]
    - send: [{type: npc, id: wizard, room: yard}, {type: player, id: p, room: yard}, {type: chat, from: p, to: b, text: hi}]
    - outage: []
    - send: [*ask]
    - expect: [*answer]
    - send: [{type: chat, from: p, to: b, text: follow me}]
    - expect: [*line, {action: follow}]
    - send: [*talk]
    - expect: [{npc: {speech: "Who is it?"}}]
    - status: {connection_count: 2}

  changes during an outage are merged, and a bad value costs only itself:
    - open: {}
    - join: [*ivy, *wren, {type: player, id: gone}]
    # This is refused, and the new skill below clears it.
    - send: [{type: bot, id: b, activity: {skill: mining, tool: 7}}]
    - expect: [{type: error}]
    - outage:
        - {type: bot, id: b, levels: {magic: 77, attack: high}, activity: {skill: magic}, persona: {no_such_trait: 1}}
        - {type: bot, id: b, levels: {attack: null}}
        - {type: leave, id: gone}
        - {type: player, id: new}
    - send: [*ask, {type: chat, from: gone, text: hi}]
    - expect: [{code: invalid, event: {persona: {no_such_trait: 1}}}, *unknown, *answer]
    - send: [{type: chat, from: new, to: b, text: whats your magic level}]
    - expect: [{to: new, text: {has: "77"}}]

  a roster several times the size of a request is restored:
    - open: {}
    - join: [*ivy, *wren]
    - outage: [{repeat: 12000, event: {type: player, id: "crowd-#", room: a room with a long name, tile: {x: 9000, y: 9000}}}]
    - send: [{type: speak, from: b, to: crowd-11999, text: hello}]
    - expect: [{to: crowd-11999}]

  a world that was closed between two batches gets its roster again:
    - open: {}
    - join: [*ivy, *wren]
    - expect: []
    - delete_world:
    - send: [{type: bot, id: b, combat_level: 3}, {type: player, id: p, combat_level: 3}]
    - status: {connected: true, connection_count: 2}
    - send: [*ask]
    - expect: [*answer]

  unknown_actor restores a lost roster:
    - open: {}
    - join: [*ivy, *wren]
    - expect: []
    - post: [{type: leave, id: p}]
    - send: [*ask]
    - expect: [*unknown]
    - send: [*ask]
    - expect: [*answer]

  an actor that the service refuses causes no restore, which would drop a waiting reply:
    - open: {}
    - join: [*ivy, *wren]
    - expect: []
    - send:
        - {type: host, settings: {max_actors: 2}}
        - {type: player, id: extra}
        - *ask
        - {type: chat, from: extra, text: hi}
        - {type: chat, from: stranger, text: hi}
    - sleep: 0.3
    - expect: [{code: limit}, *unknown, *unknown, *answer]

  a bot that steps into earshot answers, also after a restart:
    - open: {}
    - join: [*ivy, *ivy_far, *wren_outside]
    - send: [*call]
    - expect: []
    - send: [{type: bot, id: b, tile: {x: 1, y: 0, plane: 1}}, *call]
    - expect: []
    - together: [*ivy_near, *call, *ivy_far, *call, *ivy_near]
    - expect: [*answer]
    - outage: []
    - send: [*call]
    - expect: [*answer]

  a bad tile costs only its own step, and each error names the right event:
    - open: {}
    - join: [*ivy, *ivy_far, *wren_outside]
    - expect: []
    - together:
        - *ivy_far
        - *wren_outside
        - &off_map {type: player, id: p, tile: {x: 20000000, y: 0}}
        - *ivy_far
        - &half_plane {type: player, id: p, tile: {x: 0, y: 0, plane: 0.5}}
        - &flag_as_x {type: player, id: p, tile: {x: true, y: 0}}
        - &with_height {type: player, id: p, tile: {x: 0, y: 0, z: 0}}
        - *ivy_near
        - *dance
        - *call
    - expect:
        - {type: error, event: *off_map}
        - {type: error, event: *half_plane}
        - {type: error, event: *flag_as_x}
        - {type: error, event: *with_height}
        - {type: error, event: *dance}
        - *answer

  an update with only a tile still adds an actor, and changes its role:
    - open: {}
    - join: [*ivy, *wren_outside, {type: player, id: turned}, {type: bot, id: back}]
    - send: [{type: bot, id: refused, nmae: Oak}]
    - expect: [{type: error}]
    - together:
        - {type: leave, id: back}
        - {<<: *ivy_near, id: back}
        - {<<: *ivy_near, id: turned}
        - {<<: *ivy_near, id: refused}
        - {type: speak, from: back, text: one}
        - {type: speak, from: turned, text: two}
        - {type: speak, from: refused, text: six}
    - expect: [{from: back}, {from: turned}, {from: refused}]

  # Sent as it is, the update would add a bot with no name and no levels. So this passes only if it goes as a step.
  a step of an actor that the service has lost restores the roster:
    - open: {}
    - join: [*ivy, *ivy_far, *wren_outside]
    - expect: []
    - post: [{type: leave, id: b}]
    - send: [*ivy_near]
    - expect: []
    - send: [*call]
    - expect: [*answer]

  more steps than fit in a request all arrive:
    - open: {}
    - join: [*ivy, *ivy_far, *wren_outside]
    - expect: []
    - together: [{repeat: 30000, event: {type: bot, id: b, tile: {x: 500.125, y: 500.125}}}, *ivy_near, *call]
    - expect: [*answer]
    - status: {connection_count: 1}

  the game's own moves event is followed, also after a restart:
    - open: {}
    - join: [*ivy, *ivy_far, *wren_outside]
    - send: [{type: moves, steps: [[b, 40, 40, 2], [p, 41.5, 40, 2]]}, *call]
    - expect: [*answer]
    - outage: []
    - send: [*call]
    - expect: [*answer]
    - outage: [{type: moves, steps: [[b, 40, 40]]}]
    - send: [*call]
    - expect: []

  a moves event with a stranger moves the others, and one with a bad step moves nobody:
    - open: {}
    - join: [*ivy, *ivy_far, *wren_outside]
    - send:
        - &with_stranger {type: moves, steps: [[stranger, 0, 0], [b, 1, 0]]}
        - &with_off_map {type: moves, steps: [[b, 500, 0], [p, 20000000, 0]]}
        - &with_short_step {type: moves, steps: [[b, 500, 0], [p, 0]]}
        - *call
    - expect: [{<<: *unknown, event: *with_stranger}, {event: *with_off_map}, {event: *with_short_step}, *answer]
    - outage: []
    - send: [{type: chat, from: stranger, text: hi}, *call]
    - expect: [*unknown, *answer]

  a step of an NPC causes no restore, which would drop a waiting reply:
    - open: {}
    - join: [*ivy, *wren, {type: npc, id: wizard, room: yard}]
    - expect: []
    - send: [*ask, {type: moves, steps: [[wizard, 1, 0]]}]
    - sleep: 0.3
    - expect: [*unknown, *answer]

  a moves event that meets a lost roster restores it:
    - open: {}
    - join: [*ivy, *ivy_far, *wren_outside]
    - expect: []
    - post: [{type: leave, id: b}]
    - send: [{type: moves, steps: [[b, 1, 0]]}]
    - expect: [*unknown]
    - send: [*call]
    - expect: [*answer]

  a moves event that meets a full queue is not lost:
    - open: {max_events: 8}
    - join: [*ivy, *ivy_far, *wren_outside]
    - expect: []
    - together: [*filler, {type: moves, steps: [[b, 1, 0]]}]
    - expect: []
    - send: [*call]
    - expect: [*answer]

  a reset empties the roster:
    - open: {}
    - join: [*ivy, *wren]
    - send: [{type: reset}, *ask]
    - expect: [*unknown]

  a silent service blocks no call, and chat that has waited for it is dropped:
    - open: {max_age_ms: 1500}
    - join: [*ivy, *wren]
    - service: pause
    - send: [{type: player, id: p, combat_level: 3}]
    - sleep: 0.3
    - send: [*ask]
    - ack:
    - poll: []
    - sleep: 1.6
    - service: resume
    - expect: []
    - status: {connection_count: 1, dropped_event_count: 1}

  a silent service is noticed:
    - open: {timeout_ms: 1500}
    - join: [*ivy, *wren]
    - service: pause
    - status: {connected: false}
    - service: resume
    - status: {connected: true}
    - send: [*ask]
    - expect: [*answer]

  a late poll loses only lines of chat:
    - open: {max_age_ms: 1500}
    - join: [*ivy, *wren]
    - send: [*trade]
    - tick: 3
    - sleep: 1.6
    - poll: [*traded]

  a full queue of events drops chat, and keeps changes and grants:
    - open: {max_events: 8}
    - join: [*ivy, *wren]
    - service: pause
    - send: [*filler]
    - sleep: 0.3
    - flood: [*filler, *ask]
    - send: [{type: bot, id: b, levels: {mining: 99}}, {type: player, id: p, room: yard}, {type: npc, id: wizard, room: yard}, *ring]
    - service: resume
    - expect: [*rung]
    - send: [*talk]
    - expect: [*you_rang]
    - send: [*ask]
    - expect: [{text: {has: "99"}}]
    - status: {connection_count: 1}

  a full queue of outputs keeps trades, rewards, progress and alerts:
    - open: {max_outputs: 1}
    - join: [*ivy, *wren]
    - send: [*trade, *trade, *find, *accuse]
    - tick: 3
    - send: [{type: chat, from: p, to: b, text: i want to kill myself}]
    - tick: 2
    - poll: [*traded, {key: {has: p/wizard/trade/2@}}, *found, *solved, *rewarded, {type: alert, kind: distress}, *line]

  a trade comes until it is acked, and repeats do not pile up:
    - open: {}
    - join: [*ivy, *wren]
    - send: [*trade]
    - tick: 3
    - poll: [*line, *traded]
    - tick: 2
    - poll: [*traded]
    # One repeat waits to be polled when the game acks, and another crosses the ack.
    - tick: 2
    - send: [{type: tick, count: 12}]
    - ack:
    - expect: []

  a game that turns acks off is declined, and loses nothing:
    - open: {}
    - join: [{type: host, acks: false}, *ivy, *wren]
    - send: [*trade]
    - expect: [{code: needs_acks, event: *trade}, *declined]
    - send: [{type: host, acks: true}, *trade]
    - expect: [*line, *traded]

  a roster that is sent again does not bring back an item that is owed:
    - open: {}
    - join: [*ivy, {<<: *wren, items: {crystal: 1}}]
    - send: [*trade]
    - tick: 3
    - poll: [*line, *traded]
    - outage: [*ring]
    - send: [*trade]
    - tick: 3
    - poll: [*rung, {npc: {speech: {has: "don't have that"}}}, *traded]

  kept events are unconfirmed while the store is locked, and outlive a kill:
    - open: {}
    - join: [*ivy, *wren, {type: player, id: erased}, &ring_first {<<: *ring, player: erased}]
    - send: [*trade, *find, *accuse]
    - tick: 3
    - poll: [*rung, *line, *traded, *found, *line, *solved, *rewarded]
    - lock: true
    - send: [*ring, &restart {type: reset_case, player: p, case: pie}, &erase {type: forget, id: erased}]
    - ack:
    - sleep: 3.5
    - unconfirmed: [*ring, *restart, *erase, {type: ack}]
    - service: kill
    - lock: false
    - outage: []
    - unconfirmed: []
    # A new client has nothing to send again, so what follows comes from the disk.
    - close:
    - service: kill
    - service: start
    - open: {}
    - join: [*ivy, *wren]
    - expect: [*traded]
    - send: [*talk, *find, {type: player, id: erased}, *ring_first]
    - expect: [*you_rang, *found, {<<: *rung, player: erased}]

  an idle client learns that a store has been unlocked:
    - open: {}
    - join: [*ivy, *wren]
    - expect: []
    - lock: true
    - send: [*ring]
    - sleep: 1
    - unconfirmed: [*ring]
    - lock: false
    - unconfirmed: []

  an erasure that is sent again wipes no trade:
    - open: {}
    - join: [*ivy, *wren]
    - expect: []
    - lock: true
    - send: [&erase_wren {type: forget, id: p}, *wren, *trade]
    - expect: [{code: unavailable, event: *trade}, *declined]
    - unconfirmed: [*erase_wren]
    - outage: []
    - lock: false
    - unconfirmed: []
    - send: [*trade]
    - tick: 3
    - poll: [*line, *traded]
    - outage: []
    - expect: [*traded]

  an event that is larger than a request costs only itself:
    - open: {}
    - join: [*ivy, *wren]
    - send_large: 210000
    - send: [*ask]
    - expect: [{code: limit, event: {type: grant}}, *answer]
    - unconfirmed: []
    - status: {connection_count: 1}

  a trade outlives a kill, and so does its ack:
    - open: {}
    - join: [*ivy, *wren]
    - send: [*trade]
    - tick: 3
    - poll: [*line, *traded]
    - outage: []
    - tick: 3
    - poll: [*traded]
    - service: kill
    - ack:
    - outage: []
    - expect: []
    # A new client knows of no acks, so it shows whatever the service still repeats.
    - close:
    - open: {}
    - join: [*ivy, *wren]
    - expect: []

  a grant and an erasure that a kill may have undone are sent again:
    - open: {}
    - join: [*ivy, *wren, {type: player, id: erased}, &ring_erased {<<: *ring, player: erased}]
    - expect: [*rung]
    - sleep: 0.5
    - send: [*ring, {type: forget, id: erased}]
    - unconfirmed: []
    - outage: []
    - tick: 2
    - skip:
    - send: [*talk]
    - expect: [*you_rang]
    # Only a new flag is reported.
    - send: [{type: player, id: erased}, *ring_erased]
    - expect: [*rung]

  grants, resets and erasures wait out an outage, in order:
    - open: {}
    - join: [*ivy, *wren]
    - send: [*find, *accuse]
    - expect: [*found, *line, *solved, *rewarded]
    - outage:
        - {type: reset_case, player: p, case: pie}
        - {type: grant, player: p, clear_flags: [bell_rung]}
        - *ring
        - {type: player, id: left}
        - &ring_left {<<: *ring, player: left}
        - {type: leave, id: left}
        - {type: player, id: erased}
        - *ring_erased
        - {type: forget, id: erased}
    - tick: 2
    - skip:
    - send: [*talk]
    - expect: [*you_rang]
    - send: [*find, *accuse]
    - expect: [*found, *line, *solved]
    - send: [{type: chat, from: left, text: hi}, {type: player, id: left}, *ring_left, {type: player, id: erased}, *ring_erased]
    - expect: [*unknown, {<<: *rung, player: erased}]

  a grant that meets a lost roster is tried again:
    - open: {}
    - join: [*ivy, *wren]
    - expect: []
    - post: [{type: leave, id: p}]
    - send: [*ring]
    - expect: [*unknown, *rung]

  closing sends what is queued, and then takes no more:
    - open: {}
    - join: [*ivy, *wren]
    - send: [*ring]
    - close:
    - flood: [*find]
    - open: {}
    - join: [*ivy, *wren]
    - tick: 2
    - skip:
    - send: [*talk]
    - expect: [*you_rang]

  closing during an outage leaves the kept events to be saved:
    - open: {}
    - join: [*ivy, *wren]
    - service: kill
    - send: [*ring, {type: forget, id: q}]
    - close:
    - unconfirmed: [*ring, {type: forget, id: q}]

  grants over the rate limit are tried again:
    - open: {}
    - join: [*ivy, *wren]
    - expect: []
    - send: [{repeat: 12000, event: {type: grant, player: p, clear_flags: [bell_rung]}}, *ring]
    - tick: 2
    - skip:
    - send: [*talk]
    - expect: [*you_rang]
