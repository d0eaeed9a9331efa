# Check a table with `ocgp check FILE --rules THIS_FILE`.
# Delete a rule, add one, or give one an exception, as in `unless: status = "waived"`.
version: 1
rules:
  - expression: tax = 0.2 * net  # holds in all 700 rows
    rounding: result
  - expression: total = net + tax  # holds in all 700 rows
    rounding: result
  - key: [customer]  # holds in all 653 rows
    gives: born
    variants: 0.05
  - key: [customer]  # holds in all 653 rows
    gives: city
    variants: 0.05
  - key: [city]  # holds in all 700 rows
    gives: country
    values:
      - [Lisbon, Portugal]
      - [Seville, Spain]
      - [Porto, Portugal]
      - [Paris, France]
      - [Nantes, France]
      - [Madrid, Spain]
  - key: [born]  # holds in all 653 rows
    gives: customer
    variants: 0.05
  - expression: shipped >= ordered  # holds in all 700 rows
  - unique: [order_id]  # holds in all 700 rows
  - shape: {column: order_id, forms: [A-99999]}  # holds in all 700 rows
  - shape: {column: customer, forms: [A9999]}  # holds in all 700 rows

  # The rest say what each column is like.
  - not_negative: {year: 0, net: 15.39}  # each holds in all 700 rows; it may fall below 0 by its margin
  - date: [born, ordered, shipped]  # each holds in all 700 rows
  - number: [year, kg, net, tax, total]  # each holds in all 700 rows
  - spelling: {column: customer, reach: style, most: 16.0}  # holds in all 700 rows
  - spelling: {column: city, values: [Lisbon, Seville, Porto, Paris, Nantes, Madrid], most: 16.0}  # holds in all 700 rows
  - spelling: {column: country, values: [Portugal, Spain, France], most: 16.0}  # holds in all 700 rows
  - shape: [city, country]  # each holds in all 700 rows
    forms: [a word]
  - not_far: {column: year, usual: [2021.0, 2024.0], limits: [1961.0, 2084.0], middle: [2021.0, 2024.0]}  # holds in all 700 rows
  - not_far: {column: kg, usual: [-999.0, 28.5], limits: [-1.0e+300, 71.25]}  # holds in all 700 rows
  - not_far: {column: net, usual: [10.02, 89.96], limits: [4.008, 224.89999999999998], middle: [15.3855, 84.74399999999999]}  # holds in all 700 rows
  - not_far: {column: born, usual: ['1950-01-01T00:00:00.000000', '1987-01-01T00:00:00.000000'], limits: ['1838-12-29T00:00:00.000000', '2099-06-18T00:00:00.000000']}  # holds in all 700 rows
  - not_far: {column: ordered, usual: ['2024-01-01T00:00:00.000000', '2024-01-01T00:00:00.000000'], limits: ['2021-07-27T00:00:00.000000', '2027-04-02T00:00:00.000000']}  # holds in all 700 rows
  - not_far: {column: shipped, usual: ['2024-01-01T00:00:00.000000', '2024-01-01T00:00:00.000000'], limits: ['2021-07-27T00:00:00.000000', '2027-04-22T00:00:00.000000']}  # holds in all 700 rows
  - not_far: {column: shipped, usual: [0.0, 8.0], limits: [-182.5, 190.5], per: ordered}  # holds in all 700 rows

# Once it is edited, ocgp never overwrites this file (3511bd31).
