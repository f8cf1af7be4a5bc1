# conda env create --file environment.yml && conda activate online-perceptron
name: online-perceptron
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  # Snakemake is not on conda-forge. The rest come by pip too, to be the same builds as with uv.
  - pip:
      - cloudpickle==3.1.3
      - contourpy==1.3.3
      - fonttools==4.69.1
      - jinja2==3.1.6
      - llvmlite==0.50.0
      - loky==3.7.0
      - matplotlib==3.11.2
      - numba==0.68.1
      - numpy==2.4.6
      - pandas==3.1.2
      - pillow==13.0.0
      - pydantic==2.14.4
      - pygments==2.21.1
      - pyyaml==6.0.5
      - scipy==1.17.1
      - snakemake==9.27.2
      - snakemake-executor-plugin-slurm==2.8.0
      - threadpoolctl==3.8.0
      - tqdm==4.70.2
      - typst==0.15.2
      - --editable .
