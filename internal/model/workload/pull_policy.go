package workload

// NeverPulls reports whether the container runs only an image that its node has already.
func (c *Container) NeverPulls() bool { return c.Field.TextOf("imagePullPolicy") == "Never" }
