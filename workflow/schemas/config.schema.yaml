$schema: https://json-schema.org/draft/2020-12/schema
description: The study's configuration. config/README.md explains each key.
type: object
additionalProperties: false
properties:
  pathvars: {type: object, additionalProperties: {type: string}}
  datasets: {type: array, items: {type: string}, minItems: 1, uniqueItems: true}
  tables:
    type: object
    propertyNames: {$ref: "#/$defs/name"}
    additionalProperties: {$ref: "#/$defs/table"}
  source: {enum: [bundled, uci]}
  uci_url: {type: string}
  reading: {type: string}
  readings:
    type: object
    propertyNames: {$ref: "#/$defs/name"}
    additionalProperties: {$ref: "#/$defs/choices"}
  split_seed: {type: integer, minimum: 0}
  splits: {$ref: "#/$defs/count"}
  seeds: {$ref: "#/$defs/count"}
  test_sets: {$ref: "#/$defs/several"}
  seeds_per_job: {$ref: "#/$defs/count"}
  gp: {$ref: "#/$defs/gp"}
  paper:
    type: object
    additionalProperties: false
    properties:
      breast: {$ref: "#/$defs/paper"}
      liver: {$ref: "#/$defs/paper"}
      heart: {$ref: "#/$defs/paper"}
  svm:
    type: object
    additionalProperties: false
    properties:
      nus: {type: array, items: {$ref: "#/$defs/share"}, minItems: 1, uniqueItems: true}
      n_neighbors: {$ref: "#/$defs/count"}
  controls:
    type: object
    additionalProperties: false
    properties:
      shuffles: {$ref: "#/$defs/count"}
      degenerate_seeds: {$ref: "#/$defs/count"}
      curve_fractions: {type: array, items: {type: number, exclusiveMinimum: 0}, minItems: 2}
      curve_seeds: {$ref: "#/$defs/count"}
      breast_seeds: {$ref: "#/$defs/count"}
      planted_problems: {$ref: "#/$defs/several"}
  multiverse:
    type: object
    additionalProperties: false
    properties:
      replicas: {$ref: "#/$defs/several"}
      seeds: {$ref: "#/$defs/several"}
      svm_splits: {$ref: "#/$defs/several"}
      mending_splits: {$ref: "#/$defs/several"}
      degenerate_seeds: {$ref: "#/$defs/count"}
      shortlist:
        type: object
        additionalProperties: false
        properties:
          replicas: {$ref: "#/$defs/count"}
          splits: {$ref: "#/$defs/several"}
          seeds: {$ref: "#/$defs/several"}
          further: {type: object, additionalProperties: {$ref: "#/$defs/choices"}}
  fair:
    type: object
    additionalProperties: false
    properties:
      splits: {$ref: "#/$defs/several"}
      seeds: {$ref: "#/$defs/count"}
      baselines:
        type: object
        propertyNames: {$ref: "#/$defs/name"}
        additionalProperties:
          type: [object, "null"]
          additionalProperties: false
          required: [estimator]
          properties:
            estimator: {type: string, pattern: '^\w+(\.\w+)+$'}
            label: {type: string}
            params: {type: object}
            scale: {type: boolean}
      relabelled:
        type: array
        items: {enum: [breast_healthy, heart_healthy, liver_drinks]}
        uniqueItems: true
  noise:
    type: object
    additionalProperties: false
    properties:
      levels: {type: array, items: {type: number, minimum: 0, maximum: 0.3}, minItems: 1, uniqueItems: true}
      repeats: {$ref: "#/$defs/several"}
  adbench_dir: {type: [string, "null"]}
  adbench:
    type: object
    additionalProperties: false
    properties:
      url: {type: string}
      seeds: {$ref: "#/$defs/count"}
      sets:
        anyOf: [{const: all}, {type: array, items: {type: string}, minItems: 1, uniqueItems: true}]
  wrong_cells: {type: object} # detector/benchmarks/ has its defaults and its schema.
  ablations:
    type: object
    additionalProperties: false
    properties:
      seeds: {$ref: "#/$defs/count"}
      planted_problems: {$ref: "#/$defs/several"}
  variants:
    type: object
    propertyNames: {$ref: "#/$defs/name"}
    additionalProperties:
      type: [object, "null"]
      additionalProperties: false
      properties:
        label: {type: string}
        group: {enum: [ablation, reading]}
        seeds: {$ref: "#/$defs/count"}
        gp: {$ref: "#/$defs/gp"}
        choices: {$ref: "#/$defs/choices"}
        scale: {type: boolean}
        outliers:
          type: object
          additionalProperties: false
          properties:
            shape: {enum: [ball, box]}
            margin: {type: number, exclusiveMinimum: 0}

