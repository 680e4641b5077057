# A duplicate has two sides, so each hook reads the whole catalog and takes no file names.
- id: overlap
  name: overlap
  description: Fail if a skill or a scenario is written twice.
  entry: overlap
  language: golang
  pass_filenames: false
  files: (\.(md|mdx|feature|sh|bash|py|[cm]?[jt]sx?)|\.overlap\.yaml)$

- id: overlap-self-test
  name: overlap --self-test
  description: Fail if the settings have blinded the gate.
  entry: overlap --self-test
  language: golang
  pass_filenames: false
  files: \.overlap\.yaml$
