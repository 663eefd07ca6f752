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
  - psutil>=6.0
  - pytest>=8.3
  - segno>=1.6.1
  - tornado>=6.5.2
  - pip
  - pip:
      - .[test]
