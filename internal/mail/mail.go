// Package mail sends plain text through a studio's SMTP server.
package mail

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	netmail "net/mail"
	"net/url"
	"strconv"
	"strings"
	"time"

	gomail "github.com/wneessen/go-mail"
)

const timeout = 10 * time.Second

// A Sender sends from one address through one server. It is safe for concurrent use.
type Sender struct {
	// Roots, if set, replaces the machine's certificate authorities.
	Roots *x509.CertPool

	host, from string
	options    []gomail.Option
}

// The parser's own errors would quote the password.
var errURL = errors.New("write the server as smtp://USER:PASSWORD@HOST:PORT or smtps://…, with any special characters percent-encoded")

// New returns a sender, and does not connect yet. An smtp:// server must offer STARTTLS unless its URL
// ends in ?tls=off, and an smtps:// one speaks TLS from the start.
func New(serverURL, from string) (*Sender, error) {
	u, err := url.Parse(serverURL)
	if err != nil || u.Hostname() == "" || strings.Trim(u.Path, "/") != "" {
		return nil, errURL
	}
	if _, err := netmail.ParseAddress(from); err != nil {
		return nil, errors.New(`write the sender as an address, such as "My Game <help@example.com>"`)
	}
	security, usualPort, auth := gomail.WithTLSPolicy(gomail.TLSMandatory), "587", gomail.SMTPAuthAutoDiscover
	switch u.Scheme + "?" + u.RawQuery {
	case "smtp?":
	case "smtps?":
		security, usualPort = gomail.WithSSL(), "465"
	case "smtp?tls=off":
		security, usualPort, auth = gomail.WithTLSPolicy(gomail.NoTLS), "25", gomail.SMTPAuthPlain // Which goes only to this machine.
	default:
		return nil, errURL
	}
	port, err := strconv.ParseUint(cmp.Or(u.Port(), usualPort), 10, 16)
	if err != nil || port == 0 {
		return nil, errURL
	}
	s := &Sender{host: u.Hostname(), from: from, options: []gomail.Option{security, gomail.WithPort(int(port)), gomail.WithTimeout(timeout)}}
	if password, _ := u.User.Password(); u.User != nil {
		s.options = append(s.options, gomail.WithSMTPAuth(auth), gomail.WithUsername(u.User.Username()), gomail.WithPassword(password))
	}
	return s, nil
}

// Send returns once the server has taken a message. Its error does not name the recipient, so it may be logged.
func (s *Sender) Send(ctx context.Context, to, subject, text string) error {
	if err := s.send(ctx, to, subject, text); err != nil {
		return errors.New(strings.ReplaceAll(err.Error(), to, "the recipient"))
	}
	return nil
}

func (s *Sender) send(ctx context.Context, to, subject, text string) error {
	m := gomail.NewMsg(gomail.WithNoDefaultUserAgent())
	if err := errors.Join(m.From(s.from), m.To(to)); err != nil {
		return err
	}
	m.Subject(subject)
	m.SetGenHeader("Auto-Submitted", "auto-generated")
	m.SetBodyString(gomail.TypeTextPlain, text)
	trust := gomail.WithTLSConfig(&tls.Config{ServerName: s.host, RootCAs: s.Roots})
	client, err := gomail.NewClient(s.host, append([]gomail.Option{trust}, s.options...)...)
	if err != nil {
		return err
	}
	return client.DialAndSendWithContext(ctx, m)
}
