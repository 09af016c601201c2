# What the model knows of programs by their names, besides the tools that it follows in code.

# These write no file, whatever their arguments.
# Source: each one's manual page.
observers: [
  base64, cmp, cut, date, df, diff, dig, du, envsubst, expr, getent, grep, head, hostname, jq, md5sum, mountpoint, nc,
  nproc, nslookup, od, pg_isready, ping, printenv, ps, readlink, realpath, seq, sha1sum, sha256sum, sha512sum, stat,
  sync, sysctl, tail, tr, uptime, wc, whoami]

# These write no file either, and the model knows more of what they do.
# Source: each one's manual page.
readers: [cat, echo, id, ls, sleep, test, uname, which]

# These fail without the file that their only operand names.
# Source: each one's manual page.
fileReaders: [head, md5sum, sha256sum, stat, wc]

# These run their arguments as a child, and reap orphans. Each has the options that change nothing else.
# Sources: https://github.com/krallin/tini, https://github.com/Yelp/dumb-init, https://github.com/openSUSE/catatonit
inits:
  tini: &tini [-g, -s, -v]
  tini-static: *tini
  dumb-init: [-v, --single-child]
  catatonit: [-g]

# These take USER[:GROUP] and a command, set the groups and the user, and execute the command.
# Sources: https://github.com/tianon/gosu, https://github.com/ncopa/su-exec, and setuidgid of daemontools and s6.
stepDowns: [gosu, su-exec, setuidgid, s6-setuidgid]

# These may run a command as another user, in ways that the model does not follow.
# Source: each one's manual page.
otherUserChangers: [capsh, chpst, doas, s6-applyuidgid, start-stop-daemon]

# These change /etc/passwd or /etc/group.
# Source: the manual pages of shadow-utils and of Debian's adduser; BusyBox has those that start with add and del.
accountTools: [addgroup, adduser, delgroup, deluser, groupadd, groupdel, groupmod, useradd, userdel, usermod]

# These cannot start without the file that their first operand names, if it has the ending.
# Options that match the pattern may come before it. A version at the end of the name, as in python3.12, is ignored.
# Source: each one's manual page.
interpreters:
  java: {ending: .jar, options: '^-(jar|server|ea|[DX].+)$'}
  node: {ending: .js}
  perl: {ending: .pl}
  php: {ending: .php}
  python: {ending: .py, options: '^-[uBO]+$'}
  ruby: {ending: .rb}

# BusyBox has an applet for each program that the model knows, but for these.
# Source: busybox --list
notInBusyBox: [apk, apt, apt-get, curl, dig, dnf, envsubst, git, jq, microdnf, pg_isready, yum, zypper]

# BusyBox's wget leaves TLS to one of these, if it is there.
# Source: networking/wget.c of BusyBox, and Alpine's ssl_client package.
tlsHelpers: [ssl_client, openssl]

# These commands of git change the work tree that they run in, and nothing else.
# Source: each one's manual page.
gitUpdates: [checkout, fetch, pull, reset, submodule, switch]

# A package puts its files below these.
# Source: the Filesystem Hierarchy Standard 3.0
packageDirectories: [/bin, /etc, /lib, /opt, /sbin, /usr, /var]

# A POSIX shell exits when one of these fails.
# Source: what bash lists with enable -s.
specialBuiltins: [":", ., break, continue, eval, exec, exit, return, set, shift, trap, unset]

# These change the shell in ways that the model does not follow.
# Source: bash(1), "Shell builtin commands"
unfollowedBuiltins: [
  alias, builtin, caller, compgen, complete, declare, disown, enable, fg, history, let, mapfile, popd, pushd,
  readarray, typeset, unalias]

# A shell or the runtime may set these by itself, as bash does every name that starts with BASH.
# Source: bash(1), "Shell variables", and dash(1), "Environment"
shellVariables: [
  _, DIRSTACK, EPOCHREALTIME, EPOCHSECONDS, EUID, FUNCNAME, GROUPS, HISTCMD, HOME, HOSTNAME, HOSTTYPE, LINENO, MACHTYPE,
  OLDPWD, OPTARG, OPTERR, OPTIND, OSTYPE, PATH, PIPESTATUS, PPID, PS1, PS2, PS4, RANDOM, SECONDS, SHELL, SHELLOPTS,
  SHLVL, SRANDOM, TERM, UID]
