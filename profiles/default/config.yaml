# Snakemake reads this file on every run. It gives all cores, the short log, a quick scheduler and reruns
# of incomplete jobs, each unless a profile of your own decides it. Options that you add here count too.
__use_yte__: true
__definitions__:
  - from online_perceptron.runner.launch import defaults
?for option, value in defaults().items():
  ?option: ?value
