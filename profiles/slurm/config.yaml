executor: slurm
jobs: 100
retries: 2
latency-wait: 60
slurm-init-seconds-before-status-checks: 5
# Small jobs travel 25 to a Slurm job. There they take turns on one core.
group-components: [small=25]
resources: [turns=1]
set-resource-scopes: [turns=local]
# Where your cluster needs them:
# default-resources:
#   slurm_account: my_account
#   slurm_partition: my_partition
