resources:
  - job.yaml
