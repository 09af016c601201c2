resources:
- ../base
labels:
- pairs:
    stage: production
