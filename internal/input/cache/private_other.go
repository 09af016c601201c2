//go:build !unix

package cache

// makePrivate relies on the access list that dir inherits from the user's cache folder.
func makePrivate(string) error { return nil }
