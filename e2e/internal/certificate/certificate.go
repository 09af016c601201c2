// Package certificate makes self-signed certificates for loopback servers.
package certificate

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"net"
	"os"
	"path/filepath"
	"time"
)

// Identity is a certificate that is its own authority, and its key.
type Identity struct {
	Pair              tls.Certificate
	PEM               string // the certificate
	CertFile, KeyFile string
}

// New makes an identity for 127.0.0.1 and the host names, and saves it in dir.
func New(dir string, hosts ...string) (Identity, error) {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		return Identity{}, err
	}
	template := &x509.Certificate{
		Subject:               pkix.Name{CommonName: filepath.Base(dir)},
		NotBefore:             time.Now().Add(-time.Hour),
		NotAfter:              time.Now().Add(24 * time.Hour),
		IsCA:                  true,
		BasicConstraintsValid: true,
		DNSNames:              hosts,
		IPAddresses:           []net.IP{net.IPv4(127, 0, 0, 1)},
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return Identity{}, err
	}
	identity := Identity{
		Pair:     tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key},
		PEM:      string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})),
		CertFile: filepath.Join(dir, "tls.crt"),
		KeyFile:  filepath.Join(dir, "tls.key"),
	}
	keyPEM := pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})
	return identity, errors.Join(
		os.MkdirAll(dir, 0o755),
		os.WriteFile(identity.CertFile, []byte(identity.PEM), 0o644),
		os.WriteFile(identity.KeyFile, keyPEM, 0o600))
}
