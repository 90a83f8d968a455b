# For instructors, on any system. In this folder:
#   conda env create -f environment.yml
#   conda activate kmeans-course
#   kmeans-course demo demo-course
# On a Linux that lacks libseccomp, add: conda install libseccomp
name: kmeans-course
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.14
  - numpy>=1.26
  - scipy>=1.11
  - matplotlib-base>=3.8
  - pillow>=10.1
  - jupyter
  - ipywidgets>=8.1
  - nbgrader>=0.9.5
  - pip
  # This project, with what pyproject.toml lists beyond the above.
  - pip:
      - --editable .[test]
