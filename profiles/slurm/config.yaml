executor: slurm
jobs: 100
retries: 2
latency-wait: 60
slurm-init-seconds-before-status-checks: 5
slurm-jobname-prefix: perceptron
# Where your cluster needs them:
# default-resources:
#   slurm_account: my_account
#   slurm_partition: my_partition
