paths:
  /v1/boards/{board}/scores:
    parameters:
      - $ref: "#/components/parameters/board"
    post:
      operationId: submit
      tags: [scores]
      summary: Submit a score
      x-complexity: O(log n)
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Submission"}
      responses:
        "200":
          description: The member's standing after the submission.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Receipt"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/boards/{board}/scores/batch:
    parameters:
      - $ref: "#/components/parameters/board"
    post:
      operationId: submitBatch
      tags: [scores]
      summary: Submit many scores, in order and in one commit
      description: A row that is refused or malformed does not stop the others.
      x-complexity: O(rows × log n)
      parameters:
        - $ref: "#/components/parameters/dry_run"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [scores]
              properties:
                scores: {$ref: "#/components/schemas/Submissions"}
      responses:
        "200":
          description: One result for each row, with either an outcome or an error.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [results]
                properties:
                  results:
                    type: array
                    items:
                      type: object
                      additionalProperties: false
                      minProperties: 1
                      maxProperties: 1
                      properties:
                        outcome: {$ref: "#/components/schemas/Outcome"}
                        error: {$ref: "#/components/schemas/Refusal"}
        default: {$ref: "#/components/responses/Problem"}

components:
  schemas:
    Outcome:
      type: string
      enum: [applied, unchanged, duplicate, dropped, held]
      description: "`duplicate` is a repeat of a request id. `dropped` is below the rows that the board keeps, or older than its window. `held` waits for review."
    Submission:
      type: object
      description: Has either `score`, which is the first field, or `fields`.
      additionalProperties: false
      required: [member]
      properties:
        member: {$ref: "#/components/schemas/GivenID"}
        score: {$ref: "#/components/schemas/GivenNumber"}
        fields: {type: object, maxProperties: 8, additionalProperties: {$ref: "#/components/schemas/GivenNumber"}}
        id:
          description: Makes a repeat for this board and member a `duplicate`, and other content under the same id a `conflict`.
          allOf: [{$ref: "#/components/schemas/GivenID"}]
        ephemeral_id:
          description: In place of `id`, one that is kept for minutes only. It is meant for a client's own retries.
          allOf: [{$ref: "#/components/schemas/GivenID"}]
        at: {type: string, format: date-time, description: "When the score was made, at most 5 minutes ahead. The time of arrival by default."}
        partition: {$ref: "#/components/schemas/GivenID"}
        meta: {$ref: "#/components/schemas/Meta"}
        operator: {type: string, enum: [set, best, add], description: In place of the board's.}
    Submissions: {type: array, maxItems: 10000, items: {$ref: "#/components/schemas/Submission"}}
    Receipt:
      type: object
      description: Has no `rank` or `score` if the member has no entry, as after `dropped`.
      additionalProperties: false
      required: [member, previous_rank, total, outcome]
      properties:
        rank: {$ref: "#/components/schemas/Rank"}
        member: {$ref: "#/components/schemas/ID"}
        score: {$ref: "#/components/schemas/Number"}
        fields: {$ref: "#/components/schemas/Fields"}
        at: {$ref: "#/components/schemas/At"}
        partition: {$ref: "#/components/schemas/ID"}
        meta: {$ref: "#/components/schemas/Meta"}
        period: {$ref: "#/components/schemas/PeriodID"}
        tier: {$ref: "#/components/schemas/Tier"}
        tier_rank: {$ref: "#/components/schemas/TierRank"}
        previous_rank: {type: integer, format: int64, minimum: 1, nullable: true, description: Null for a newcomer to the table.}
        total: {$ref: "#/components/schemas/Total"}
        outcome: {$ref: "#/components/schemas/Outcome"}
