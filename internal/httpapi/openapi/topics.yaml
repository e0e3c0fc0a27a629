paths:
  /v1/topics:
    get:
      operationId: listTopics
      tags: [operations]
      summary: List the Kafka topics that any node consumes, or did
      x-complexity: O(topics)
      responses:
        "200":
          description: Every topic, in order of name.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [topics]
                properties:
                  topics: {type: array, items: {$ref: "#/components/schemas/Topic"}}
        default: {$ref: "#/components/responses/Problem"}

  /v1/topics/{topic}/release:
    parameters:
      - {name: topic, in: path, required: true, schema: {type: string}}
    post:
      operationId: releaseTopic
      tags: [operations]
      summary: Let periods close without waiting for a topic
      description: This lasts until a node consumes the topic again. Its positions are kept, so nothing then counts twice.
      x-complexity: O(1)
      responses:
        "204": {description: Periods no longer wait for the topic.}
        default: {$ref: "#/components/responses/Problem"}

components:
  schemas:
    Topic:
      type: object
      additionalProperties: false
      required: [name, lag, released]
      properties:
        name: {type: string}
        watermark:
          type: string
          format: date-time
          description: Every record that the topic held then has been applied. A period of a board with a feed closes once this has passed its deadline.
        lag: {type: integer, format: int64, minimum: 0, description: The records that were waiting at `checked_at`.}
        checked_at: {type: string, format: date-time}
        released: {type: boolean, description: Periods do not wait for the topic.}
