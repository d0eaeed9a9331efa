# Check a table with `ocgp check FILE --rules THIS_FILE`.
# Delete a rule, add one, or give one an exception, as in `unless: status = "waived"`.
version: 1
rules:
  - expression: cash = 1.1 * net  # holds in all 250 rows
    rounding: decimals
  - expression: freight = kg * rate  # holds in all 250 rows
    rounding: decimals
  - expressions:  # holds in all 250 rows
      east: duty = 0.13 * net
      south: duty = 0.2 * net
      north: duty = 0.075 * net
    by: zone
    rounding: result
    rounded_to: 0.01
  - key: [zone]  # holds in all 250 rows
    gives: fee
    values:
      - [east, 4]
      - [south, 2.25]
      - [north, 1.5]
  - unique: [ref]  # holds in all 250 rows
  - expression: came >= sent  # holds in all 250 rows
  - shape: {column: ref, forms: [A99999], lenient: true}  # holds in all 250 rows

  # The rest say what each column is like.
  - not_negative: {net: 0, kg: 3.1, rate: 2.58}  # each holds in all 250 rows; it may fall below 0 by its margin
  - number: [fee, net, duty, kg, rate, freight, cash]  # each holds in all 250 rows
  - date: [sent, came]  # each holds in all 250 rows
  - spelling: {column: zone, values: [east, south, north], lenient: true}  # holds in all 250 rows
  - shape: {column: zone, forms: [a word], lenient: true}  # holds in all 250 rows
  - not_null: [ref, zone, fee, net, duty, kg, rate, freight, sent, came, cash]  # each holds in all 250 rows
  - not_constant: [ref, zone, fee, net, duty, kg, rate, freight, cash]  # each holds in all 250 rows
    min_rows: 20
  - not_far: {column: fee, usual: [1.5, 4.0], limits: [-48.5, 54.0], middle: [1.5, 4.0]}  # holds in all 250 rows
  - not_far: {column: net, usual: [10.17, 895.82], limits: [0.0, 3583.28], also: [-875.48, 0.0]}  # holds in all 250 rows
  - not_far: {column: kg, usual: [1.01, 29.91], limits: [0.0156, 74.775], middle: [3.1045, 28.921], also: [-27.89, 0.0]}  # holds in all 250 rows
  - not_far: {column: rate, usual: [2.03, 9.0], limits: [0.437, 22.5], middle: [2.5845, 8.551], also: [-4.94, 0.0]}  # holds in all 250 rows
  - not_far: {column: sent, usual: ['2023', '2023'], limits: ['2020', '2027']}  # holds in all 250 rows
  - not_far: {column: came, usual: ['2023', '2023'], limits: ['2020', '2027']}  # holds in all 250 rows
  - not_far: {column: came, usual: [0.0, 8.0], limits: [-182.6, 190.6], per: sent}  # holds in all 250 rows

# Once it is edited, ocgp never overwrites this file (2b0df42b).
