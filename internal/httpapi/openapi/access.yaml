paths:
  /v1/whoami:
    get:
      operationId: whoami
      tags: [operations]
      summary: Describe the key or player token that was sent
      x-complexity: O(1)
      responses:
        "200":
          description: The caller. The server's own admin key has no `id`, and a token has `member` in place of `name`.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [role]
                properties:
                  role: {type: string, enum: [player, reader, writer, admin]}
                  id: {type: string}
                  name: {$ref: "#/components/schemas/ID"}
                  member: {$ref: "#/components/schemas/ID"}
                  boards: {$ref: "#/components/schemas/BoardPatterns"}
                  rate: {$ref: "#/components/schemas/KeyRate"}
                  expires_at: {$ref: "#/components/schemas/Time"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/keys:
    get:
      operationId: listKeys
      tags: [operations]
      summary: List the keys, oldest first and without their texts
      x-complexity: O(keys)
      responses:
        "200":
          description: Every key, apart from the server's own admin key.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [keys]
                properties:
                  keys: {type: array, items: {$ref: "#/components/schemas/Key"}}
        default: {$ref: "#/components/responses/Problem"}
    post:
      operationId: createKey
      tags: [operations]
      summary: Create a key
      description: A name that is taken is a `conflict`.
      x-complexity: O(keys)
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [name, role]
              properties:
                name: {$ref: "#/components/schemas/ID"}
                role: {$ref: "#/components/schemas/KeyRole"}
                boards: {$ref: "#/components/schemas/BoardPatterns"}
                expires_at: {$ref: "#/components/schemas/Time"}
                rate: {$ref: "#/components/schemas/KeyRate"}
      responses:
        "201":
          description: The key, with its text.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Key"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/keys/{key}:
    parameters:
      - $ref: "#/components/parameters/key"
    delete:
      operationId: revokeKey
      tags: [operations]
      summary: Revoke a key
      x-complexity: O(keys)
      responses:
        "204": {description: "The key, its tokens and its connections end: on this node at once, on others within a second."}
        default: {$ref: "#/components/responses/Problem"}

  /v1/keys/{key}/rotate:
    parameters:
      - $ref: "#/components/parameters/key"
    post:
      operationId: rotateKey
      tags: [operations]
      summary: Give a key a new text
      description: The old text holds for `overlap` more. Without one, it ends as if it were revoked.
      x-complexity: O(keys)
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                overlap: {$ref: "#/components/schemas/Duration"}
      responses:
        "200":
          description: The key, with its new text.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Key"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/players/{member}/tokens:
    parameters:
      - $ref: "#/components/parameters/member"
    post:
      operationId: issueToken
      tags: [players]
      summary: Issue a token with which a game client reads standings and what is the player's own
      description: It is sent like a key, lasts for `ttl` (1h by default, 24h at most) and ends with the key that issued it.
      x-complexity: O(1)
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                ttl: {$ref: "#/components/schemas/Duration"}
      responses:
        "200":
          description: The token.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [token, expires_at]
                properties:
                  token: {type: string}
                  expires_at: {$ref: "#/components/schemas/Time"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/audit:
    get:
      operationId: listAudit
      tags: [operations]
      summary: List administrative acts, newest first
      description: With a filter, a page may be short or empty and still have a `next`.
      x-complexity: O(limit), or 2,000 entries with a filter
      parameters:
        - {name: actor, in: query, description: The name of a key., schema: {type: string}}
        - {name: action, in: query, description: Such as `board.delete`., schema: {type: string}}
        - {name: target, in: query, schema: {type: string}}
        - {name: member, in: query, schema: {type: string}}
        - {name: since, in: query, schema: {$ref: "#/components/schemas/Time"}}
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: A page of acts.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [entries, next]
                properties:
                  entries: {type: array, items: {$ref: "#/components/schemas/Act"}}
                  next: {$ref: "#/components/schemas/Cursor"}
        default: {$ref: "#/components/responses/Problem"}

components:
  parameters:
    key: {name: key, in: path, required: true, description: A key's id or name., schema: {type: string}}
  schemas:
    KeyRole: {type: string, enum: [reader, writer, admin]}
    KeyRate: {type: integer, minimum: 0, description: The requests a second that each node takes. No limit by default.}
    BoardPatterns:
      type: array
      description: The boards that the key is for, where `*` stands for any text. All by default.
      minItems: 1
      maxItems: 100
      items: {$ref: "#/components/schemas/ID"}
    Key:
      type: object
      additionalProperties: false
      required: [id, name, role, created_at]
      properties:
        id: {type: string}
        name: {$ref: "#/components/schemas/ID"}
        role: {$ref: "#/components/schemas/KeyRole"}
        boards: {$ref: "#/components/schemas/BoardPatterns"}
        rate: {$ref: "#/components/schemas/KeyRate"}
        created_at: {$ref: "#/components/schemas/Time"}
        expires_at: {$ref: "#/components/schemas/Time"}
        overlap_until: {type: string, format: date-time, description: When the text before the last rotation ends.}
        key: {type: string, description: "The text to send. It is shown only when it is made, and only its hash is kept."}
    Act:
      type: object
      additionalProperties: false
      required: [at, actor, action, target, detail]
      properties:
        at: {$ref: "#/components/schemas/Time"}
        actor: {type: string, description: The name of the key that was used.}
        action: {type: string}
        target: {type: string, description: "The board, key, webhook or job. It may be empty."}
        member: {type: string, description: "The player whom the act concerns, until they are erased."}
        detail: {type: string}
