repositories: [docker.io/jenkins/jenkins]

sources:
  - https://github.com/jenkinsci/docker/blob/master/jenkins.sh
  - https://github.com/jenkinsci/docker/blob/master/debian/Dockerfile
user: jenkins
account: {name: jenkins, uid: 1000, gid: 1000}
entrypoint: [/usr/local/bin/jenkins.sh]
env: {JENKINS_HOME: /var/jenkins_home}
volumes: [/var/jenkins_home]
dirs: {/var/jenkins_home: jenkins 755}

programs: [jenkins.sh]
settings:
  port: {args: [--httpPort], default: "8080"}
  other: {operand: ['[^\-]*']}
needs:
  - writes: ${JENKINS_HOME}
  - writes: /tmp
    unless:
      setting: [other]
      env: [JAVA_OPTS=*java.io.tmpdir*, JENKINS_JAVA_OPTS=*java.io.tmpdir*, JAVA_TOOL_OPTIONS=*java.io.tmpdir*]
  - {listens: "${port}", unless: {setting: [other], env: [JENKINS_OPTS=*httpPort*]}}
  - listens: that for agents
