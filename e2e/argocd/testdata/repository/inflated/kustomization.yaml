namespace: outer
resources: [base]
