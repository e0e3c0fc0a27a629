paths:
  /v1/boards/{board}/members/{member}/history:
    parameters:
      - $ref: "#/components/parameters/board"
      - $ref: "#/components/parameters/member"
    get:
      operationId: getHistory
      tags: [time]
      summary: Read a member's last submissions, and their rank over time
      x-complexity: O(history + limit × log n)
      parameters:
        - $ref: "#/components/parameters/partition"
        - {name: limit, in: query, description: "How many periods, and how many snapshots, to look through.", schema: {type: integer, minimum: 1, maximum: 1000, default: 30}}
      responses:
        "200":
          description: Three lists, each newest first. Periods and snapshots in which the member has no entry are left out.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/History"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/boards/{board}/periods:
    parameters:
      - $ref: "#/components/parameters/board"
    get:
      operationId: listPeriods
      tags: [time]
      summary: List the current period and the earlier ones that are closed or have entries, newest first
      x-complexity: O(open periods + limit × log periods)
      security: [{key: []}, {}]
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: A page of periods.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [periods, next]
                properties:
                  periods: {type: array, items: {$ref: "#/components/schemas/Period"}}
                  next: {$ref: "#/components/schemas/Cursor"}
        "304": {$ref: "#/components/responses/NotModified"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/boards/{board}/period:
    parameters:
      - $ref: "#/components/parameters/board"
    get:
      operationId: getPeriod
      tags: [time]
      summary: Find the period that holds a time, or else the nearest
      x-complexity: O(log periods)
      parameters:
        - {name: at, in: query, description: "At most 5 minutes ahead. The present by default.", schema: {$ref: "#/components/schemas/Time"}}
      responses:
        "200":
          description: The period, whether or not it has entries.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Period"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/boards/{board}/periods/{period}/close:
    parameters:
      - $ref: "#/components/parameters/board"
      - {name: period, in: path, required: true, description: "An id, `current` or `previous`.", schema: {$ref: "#/components/schemas/ID"}}
    post:
      operationId: closePeriod
      tags: [time]
      summary: Freeze, archive and pay a period
      description: |
        Answers when all that is done, however long it takes, and goes on if the caller leaves. Closing an id again
        changes nothing. With `every: manual` a close starts the next period, so repeat only an id, never `current`.
      x-complexity: O(n + winners), while other periods take writes
      responses:
        "200":
          description: The closed period.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Period"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/boards/{board}/partitions/{partition}/close:
    parameters:
      - $ref: "#/components/parameters/board"
      - {name: partition, in: path, required: true, schema: {$ref: "#/components/schemas/ID"}}
    post:
      operationId: closePartition
      tags: [time]
      summary: Freeze, archive and pay one partition
      description: Answers when all that is done. Closing it again changes nothing.
      x-complexity: O(n + winners), while other partitions take writes
      parameters:
        - $ref: "#/components/parameters/period"
      responses:
        "200":
          description: The closed partition.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Partition"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/boards/{board}/snapshots:
    parameters:
      - $ref: "#/components/parameters/board"
    get:
      operationId: listSnapshots
      tags: [time]
      summary: List the snapshots, newest first
      x-complexity: O(log snapshots + limit)
      security: [{key: []}, {}]
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: A page of snapshots.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [snapshots, next]
                properties:
                  snapshots: {type: array, items: {$ref: "#/components/schemas/Snapshot"}}
                  next: {$ref: "#/components/schemas/Cursor"}
        "304": {$ref: "#/components/responses/NotModified"}
        default: {$ref: "#/components/responses/Problem"}
    post:
      operationId: takeSnapshot
      tags: [time]
      summary: Freeze a copy of the live tables
      description: Answers when the copy can be read, however long that takes, and goes on if the caller leaves.
      x-complexity: O(n), while writes go on
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                id:
                  description: The next free number by default. One that is taken is a `conflict`.
                  allOf: [{$ref: "#/components/schemas/GivenID"}]
      responses:
        "201":
          description: The snapshot.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Snapshot"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/boards/{board}/snapshots/{snapshot}:
    parameters:
      - $ref: "#/components/parameters/board"
      - {name: snapshot, in: path, required: true, schema: {$ref: "#/components/schemas/ID"}}
    delete:
      operationId: deleteSnapshot
      tags: [time]
      summary: Delete a snapshot
      x-complexity: O(snapshots retained)
      responses:
        "204": {description: The snapshot is gone.}
        default: {$ref: "#/components/responses/Problem"}

components:
  schemas:
    Grant: {description: Any JSON of up to 2 KiB that says what a winner gets.}
    Every: {type: string, enum: [hour, day, week, month, quarter, year, manual]}
    Cron: {type: string, description: "Five fields, or Quartz's six with the seconds first."}
    Start: {type: string, description: "With length or cron, the first boundary. A time without an offset is in the timezone."}
    WeekStart: {type: string, description: The name of a day. Monday by default.}
    DayStart: {type: string, description: "A time of day such as 05:00."}
    Timezone: {type: string, description: A name such as Asia/Shanghai.}
    PeriodRule:
      type: object
      description: Starts the board afresh on a schedule. Has one of `every`, `cron` and `length`.
      additionalProperties: false
      properties:
        every: {$ref: "#/components/schemas/Every"}
        cron: {$ref: "#/components/schemas/Cron"}
        length: {$ref: "#/components/schemas/Duration"}
        start: {$ref: "#/components/schemas/Start"}
        week_start: {$ref: "#/components/schemas/WeekStart"}
        day_start: {$ref: "#/components/schemas/DayStart"}
        timezone: {$ref: "#/components/schemas/Timezone"}
        grace: {$ref: "#/components/schemas/Duration"}
        retain: {type: integer, minimum: 0, description: How many closed periods are kept. All by default.}
        closing: {type: string, enum: [auto, manual], default: auto}
    SnapshotRule:
      type: object
      description: Takes snapshots on a schedule, if it has one of `every`, `cron` and `length`.
      additionalProperties: false
      properties:
        every: {$ref: "#/components/schemas/Every"}
        cron: {$ref: "#/components/schemas/Cron"}
        length: {$ref: "#/components/schemas/Duration"}
        start: {$ref: "#/components/schemas/Start"}
        week_start: {$ref: "#/components/schemas/WeekStart"}
        day_start: {$ref: "#/components/schemas/DayStart"}
        timezone: {$ref: "#/components/schemas/Timezone"}
        retain: {type: integer, minimum: 0, description: How many snapshots are kept. All by default.}
    RewardRule:
      type: object
      description: Has either `ranks` or `percent`.
      additionalProperties: false
      required: [grant]
      properties:
        ranks: {description: "A rank, or a range such as 4-10.", oneOf: [{type: integer, minimum: 1}, {type: string}]}
        percent: {$ref: "#/components/schemas/GivenNumber"}
        grant: {$ref: "#/components/schemas/Grant"}
    Period:
      type: object
      additionalProperties: false
      required: [id, state, start, end]
      properties:
        id: {$ref: "#/components/schemas/ID"}
        state:
          type: string
          enum: [upcoming, open, ended, review, closing, closed]
          description: "`ended` is past its end, and still takes scores that are dated within it."
        start: {type: string, format: date-time, nullable: true, description: Included. Null if it has no beginning.}
        end: {type: string, format: date-time, nullable: true, description: Not included. Null if no end is set.}
        closed_at: {$ref: "#/components/schemas/Time"}
        total: {type: integer, format: int64, description: "Once it is closed, its entries, apart from partitions that closed on their own."}
    Snapshot:
      type: object
      additionalProperties: false
      required: [id, taken_at, total]
      properties:
        id: {$ref: "#/components/schemas/ID"}
        period: {$ref: "#/components/schemas/PeriodID"}
        taken_at: {$ref: "#/components/schemas/Time"}
        total: {type: integer, format: int64, description: The entries of all its tables.}
    History:
      type: object
      additionalProperties: false
      required: [submissions, periods, snapshots]
      properties:
        submissions: {type: array, description: As many as the board's `history` keeps., items: {$ref: "#/components/schemas/PastSubmission"}}
        periods: {type: array, items: {$ref: "#/components/schemas/PastStanding"}}
        snapshots: {type: array, items: {$ref: "#/components/schemas/PastStanding"}}
    PastSubmission:
      type: object
      description: Has the numbers that were sent, not the score that they led to.
      additionalProperties: false
      required: [at, outcome]
      properties:
        at: {$ref: "#/components/schemas/Time"}
        outcome: {$ref: "#/components/schemas/Outcome"}
        score: {$ref: "#/components/schemas/Number"}
        fields: {type: object, additionalProperties: {$ref: "#/components/schemas/Number"}}
        operator: {type: string}
        partition: {$ref: "#/components/schemas/ID"}
        period: {$ref: "#/components/schemas/PeriodID"}
        meta: {$ref: "#/components/schemas/Meta"}
    PastStanding:
      type: object
      additionalProperties: false
      required: [rank, member, score, total]
      properties:
        rank: {$ref: "#/components/schemas/Rank"}
        member: {$ref: "#/components/schemas/ID"}
        score: {$ref: "#/components/schemas/Number"}
        fields: {$ref: "#/components/schemas/Fields"}
        at: {$ref: "#/components/schemas/At"}
        partition: {$ref: "#/components/schemas/ID"}
        meta: {$ref: "#/components/schemas/Meta"}
        total: {$ref: "#/components/schemas/Total"}
        period: {$ref: "#/components/schemas/PeriodID"}
        snapshot: {$ref: "#/components/schemas/ID"}
        taken_at: {$ref: "#/components/schemas/Time"}
    Reward:
      type: object
      additionalProperties: false
      required: [id, board, rank, grant, issued_at, claimed_at]
      properties:
        id: {type: string}
        board: {$ref: "#/components/schemas/ID"}
        period: {$ref: "#/components/schemas/PeriodID"}
        partition: {$ref: "#/components/schemas/ID"}
        rank: {$ref: "#/components/schemas/Rank"}
        grant: {$ref: "#/components/schemas/Grant"}
        issued_at: {$ref: "#/components/schemas/Time"}
        claimed_at: {type: string, format: date-time, nullable: true}
