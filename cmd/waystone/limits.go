package main

import (
	"errors"
	"time"

	"github.com/waystone-games/waystone/internal/rate"
	"github.com/waystone-games/waystone/services"
)

// Of limitFlags, a limit is a rate and a max is a count.
type limitFlags struct {
	AccountLimit  rate.Limit `default:"3000/10s" placeholder:"N/PERIOD" help:"The most calls for one player, or off (default: ${default})."`
	AddressLimit  rate.Limit `default:"100000/10s" placeholder:"N/PERIOD" help:"The most calls from one address, or off (default: ${default})."`
	SignInLimit   rate.Limit `default:"1000/2m" placeholder:"N/PERIOD" help:"The most sign-ins from one address, or off (default: ${default})."`
	PasswordLimit rate.Limit `default:"10/15m" placeholder:"N/PERIOD" help:"The most wrong passwords for one email from one address, or off. All addresses together get five times as many (default: ${default})."`

	MaxCalls     int           `default:"1024" placeholder:"N" help:"The most calls in progress. More are refused at once (default: ${default})."`
	MaxStreams   int           `default:"20000" placeholder:"N" help:"The most open streams and long polls. More are refused at once (default: ${default})."`
	CallTimeout  time.Duration `default:"30s" placeholder:"DURATION" help:"How long a player's call may be worked on. Those of staff and keys get ten times as long (default: ${default})."`
	StallTimeout time.Duration `default:"20s" placeholder:"DURATION" help:"How long a client may take to send its headers, and to send or read each 64 KiB (default: ${default})."`
	DrainDelay   time.Duration `default:"0s" placeholder:"DURATION" help:"How long a server that is told to stop goes on taking calls while /healthz fails (default: ${default})."`
	DrainTimeout time.Duration `default:"10s" placeholder:"DURATION" help:"How long it then waits for the calls in progress (default: ${default})."`
}

func (f limitFlags) Validate() error {
	switch {
	case f.MaxCalls < 1 || f.MaxStreams < 1:
		return errors.New("--max-calls and --max-streams must be at least 1")
	case min(f.CallTimeout, f.StallTimeout) < time.Second || max(f.CallTimeout, f.StallTimeout) > time.Hour:
		return errors.New("--call-timeout and --stall-timeout must be from 1s to 1h")
	case f.DrainDelay < 0 || f.DrainTimeout < 0:
		return errors.New("--drain-delay and --drain-timeout may not be negative")
	}
	return nil
}

func (f limitFlags) limits(proxies []network) services.Limits {
	return services.Limits{
		Account: f.AccountLimit, Address: f.AddressLimit, SignIn: f.SignInLimit, TrustedProxies: prefixes(proxies),
		MaxCalls: f.MaxCalls, MaxStreams: f.MaxStreams, CallTimeout: f.CallTimeout,
	}
}
