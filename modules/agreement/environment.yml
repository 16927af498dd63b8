# `make lock` writes this from containers/images/maps.txt.
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - pip:
      - bioframe==0.8.0
      - cooler==0.11.0
      - formulaic==1.2.2
      - h5py==3.16.0
      - hdf5plugin==7.1.0
      - hictkpy==1.3.0
      - numba==0.68.1
      - numpy==2.4.6
      - pandas==3.1.2
      - pyarrow==27.0.0
      - pybigtools==0.3.0
      - pydantic==2.14.4
      - rich==15.0.0
      - scipy==1.17.1
      - typer==0.30.3
      - zlib-ng==1.1.0
