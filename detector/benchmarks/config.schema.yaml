$schema: https://json-schema.org/draft/2020-12/schema
type: object
properties:
  wrong_cells:
    type: object
    additionalProperties: false
    properties:
      seeds: {type: integer, minimum: 1}
      tables: {type: array, items: {type: string, pattern: '^\w[\w.]*/\w[\w.]*$'}, minItems: 1, uniqueItems: true}
      made_up_rows: {type: array, items: {type: integer, minimum: 100, maximum: 100000}, minItems: 1, uniqueItems: true}
      further_tables: {type: array, items: {type: string, pattern: '^\w[\w.]*/\w[\w.]*$'}, uniqueItems: true}
