package waystone

import (
	"context"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/gen/waystone/v1/waystonev1connect"
)

// Credentials get a new token. Write your own to ask your studio's server for one; the session may
// then be nil. They may use the account service that they are given, but not the [Client].
type Credentials func(ctx context.Context, account waystonev1connect.AccountServiceClient) (token string, session *pb.Session, err error)

// Device signs in by a device id, and makes the account on first use. Whoever knows the id holds the
// account, so make it with [crypto/rand.Text] and keep it on the device.
func Device(id string) Credentials {
	return func(ctx context.Context, account waystonev1connect.AccountServiceClient) (string, *pb.Session, error) {
		reply, err := account.SignIn(ctx, &pb.SignInRequest{DeviceId: id})
		return reply.GetToken(), reply.GetSession(), err
	}
}

// Email signs in to the account that has an email and a password.
func Email(email, password string) Credentials {
	return func(ctx context.Context, account waystonev1connect.AccountServiceClient) (string, *pb.Session, error) {
		reply, err := account.SignInEmail(ctx, &pb.SignInEmailRequest{Email: email, Password: password})
		return reply.GetToken(), reply.GetSession(), err
	}
}

// IDToken signs in with an ID token of an OpenID Connect issuer that the server trusts. Those expire
// soon, so it asks for one at each sign-in.
func IDToken(get func(context.Context) (string, error)) Credentials {
	return func(ctx context.Context, account waystonev1connect.AccountServiceClient) (string, *pb.Session, error) {
		idToken, err := get(ctx)
		if err != nil {
			return "", nil, err
		}
		reply, err := account.SignInIdToken(ctx, &pb.SignInIdTokenRequest{IdToken: idToken})
		return reply.GetToken(), reply.GetSession(), err
	}
}
