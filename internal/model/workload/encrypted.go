package workload

import (
	"strings"

	"github.com/podmend/podmend/internal/manifest"
)

// sopsKey is where SOPS keeps its own data in each document of a file.
const sopsKey = "sops"

// IsEncrypted reports whether a resource is from a file that SOPS has encrypted. Its values may all be
// plain, but the file's checksum covers those too, so that after any edit it no longer decrypts.
func IsEncrypted(r *manifest.Resource) bool {
	return r.Root().Has(sopsKey)
}

// CiphertextStart begins each value that SOPS has encrypted.
const CiphertextStart = "ENC["

// IsCiphertext reports whether SOPS has put a text in the place of a value.
func IsCiphertext(text string) bool {
	return strings.HasPrefix(text, CiphertextStart)
}

// hidesValues reports whether SOPS has encrypted any of a resource's own values.
func hidesValues(r *manifest.Resource) bool {
	if !IsEncrypted(r) {
		return false
	}
	for key, value := range r.Root().Unplaced().Entries() {
		if key != sopsKey && holdsCiphertext(value) {
			return true
		}
	}
	return false
}

func holdsCiphertext(v manifest.Value) bool {
	for child := range v.Children() {
		if holdsCiphertext(child) {
			return true
		}
	}
	return IsCiphertext(v.Text())
}
