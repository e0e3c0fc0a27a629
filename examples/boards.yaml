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
