- id: podmend
  name: podmend
  description: Find pods that will not start.
  entry: podmend check --allow-empty
  language: golang
  files: \.(ya?ml|json)$
  require_serial: true # files of one app must be judged together
- id: podmend-fix
  name: podmend fix
  description: Repair pods that will not start.
  entry: podmend fix --allow-empty
  language: golang
  files: \.(ya?ml|json)$
  require_serial: true
- id: podmend-since
  name: podmend, on what is new
  description: Find the pods that this commit keeps from starting, in every app that it reaches.
  entry: podmend check --since HEAD
  language: golang
  pass_filenames: false
  always_run: true # a script that a generator reads, or a file that is gone, reaches an app too
