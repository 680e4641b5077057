# A duplicate has two sides, so each hook reads the whole catalog and takes no file names.
- id: overlap
  name: overlap
  description: Fail if a skill or a scenario is written twice.
  entry: overlap
  language: golang
  pass_filenames: false
  # A bundled file of any type can change the result, and so can a link or a deletion.
  always_run: true

- id: overlap-self-test
  name: overlap --self-test
  description: Fail if the settings have blinded the gate.
  entry: overlap --self-test
  language: golang
  pass_filenames: false
  files: (^|/)(\.overlap(-labels)?\.yaml|\.gitignore)$
