paths:
  /v1/boards/{board}/export:
    parameters:
      - $ref: "#/components/parameters/board"
    get:
      operationId: export
      tags: [bulk]
      summary: Stream every entry as of one moment
      description: Entries have `movement` only if `compare` is given.
      x-complexity: O(n), while writes go on
      parameters:
        - {name: partition, in: query, description: Every partition by default., schema: {$ref: "#/components/schemas/ID"}}
        - $ref: "#/components/parameters/period"
        - $ref: "#/components/parameters/snapshot"
        - $ref: "#/components/parameters/compare"
      responses:
        "200":
          description: |
            JSON Lines, of which the schema describes one: each table's entries in rank order, then a last line that
            counts them. A stream without that line is incomplete.
          content:
            application/jsonl:
              schema:
                oneOf:
                  - $ref: "#/components/schemas/Entry"
                  - type: object
                    additionalProperties: false
                    required: [end, total]
                    properties:
                      end: {type: boolean, enum: [true]}
                      total: {type: integer, format: int64, minimum: 0}
        default: {$ref: "#/components/responses/Problem"}

  /v1/boards/{board}/imports/{import}:
    parameters:
      - $ref: "#/components/parameters/board"
      - {name: import, in: path, required: true, description: An id that the caller chooses., schema: {$ref: "#/components/schemas/ID"}}
    get:
      operationId: getImport
      tags: [bulk]
      summary: Read an import's progress
      x-complexity: O(1)
      responses:
        "200":
          description: The progress. An unknown import has no rows and is not done.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [rows, done]
                properties:
                  rows: {$ref: "#/components/schemas/Rows"}
                  done: {type: boolean}
        default: {$ref: "#/components/responses/Problem"}
    post:
      operationId: importChunk
      tags: [bulk]
      summary: Apply the next chunk of an import
      description: |
        The progress commits with the rows, so no row counts twice. A chunk that lies wholly below `rows` changes
        nothing. Any other that does not start at `rows` is a `conflict`.
      x-complexity: O(rows × log n)
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                offset: {type: integer, format: int64, minimum: 0, default: 0, description: The number of rows in the earlier chunks.}
                scores: {$ref: "#/components/schemas/Submissions"}
                skip_bad: {type: boolean, default: false, description: "Passes over refused rows. Without it, one undoes the chunk and `rows` stays."}
                done: {type: boolean, default: false, description: Marks the last chunk.}
      responses:
        "200":
          description: The progress, and what this chunk did.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/ChunkReport"}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: forgetImport
      tags: [bulk]
      summary: Forget an import's progress, so that its id can start anew
      x-complexity: O(1)
      responses:
        "204": {description: The progress is gone. The entries stay.}
        default: {$ref: "#/components/responses/Problem"}

components:
  schemas:
    Rows: {type: integer, format: int64, minimum: 0, description: "The number of rows consumed, and so the next chunk's offset."}
    ChunkReport:
      type: object
      additionalProperties: false
      required: [rows, done, applied, unchanged, duplicate, dropped, held, refused]
      properties:
        rows: {$ref: "#/components/schemas/Rows"}
        done: {type: boolean}
        applied: {type: integer}
        unchanged: {type: integer}
        duplicate: {type: integer}
        dropped: {type: integer}
        held: {type: integer}
        refused:
          type: array
          items:
            type: object
            additionalProperties: false
            required: [index, code, detail]
            properties:
              index: {type: integer, description: "The row's place in this chunk, from 0."}
              code: {$ref: "#/components/schemas/Code"}
              detail: {type: string}
