package webhook_test

import (
	"net/netip"
	"strings"
	"testing"

	"github.com/waystone-games/waystone/internal/webhook"
)

// Nothing here dials: the guard is a function of the address.
func TestOnlyPublicAddressesPass(t *testing.T) {
	const (
		public = "8.8.8.8 100.63.255.255 100.128.0.0 172.15.255.255 172.32.0.0 198.20.0.0 223.255.255.255 ::ffff:8.8.8.8 2600::1 2001:200::1 64:ff9b::808:808"
		others = `0.0.0.0 0.1.2.3 10.0.0.1 100.64.0.1 127.0.0.1 127.255.0.9 169.254.1.1 172.16.0.1 172.31.255.255 192.0.0.8 192.0.2.1 192.168.1.1
			198.18.0.1 198.51.100.1 203.0.113.1 224.0.0.1 240.0.0.1 255.255.255.255
			:: ::1 ::10.0.0.1 ::ffff:127.0.0.1 ::ffff:10.0.0.1 64:ff9b::a00:1 64:ff9b:1::1 100::1 2001::1 2001:db8::1 2001:db8::1%eth0 2002:a00:1::1
			fc00::1 fd12::1 fe80::1 fe80::1%eth0 fec0::1 ff02::1`
	)
	for list, want := range map[string]bool{public: true, others: false} {
		for text := range strings.FieldsSeq(list) {
			if err := (webhook.Guard{}).CheckAddress(netip.MustParseAddr(text)); (err == nil) != want {
				t.Errorf("%s: got %v", text, err)
			}
		}
	}
}

func TestURLs(t *testing.T) {
	guard := webhook.Guard{netip.MustParsePrefix("10.2.0.0/16")}
	for url, problem := range map[string]string{
		"https://example.com/hooks?a=b": "",
		"HTTP://10.2.3.4:8080":          "",
		"http://[::ffff:10.2.3.4]":      "",
		"http://10.3.0.1":               "--webhook-allow",
		"http://LocalHost./x":           "--webhook-allow",
		"http://shop.localhost":         "--webhook-allow",
		"http://[::1]:80":               "--webhook-allow",
		"example.com/hooks":             "whole URL",
		"ftp://example.com":             "whole URL",
		"https://":                      "whole URL",
		"https://example.com/a b":       "whole URL",
		"https://example.com/\x00":      "whole URL",
		"https://example.com/#\x00":     "whole URL",
		"https://example.com:65536":     "port",
		"https://ada:pw@example.com":    "password",
	} {
		if err := guard.CheckURL(url); (err == nil) != (problem == "") || err != nil && !strings.Contains(err.Error(), problem) {
			t.Errorf("%q: got %v, want %q", url, err, problem)
		}
	}
}
