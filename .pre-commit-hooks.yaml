- id: refactor
  name: refactor check
  description: Finds what wastes the context window of Moveworks Agent Studio plugins.
  language: python
  entry: refactor check
  # A change to a sample or a compound action can give another file a finding.
  pass_filenames: false
  files: \.(ya?ml|json|toml)$
- id: refactor-test
  name: refactor test
  description: Plays the tests of Moveworks Agent Studio plugins on their samples.
  language: python
  entry: refactor test
  pass_filenames: false
  files: \.(ya?ml|json|toml)$