$defs:
  choices: {type: object, additionalProperties: {type: [string, number]}} # The package knows their names.
  name: {type: string, pattern: "^[A-Za-z][A-Za-z0-9_-]*$"}
  count: {type: integer, minimum: 1}
  several: {type: integer, minimum: 2}
  share: {type: number, minimum: 0, maximum: 1}
  columns: {type: array, items: {type: [string, integer]}}
  gp:
    type: object
    additionalProperties: false
    properties:
      population_size: {type: integer, minimum: 4}
      max_pages: {$ref: "#/$defs/count"}
      page_size: {$ref: "#/$defs/count"}
      p_crossover: {$ref: "#/$defs/share"}
      p_mutation: {$ref: "#/$defs/share"}
      p_swap: {$ref: "#/$defs/share"}
      n_registers: {type: integer, minimum: 1, maximum: 32}
      outlier_partition_size: {$ref: "#/$defs/count"}
      n_blocks: {$ref: "#/$defs/count"}
      max_subsets: {$ref: "#/$defs/count"}
      n_tournaments: {type: integer, minimum: 0}
      subset_size: {$ref: "#/$defs/several"}
      n_archives: {$ref: "#/$defs/count"}
      archive_size: {$ref: "#/$defs/count"}
      max_fpr: {$ref: "#/$defs/share"}
      reading:
        type: array
        items:
          enum: [registers_from_inputs, effective_size, overlap_as_share, overlap_with_peers,
                 narrow_cutoffs, global_threshold, single_objective, uniform_sampling,
                 even_cutoffs, corner_knee, flat_accepts_nothing, flat_is_dropped, zero_quotient,
                 unit_quotient, register_operands, extra_outliers, all_subsets, summed_weights,
                 keep_tied_targets, clones_compete, unscaled_crowding, written_duplicates,
                 band_duplicates, flat_is_removed, ordered_partitions, refit_gaussian,
                 region_count, overlap_across_archives, no_overlap, lower_cap, higher_cap]
  paper:
    type: object
    additionalProperties: false
    properties:
      n_archives: {$ref: "#/$defs/count"}
      n_outliers: {$ref: "#/$defs/count"}
      nu_step: {type: number, exclusiveMinimum: 0}
  table:
    type: object
    additionalProperties: false
    required: [path, label, target]
    properties:
      path: {type: string}
      label: {type: [string, integer]}
      target:
        type: [array, string, number, boolean]
        items: {type: [string, number, boolean]}
        minItems: 1
      drop: {$ref: "#/$defs/columns"}
      categorical: {$ref: "#/$defs/columns"}
      names: {$ref: "#/$defs/columns"}
      sep: {type: string, minLength: 1, maxLength: 1}
      decimal: {enum: [".", ","]}
      thousands: {type: string, minLength: 1, maxLength: 1}
      encoding: {type: string}
      header_line: {$ref: "#/$defs/count"}
      sheet: {type: [string, integer]}
      na_values: {type: array, items: {type: [string, number]}}
      seeds: {$ref: "#/$defs/count"}
      max_targets: {$ref: "#/$defs/several"}
      n_archives: {$ref: "#/$defs/count"}
      n_outliers: {$ref: "#/$defs/count"}
      nu_step: {type: number, exclusiveMinimum: 0}
