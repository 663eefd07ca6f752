name: battlebook
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - altair>=6.0
  - anywidget>=0.9.18
  - ipywidgets>=8.1.5
  - jupyterlab>=4.4
  - nbval>=0.11
  - numba>=0.61
  - pandas>=2.2.3
  - pytest>=8.3
  - pip
  - pip:
      - .[test]
