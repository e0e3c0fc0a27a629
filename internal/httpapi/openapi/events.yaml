paths:
  /v1/events:
    post:
      operationId: sendEvents
      tags: [scores]
      summary: Send an event, or a list of them, to every board whose feed takes its type
      description: |
        All effects commit together. A board that refuses an event is named in the reply and does not stop the others.
        Events of a list apply in order, and one that is refused or malformed does not stop the others.
        A key that is limited to some boards feeds only those.
      x-complexity: O(events × boards of their type × log n)
      requestBody:
        required: true
        content:
          application/json:
            schema:
              oneOf:
                - $ref: "#/components/schemas/Event"
                - {type: array, maxItems: 10000, items: {$ref: "#/components/schemas/Event"}}
      responses:
        "200":
          description: For one event its result, and for a list one result or error for each.
          content:
            application/json:
              schema:
                oneOf:
                  - $ref: "#/components/schemas/EventResult"
                  - $ref: "#/components/schemas/EventResults"
        default: {$ref: "#/components/responses/Problem"}

components:
  schemas:
    Event:
      type: object
      description: Up to 64 KiB of JSON.
      additionalProperties: false
      required: [type, member]
      properties:
        type: {$ref: "#/components/schemas/GivenID"}
        member: {$ref: "#/components/schemas/GivenID"}
        data: {type: object, additionalProperties: true, description: What the feeds' formulas read. Its numbers are taken exactly.}
        id:
          description: Makes a repeat for this type and member a `duplicate`, and other content under the same id a `conflict`.
          allOf: [{$ref: "#/components/schemas/GivenID"}]
        ephemeral_id:
          description: In place of `id`, one that is kept for minutes only. It is meant for a client's own retries.
          allOf: [{$ref: "#/components/schemas/GivenID"}]
        at: {type: string, format: date-time, description: "When it happened, at most 5 minutes ahead. The time of arrival by default."}
    EventResult:
      type: object
      additionalProperties: false
      required: [outcome, boards]
      properties:
        outcome:
          type: string
          enum: [applied, duplicate, refused]
          description: "`refused` says that every board in `boards` refused the event, which has not used up its id."
        boards:
          type: array
          description: An item for each feed that the event passed, in order of board id. Empty for a duplicate.
          items: {$ref: "#/components/schemas/EventEffect"}
    EventEffect:
      type: object
      description: Has either `member` and `outcome`, or `error`.
      additionalProperties: false
      required: [board]
      properties:
        board: {$ref: "#/components/schemas/ID"}
        member: {$ref: "#/components/schemas/ID"}
        partition: {$ref: "#/components/schemas/ID"}
        outcome: {$ref: "#/components/schemas/Outcome"}
        error: {$ref: "#/components/schemas/Refusal"}
    EventResults:
      type: object
      additionalProperties: false
      required: [results]
      properties:
        results:
          type: array
          items:
            oneOf:
              - $ref: "#/components/schemas/EventResult"
              - {type: object, additionalProperties: false, required: [error], properties: {error: {$ref: "#/components/schemas/Refusal"}}}
    Refusal:
      type: object
      additionalProperties: false
      required: [code, detail]
      properties:
        code: {$ref: "#/components/schemas/Code"}
        detail: {type: string}
    Feed:
      type: object
      description: Makes a submission of each event of one type.
      additionalProperties: false
      required: [event, fields]
      properties:
        event: {$ref: "#/components/schemas/ID"}
        when: {$ref: "#/components/schemas/Formula"}
        member: {$ref: "#/components/schemas/Formula"}
        partition: {$ref: "#/components/schemas/Formula"}
        fields: {type: object, minProperties: 1, maxProperties: 8, additionalProperties: {$ref: "#/components/schemas/Formula"}}
    Formula:
      description: An expression over `member`, `type`, `at` and `data`. A number or boolean is taken as its text, and comes back as that.
      oneOf: [{type: string, maxLength: 2048}, {type: number}, {type: boolean}]
