paths:
  /v1/groups/{group}:
    parameters:
      - {name: group, in: path, required: true, schema: {$ref: "#/components/schemas/ID"}}
    put:
      operationId: putGroupProfile
      tags: [players]
      summary: Replace a group's profile
      description: Boards whose `subject` is `group` show it with `include=profile`. An empty object removes it.
      x-complexity: O(log groups)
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
        "200": {$ref: "#/components/responses/GroupProfile"}
        default: {$ref: "#/components/responses/Problem"}
    get:
      operationId: getGroupProfile
      tags: [players]
      summary: Read a group's profile
      description: A group without one is `not_found`.
      x-complexity: O(log groups)
      responses:
        "200": {$ref: "#/components/responses/GroupProfile"}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: deleteGroupProfile
      tags: [players]
      summary: Remove a group's profile
      description: The group's members and entries stay.
      x-complexity: O(log groups)
      responses:
        "204": {description: The group has no profile now.}
        default: {$ref: "#/components/responses/Problem"}

components:
  responses:
    GroupProfile:
      description: The group's profile.
      content:
        application/json:
          schema:
            type: object
            additionalProperties: false
            required: [group, profile]
            properties:
              group: {$ref: "#/components/schemas/ID"}
              profile: {$ref: "#/components/schemas/Profile"}
