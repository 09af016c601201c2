# Where an image keeps its programs and libraries. An operator mounts nothing over these, unless its resource names the path.
# Source: hier(7), with the lib64 directories of 64-bit systems.
programs: [/bin, /sbin, /lib, /lib64, /usr/bin, /usr/sbin, /usr/lib, /usr/lib64, /usr/local/bin, /usr/local/sbin]

# Where a runtime or device plugin adds a driver's programs, libraries and settings.
# Source: https://github.com/NVIDIA/nvidia-container-toolkit
drivers: [/etc, /lib, /lib64, /opt, /usr/bin, /usr/lib, /usr/lib64, /usr/local, /usr/local/bin, /usr/share]

# The annotations by which a pod asks the runtime for a device, and so for its driver.
# Source: https://github.com/cncf-tags/container-device-interface
deviceAnnotations: [cdi.k8s.io/*]
