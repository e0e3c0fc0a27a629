tags:
  - name: fair play
    description: These need an admin's key.

paths:
  /v1/reviews:
    get:
      operationId: listReviews
      tags: [fair play]
      summary: List the held and flagged scores, by board and oldest first
      x-complexity: O(boards + limit)
      parameters:
        - {name: board, in: query, description: Only this board's., schema: {$ref: "#/components/schemas/ID"}}
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: A page of reviews.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [reviews, next]
                properties:
                  reviews: {type: array, items: {$ref: "#/components/schemas/Review"}}
                  next: {$ref: "#/components/schemas/Cursor"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/reviews/{review}/approve:
    parameters:
      - $ref: "#/components/parameters/review"
    post:
      operationId: approveReview
      tags: [fair play]
      summary: Apply a held score with its original time, or clear a flag
      x-complexity: O(log n)
      responses:
        "200": {$ref: "#/components/responses/SettledReview"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/reviews/{review}/discard:
    parameters:
      - $ref: "#/components/parameters/review"
    post:
      operationId: discardReview
      tags: [fair play]
      summary: Drop a held score, or take a flagged one back
      description: A flagged score whose entry has changed since, or is in a window, is `conflict`.
      x-complexity: O(log n)
      responses:
        "200": {$ref: "#/components/responses/SettledReview"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/boards/{board}/members/{member}:
    put:
      operationId: correctScore
      tags: [fair play]
      summary: Set a member's score, whatever the operator and guards say
      description: The period may be in review, but not closed.
      x-complexity: O(log n)
      parameters:
        - $ref: "#/components/parameters/period"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              description: Has either `score` or all `fields`.
              additionalProperties: false
              properties:
                score: {$ref: "#/components/schemas/GivenNumber"}
                fields: {type: object, maxProperties: 8, additionalProperties: {$ref: "#/components/schemas/GivenNumber"}}
                meta: {$ref: "#/components/schemas/Meta"}
                reason: {type: string, maxLength: 1024, description: Goes into the audit log.}
      responses:
        "200":
          description: The corrected entry.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Receipt"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/boards/{board}/secret:
    parameters:
      - $ref: "#/components/parameters/board"
    get:
      operationId: getSecret
      tags: [fair play]
      summary: Read the secret that signs a board's scores
      description: It is made when it is first asked for.
      x-complexity: O(1)
      responses:
        "200": {$ref: "#/components/responses/BoardSecret"}
        default: {$ref: "#/components/responses/Problem"}
    put:
      operationId: setSecret
      tags: [fair play]
      summary: Replace a board's secret
      x-complexity: O(1)
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                secret: {type: string, description: 16 to 255 bytes. A random one by default.}
                overlap: {type: string, description: "How long the old secret stays good, such as `1h`. No time by default."}
      responses:
        "200": {$ref: "#/components/responses/BoardSecret"}
        default: {$ref: "#/components/responses/Problem"}

components:
  parameters:
    review: {name: review, in: path, required: true, schema: {type: string}}
  responses:
    SettledReview:
      description: The review, which is now gone from the queue.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Review"}
    BoardSecret:
      description: The board's secret.
      content:
        application/json:
          schema:
            type: object
            additionalProperties: false
            required: [secret]
            properties:
              secret: {type: string}
  schemas:
    Partition:
      properties:
        state: {type: string, enum: [review], description: "In the reply to a close, if held scores keep it from closing yet."}
    Board:
      properties:
        guard: {$ref: "#/components/schemas/Guard"}
    Submission:
      properties:
        signature: {type: string, description: "HMAC-SHA256 in hexadecimal, for a board with `guard.signed`. It needs `id` and `at`."}
    Guard:
      type: object
      description: What a submission must pass.
      additionalProperties: false
      properties:
        signed: {type: boolean, description: Takes only submissions with a `signature`.}
        segment: {type: string, description: Takes only the members of this segment.}
        rate: {type: string, description: "The most submissions of one member in any such span, like `1/s` or `3/10m`."}
        max_attempts: {type: integer, minimum: 0, description: The most submissions of one member in a period.}
        max_jump:
          description: The most that one submission may improve the first field by, as an amount or as a factor like `10x`.
          oneOf: [{type: string}, {type: number}]
        on_anomaly: {type: string, enum: [hold, flag, reject], description: What becomes of a score past `max_jump`. Held by default.}
    Review:
      type: object
      additionalProperties: false
      required: [id, board, member, score, previous, at, reason, state]
      properties:
        id: {type: string}
        board: {$ref: "#/components/schemas/ID"}
        period: {$ref: "#/components/schemas/PeriodID"}
        partition: {$ref: "#/components/schemas/ID"}
        member: {$ref: "#/components/schemas/ID"}
        score: {$ref: "#/components/schemas/Number"}
        fields: {$ref: "#/components/schemas/Fields"}
        operator: {type: string, enum: [set, best, add]}
        meta: {$ref: "#/components/schemas/Meta"}
        previous: {type: number, nullable: true, description: The first field of the entry before the score. Null for a newcomer.}
        at: {type: string, format: date-time}
        reason: {type: string}
        state: {type: string, enum: [held, flagged, approved, discarded]}
        outcome: {$ref: "#/components/schemas/Outcome"}
