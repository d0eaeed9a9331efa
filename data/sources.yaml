# Where each UCI file lies, and how it becomes a table. The last column is the label.
# `archive` is under static/public/, and `path` is the older address, under `uci_url`.
breast:
  archive: 15/breast+cancer+wisconsin+original.zip
  path: breast-cancer-wisconsin/breast-cancer-wisconsin.data
  sha256: 402c585309c399237740f635ef9919dc512cca12cbeb20de5e563a4593f22b64
  columns: [id, clump_thickness, cell_size, cell_shape, adhesion, epithelial_size, bare_nuclei,
            chromatin, nucleoli, mitoses, class]
  target: [4]
liver:
  archive: 60/liver+disorders.zip
  path: liver-disorders/bupa.data
  sha256: a166a3e7a6f4dc41aaaedc59a107e57d8adcaeb8821f0873d756982f1ea74c92
  columns: [mcv, alkphos, sgpt, sgot, gammagt, drinks, selector]
  target: [1]
heart:
  archive: 45/heart+disease.zip
  path: heart-disease/processed.cleveland.data
  sha256: a74b7efa387bc9d108d7d0115d831fe9b414b29ae7124f331b622b4efa0427c8
  columns: [age, sex, cp, trestbps, chol, fbs, restecg, thalach, exang, oldpeak, slope, ca, thal, num]
  target: [1, 2, 3, 4]
