# Every board here follows from one match_end event for each player of a match.
boards:
  # Tier × 5000 + win rate × 2000 + KDA × 100 + 5 a game, up to 500.
  - id: power
    title: Power
    fields: [{name: power}]
    operator: set
    tiers:
      by: score
      levels:
        - {name: Legend, from: 25000}
        - {name: Master, from: 17000}
        - {name: Veteran, from: 11000}
        - {name: Rookie}
    feed:
      - event: match_end
        fields: &power
          power: >-
            let wins = recent(data.win, 100);
            let kda = mean(recent((data.kills + data.assists) / max(data.deaths, 1), 20));
            round(data.tier * 5000 + count(wins) / len(wins) * 2000 + kda * 100 + min(len(wins) * 5, 500))

  # A table for each tier. Partitions are exclusive, so a promoted player leaves the old one.
  - id: tier
    title: Power within a tier
    fields: [{name: power}]
    operator: set
    partitions: exclusive
    feed:
      - event: match_end
        partition: '{1: "bronze", 2: "silver", 3: "gold", 4: "platinum", 5: "diamond"}[data.tier]'
        fields: *power

  - id: weekly
    title: This week's wins
    fields: [{name: wins}, {name: kills}]
    operator: add
    period: {every: week, timezone: Asia/Shanghai, grace: 5m}
    rewards: [{ranks: 1-3, grant: {gems: 500}}, {percent: 10, grant: {gems: 50}}]
    feed:
      - event: match_end
        fields: {wins: "data.win ? 1 : 0", kills: data.kills}

  - id: level
    title: Level, then experience
    fields: [{name: level}, {name: experience}]
    operator: best
    feed:
      - event: match_end
        fields: {level: data.level, experience: data.experience}

  - id: spending
    title: Spent in all
    fields: [{name: spent, decimals: 2}]
    operator: add
    feed:
      - event: match_end
        when: data.purchases != nil
        fields: {spent: "sum(data.purchases, .price * .count)"}

  # Each fight is a partition. Closing it freezes its table and pays.
  - id: boss
    title: Boss damage
    fields: [{name: damage}]
    operator: add
    partitions: independent
    rewards: [{ranks: 1, grant: {skin: dragon-slayer}}]
    feed:
      - event: match_end
        when: data.boss != nil
        partition: data.boss.id
        fields: {damage: data.boss.damage}

  # The power of each guild's present members.
  - id: guilds
    title: Guilds
    source: {boards: [power], by: group, aggregate: sum}

  - id: server
    title: Kills on each server
    fields: [{name: kills}]
    operator: add
    partitions: independent
    feed:
      - event: match_end
        partition: data.server
        fields: {kills: data.kills}

  - id: cross-server
    title: Kills on all servers
    source: {boards: [server], aggregate: sum}

  # Each player has a table of their own, of the friends whom they have played with.
  - id: friendship
    title: Closest friends
    fields: [{name: bond}]
    operator: add
    partitions: independent
    player_partitions: true # so that it is erased with them
    feed:
      - event: match_end
        when: data.partner != nil
        partition: member
        member: data.partner
        fields: {bond: "data.win ? 3 : 1"}
