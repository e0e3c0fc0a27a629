# Create these boards with: laurel apply examples/boards.yaml
boards:
  # Each player's best score. Whoever got there first leads a tie.
  - id: high-scores
    title: High scores
    operator: best
    public: true

  # A running total, where equal totals share a rank: 1, 2, 2, 4.
  - id: season-xp
    title: Season XP
    fields:
      - {name: xp}
    operator: add
    ranking: competition

  # The fastest lap, exact to the millisecond, with a table for each track.
  - id: lap-times
    title: Lap times
    fields:
      - {name: seconds, order: asc, decimals: 3, min: 10}
    operator: best
    partitions: independent

  # A league table. A team stands in one division at a time.
  - id: league
    title: League table
    fields:
      - {name: points}
      - {name: goal_difference}
      - {name: goals}
    operator: add
    ties: id_asc
    partitions: exclusive

  # Starts afresh on Mondays at 05:00 in Shanghai, and pays last week's winners.
  # Each entry shows the places that it has gained since the day began.
  - id: weekly-arena
    title: Weekly arena
    operator: add
    ranking: competition
    period: {every: week, day_start: 05:00, timezone: Asia/Shanghai, grace: 5m, retain: 52}
    snapshots: {every: day, day_start: 05:00, retain: 7}
    history: 20
    rewards:
      - {ranks: 1, grant: {gems: 1000, title: Champion}}
      - {ranks: 2-10, grant: {gems: 300}}
      - {percent: 10, grant: {gems: 50}}

  # The points of the last seven days, moving on every hour.
  - id: trending
    title: Trending
    operator: add
    window: {length: 7d, step: 1h}
