helm:
  parameters: [{name: from, value: override}]
