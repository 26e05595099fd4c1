// Package role says what each staff role covers, for the API that enforces it and the console
// that hides what would be refused.
package role

import pb "github.com/waystone-games/waystone/gen/waystone/v1"

// Includes reports whether someone who holds one role may do what another may. Nobody has an
// unspecified role.
func Includes(held, needed pb.Role) bool {
	switch {
	case held == pb.Role_ROLE_UNSPECIFIED || needed == pb.Role_ROLE_UNSPECIFIED:
		return false
	case held == needed, held == pb.Role_ROLE_ADMIN, needed == pb.Role_ROLE_VIEWER:
		return true
	}
	return held == pb.Role_ROLE_PUBLISHER && needed == pb.Role_ROLE_EDITOR
}
