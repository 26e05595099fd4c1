package gate

import (
	"context"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/role"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/rules/words"
	"github.com/waystone-games/waystone/internal/store"
)

func ruleOf(method protoreflect.MethodDescriptor) *pb.Access {
	rule, _ := proto.GetExtension(method.Options(), pb.E_Access).(*pb.Access)
	return rule
}

// identify ignores the token of a call that is open to anyone, so that a stale one cannot keep
// a client from signing in again. Only a preview's counts there, since it sees another world.
func (g *Gate) identify(ctx context.Context, rule *pb.Access, header http.Header) (who store.Caller, err error) {
	who.Languages = engine.ParseLanguages(header.Get("Accept-Language"))
	token := bearer(header)
	if rule.GetAnyone() && !strings.HasPrefix(token, store.PreviewTokenPrefix) {
		return who, nil
	}
	who.Session, err = g.store.Authenticate(ctx, token)
	switch {
	case rule.GetAnyone() && (err == nil || fault.ReasonOf(err) == pb.Reason_REASON_NOT_SIGNED_IN):
		return who, nil
	case err != nil:
		return who, err
	}
	if err := g.store.CheckBan(who.Session); err != nil && !rule.GetDespiteBan() {
		return who, err
	}
	if asked := header.Get(replayHeader); asked != "" {
		who.ReplayVersion, err = permitReplay(rule, who.Session.Staff, asked)
		return who, err
	}
	return who, permit(rule, who.Session.Staff)
}

// replayHeader asks for a character as it was at a version, or as it is.
const replayHeader = "Waystone-Replay-Version"

func permitReplay(rule *pb.Access, staff *store.Staff, asked string) (version int64, err error) {
	if !rule.GetReplay() {
		return 0, fault.New(pb.Reason_REASON_NOT_ALLOWED, "only a read of a character takes the header {header}", "header", replayHeader)
	}
	if err := permit(&pb.Access{Staff: pb.Role_ROLE_SUPPORT}, staff); err != nil {
		return 0, err
	}
	if asked == "now" {
		return store.Present, nil
	}
	if version, err = strconv.ParseInt(asked, 10, 64); err != nil || version < 1 {
		return 0, fault.Invalid(replayHeader, `must be a version, from 1, or "now"`)
	}
	return version, nil
}

func bearer(header http.Header) string {
	scheme, token, _ := strings.Cut(header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}

// permit takes nil staff for a player.
func permit(rule *pb.Access, staff *store.Staff) error {
	switch needed := rule.GetStaff(); {
	case rule.GetSignedIn(), staff == nil && rule.GetPlayer():
		return nil
	case staff != nil && (role.Includes(staff.Role, needed) || slices.Contains(staff.Scopes, rule.GetScope())):
		return nil
	case rule.GetScope() != pb.Scope_SCOPE_UNSPECIFIED:
		return fault.New(pb.Reason_REASON_NOT_ALLOWED, "this call is for an API key with the {scope} scope, or staff with the {role} role",
			"scope", words.Enum(rule.GetScope()), "role", words.Enum(needed))
	case needed != pb.Role_ROLE_UNSPECIFIED:
		return fault.New(pb.Reason_REASON_NOT_ALLOWED, "this call is for staff with the {role} role", "role", words.Enum(needed))
	case rule.GetPlayer():
		return fault.New(pb.Reason_REASON_NOT_ALLOWED, "this call is for players")
	}
	return fault.New(pb.Reason_REASON_NOT_ALLOWED, "this call is open to nobody")
}
