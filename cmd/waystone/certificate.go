package main

import (
	"crypto/tls"
	"fmt"
	"log/slog"
	"os"
	"sync"
)

// A certificate is read again by the first handshake after its files have changed.
type certificate struct {
	certFile, keyFile string
	log               *slog.Logger

	mu      sync.Mutex
	stamp   string
	current *tls.Certificate
}

func loadCertificate(certFile, keyFile string, log *slog.Logger) (*tls.Config, error) {
	c := &certificate{certFile: certFile, keyFile: keyFile, log: log}
	if err := c.refresh(); err != nil {
		return nil, fmt.Errorf("%w; --tls-cert and --tls-key must be PEM files that belong together", err)
	}
	return &tls.Config{GetCertificate: c.get}, nil
}

// get keeps the last sound pair, since the two files are seldom replaced at the same instant.
func (c *certificate) get(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.refresh(); err != nil {
		c.log.Warn("cannot load the new TLS certificate; the last one stays in use", "error", err)
	}
	return c.current, nil
}

func (c *certificate) refresh() error {
	stamp := fileStamp(c.certFile) + fileStamp(c.keyFile)
	if stamp == c.stamp {
		return nil
	}
	c.stamp = stamp
	pair, err := tls.LoadX509KeyPair(c.certFile, c.keyFile)
	if err == nil {
		c.current = &pair
	}
	return err
}

func fileStamp(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return "missing;"
	}
	return fmt.Sprint(info.Size(), info.Mode(), info.ModTime().UnixNano(), ";")
}
