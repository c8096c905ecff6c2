- id: sapwood-check
  name: sapwood check
  description: Report what CPython 3.14 would refuse or warn of.
  entry: sapwood check
  language: python
  types_or: [python, pyi]
  require_serial: true

- id: sapwood-rules
  name: sapwood find
  description: Fail if a rule of a rule file matches.
  entry: sapwood find --check
  args: [--rules, sapwood.toml]
  language: python
  types_or: [python, pyi]
  require_serial: true

- id: sapwood-rewrite
  name: sapwood rewrite
  description: Apply the replacements of a rule file.
  entry: sapwood rewrite --write
  args: [--rules, sapwood.toml]
  language: python
  types_or: [python, pyi]
  require_serial: true
