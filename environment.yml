name: battlebook
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.15
  - pip
  # The libraries and their versions are listed once, in pyproject.toml.
  - pip:
      - .[test]
