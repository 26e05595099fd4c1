package store

import (
	"database/sql/driver"
	"errors"
	"io"
	"net"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/waystone-games/waystone/ent"
)

var errMalformedURL = errors.New("the database URL is malformed: write postgres://USER:PASSWORD@HOST:PORT/NAME, with any special characters percent-encoded")

// SQLSTATE codes.
const (
	duplicate    = "23505"
	readOnly     = "25006"
	idleTooLong  = "25P03"
	lockTimedOut = "55P03"
)

// transientCodes also has the classes for a lost connection, a deadlock, a lack of resources and
// a server that is shutting down.
var transientCodes = []string{readOnly, idleTooLong, lockTimedOut, "08", "40", "53", "57"}

// Transient reports whether the same call may succeed if it is made again.
func Transient(err error) bool {
	if _, ok := errors.AsType[*pgconn.ConnectError](err); ok {
		return true
	}
	if refused, ok := errors.AsType[*pgconn.PgError](err); ok {
		return slices.ContainsFunc(transientCodes, func(prefix string) bool { return strings.HasPrefix(refused.Code, prefix) })
	}
	_, network := errors.AsType[net.Error](err)
	return network || pgconn.SafeToRetry(err) || errors.Is(err, driver.ErrBadConn) || errors.Is(err, pgconn.ErrConnClosed) ||
		errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
}

// rootCause unwraps a failure to connect, which pgx reports once for each address that it tried.
func rootCause(err error) error {
	if refused, ok := errors.AsType[*pgconn.PgError](err); ok {
		return errors.New(refused.Message)
	}
	if failed, ok := errors.AsType[net.Error](err); ok {
		return failed
	}
	return err
}

// missing replaces ent's not-found error with a refusal, and leaves any other as it is.
func missing(err, refusal error) error {
	if ent.IsNotFound(err) {
		return refusal
	}
	return err
}

func hasCode(err error, code string) bool {
	refused, ok := errors.AsType[*pgconn.PgError](err)
	return ok && refused.Code == code
}
