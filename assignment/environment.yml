# conda env create -f environment.yml
name: kmeans
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.14
  - jupyterlab>=4
  - ipywidgets>=8  # 7.7 works too, but only with JupyterLab 3
  - numpy>=1.26
  - scipy>=1.11
  - matplotlib-base>=3.8
  - pillow>=10.1
  # For submit(): running the notebooks, reading the worksheet, and making PDFs without LaTeX.
  - nbconvert-core>=7.6
  - mistune>=3
  - nh3>=0.2.18
  - openpyxl>=3.1
  - pip
  - pip:
      - pypandoc_binary>=1.17
      - typst>=0.14.8
