package generate

import "path"

// composeScripted makes a pod of an image with an entrypoint script. Its author hardens it without having read that.
func (p *draft) composeScripted(s scripted) {
	p.setMain(s.image)
	for _, name := range s.needs {
		if !p.chance(15) {
			p.main.setEnv(p.spell(name), "stand-in")
		}
	}
	for _, name := range s.reads {
		if p.chance(40) {
			p.main.setEnv(name, "1500")
		}
	}
	p.harden()
	p.mountState(s)
	configDir := path.Dir(s.configFile())
	if p.chance(25) {
		p.addObject("ConfigMap", "settings", `data: {config.yaml: "log: debug\n"}`)
		volume := p.addVolume("settings", "configMap: {name: settings}")
		p.main.mount(pick(p.dice, mount{Name: volume, MountPath: configDir}, mount{Name: volume, MountPath: s.configFile(), SubPath: "config.yaml"}))
	}
	switch p.IntN(10) {
	case 0:
		p.main.Command = p.words(s.app, "--verbose")
	case 1:
		p.main.Args = p.words(s.appName(), "--verbose")
	}
}

func (p *draft) harden() {
	own := &p.main.SecurityContext
	if p.chance(35) {
		p.setUser(pick(p.dice, own, &p.spec.SecurityContext))
	}
	own.ReadOnlyRootFilesystem = p.chance(25)
	if p.chance(40) {
		own.Capabilities = raw("%s", pick(p.dice,
			"{drop: [ALL]}", "{drop: [ALL]}", "{drop: [ALL], add: [SETUID, SETGID]}", "{drop: [ALL], add: [CHOWN, SETUID, SETGID]}",
			"{drop: [ALL], add: [CHOWN, DAC_OVERRIDE, FOWNER, SETGID, SETUID, SYS_CHROOT]}", "{drop: [CHOWN]}", "{drop: [NET_RAW, MKNOD]}"))
	}
}

// mountState may give volumes to the application's state and to /tmp.
func (p *draft) mountState(s scripted) {
	switch p.IntN(4) {
	case 0:
		p.main.mount(mount{Name: p.addEmptyDir("state"), MountPath: s.stateDir()})
	case 1:
		p.addObject("PersistentVolumeClaim", "state", "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}")
		p.main.mount(mount{Name: p.addVolume("state", "persistentVolumeClaim: {claimName: state}"), MountPath: s.stateDir()})
		if p.chance(60) {
			p.spec.SecurityContext.FSGroup = new(1000)
		}
	}
	if p.main.SecurityContext.ReadOnlyRootFilesystem && p.chance(60) {
		p.main.mount(mount{Name: p.addEmptyDir("tmp"), MountPath: "/tmp"})
	}
}
