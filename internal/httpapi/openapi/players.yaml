paths:
  /v1/players/{member}/rewards:
    parameters:
      - $ref: "#/components/parameters/member"
    get:
      operationId: listRewards
      tags: [players]
      summary: List a player's rewards on all boards, newest first
      description: While a closing is being paid, a page may be short or empty and still have a `next`.
      x-complexity: O(limit × log rewards)
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: A page of rewards.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [rewards, next]
                properties:
                  rewards: {type: array, items: {$ref: "#/components/schemas/Reward"}}
                  next: {$ref: "#/components/schemas/Cursor"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/players/{member}/rewards/{reward}/claim:
    parameters:
      - $ref: "#/components/parameters/member"
      - {name: reward, in: path, required: true, schema: {type: string}}
    post:
      operationId: claimReward
      tags: [players]
      summary: Claim a reward, once
      x-complexity: O(log rewards)
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                id:
                  description: A request id. A repeat with it gets the first reply again, and any other claim is `already_claimed`.
                  allOf: [{$ref: "#/components/schemas/GivenID"}]
      responses:
        "200":
          description: The claimed reward.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Reward"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/players/{member}:
    parameters:
      - $ref: "#/components/parameters/member"
    put:
      operationId: putPlayer
      tags: [players]
      summary: Replace a player's profile
      description: This ends an expiry that was set on the Redis port. An empty object removes the profile.
      x-complexity: O(log players)
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [profile]
              properties:
                profile: {$ref: "#/components/schemas/Profile"}
      responses:
        "200": {$ref: "#/components/responses/Player"}
        default: {$ref: "#/components/responses/Problem"}
    get:
      operationId: getPlayer
      tags: [players]
      summary: Read a player's profile
      description: A player without one is `not_found`.
      x-complexity: O(log players)
      responses:
        "200": {$ref: "#/components/responses/Player"}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: erasePlayer
      tags: [players]
      summary: Erase a player everywhere
      description: |
        Live ranks close up. Archives skip the row and keep the others' ranks. A ban stays in force.
        The reply comes when no read can find the player; if the caller does not wait, the erasure goes on.
      x-complexity: O(boards + archives + partitions in snapshots + undelivered webhook messages)
      responses:
        "204": {description: "The player is erased, or was never known."}
        default: {$ref: "#/components/responses/Problem"}

components:
  schemas:
    Profile: {type: object, description: "A player's own JSON object, of up to 16 KiB."}
