// Package mailtest lends a test an SMTP server on loopback.
package mailtest

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"log"
	"mime/quotedprintable"
	"net"
	"net/http/httptest"
	netmail "net/mail"
	"testing"
	"time"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"

	"github.com/waystone-games/waystone/internal/mail"
)

// Login is the user and password that a [Server] wants, as a URL has them.
const Login = "game:p%40ss%20word"

// Security is how a server keeps mail from being overheard.
type Security int

// The kinds of Security.
const (
	StartTLS Security = iota
	ImplicitTLS
	NoTLS
)

// A Message is one that a server has taken.
type Message struct {
	To     string
	Header netmail.Header
	Text   string
}

// A Server takes mail only from whoever has logged in.
type Server struct {
	Address string
	// Roots vouch for its certificate.
	Roots *x509.CertPool
	Inbox chan Message
}

// New starts a server, and stops it when the test ends.
func New(t testing.TB, security Security) *Server {
	t.Helper()
	donor := httptest.NewTLSServer(nil)
	donor.Close()
	config := &tls.Config{Certificates: donor.TLS.Certificates}
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	s := &Server{listener.Addr().String(), x509.NewCertPool(), make(chan Message, 100)}
	s.Roots.AddCert(donor.Certificate())
	server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return &session{inbox: s.Inbox}, nil }))
	server.ErrorLog, server.AllowInsecureAuth = log.New(io.Discard, "", 0), security == NoTLS
	switch security {
	case StartTLS:
		server.TLSConfig = config
	case ImplicitTLS:
		listener = tls.NewListener(listener, config)
	case NoTLS:
	}
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _ = errors.Join(server.Close(), listener.Close()) })
	return s
}

// Sender returns one that reaches a server with STARTTLS.
func (s *Server) Sender(t testing.TB) *mail.Sender {
	t.Helper()
	sender, err := mail.New("smtp://"+Login+"@"+s.Address, "The Game <help@game.example>")
	if err != nil {
		t.Fatal(err)
	}
	sender.Roots = s.Roots
	return sender
}

// Next waits for a message.
func (s *Server) Next(t testing.TB) Message {
	t.Helper()
	select {
	case m := <-s.Inbox:
		return m
	case <-time.After(time.Minute):
		t.Fatal("no mail came")
		return Message{}
	}
}

type session struct {
	inbox    chan<- Message
	loggedIn bool
	to       string
}

func (*session) AuthMechanisms() []string { return []string{sasl.Plain} }
func (*session) Reset()                   {}
func (*session) Logout() error            { return nil }

func (s *session) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, user, password string) error {
		if s.loggedIn = user == "game" && password == "p@ss word"; !s.loggedIn {
			return smtp.ErrAuthFailed
		}
		return nil
	}), nil
}

func (s *session) Mail(string, *smtp.MailOptions) error {
	if !s.loggedIn {
		return smtp.ErrAuthRequired
	}
	return nil
}

// Rcpt knows everyone but gone@example.com.
func (s *session) Rcpt(to string, _ *smtp.RcptOptions) error {
	if s.to = to; to == "gone@example.com" {
		return &smtp.SMTPError{Code: 550, Message: "no mailbox " + to}
	}
	return nil
}

func (s *session) Data(r io.Reader) error {
	m, err := netmail.ReadMessage(r)
	if err != nil {
		return err
	}
	text, err := io.ReadAll(quotedprintable.NewReader(m.Body))
	s.inbox <- Message{s.to, m.Header, string(text)}
	return err
}
