replicas: 2
command: [/manager, --enable-leader-election]
