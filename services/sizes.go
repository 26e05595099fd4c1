package services

import (
	"strings"

	rpc "github.com/waystone-games/waystone/gen/waystone/v1/waystonev1connect"
)

const (
	maxHeaderBytes  = 64 << 10
	maxRequestBytes = 16 << 10
	maxStorageBytes = 1 << 20
	// A document may hold 1 MiB, and JSON may spend six bytes on each of them.
	// A picture or a table may hold 8 MiB and a zip 32, and JSON spends a third more on them.
	maxAuthoringBytes = 12 << 20
	maxZipBytes       = 44 << 20
	// maxBodyBytes is how much of a request that is too large is discarded, for its sender to hear why.
	maxBodyBytes = 64 << 20
)

// maxBytes returns how large an RPC's request may be.
func maxBytes(procedure string) int {
	switch {
	case procedure == rpc.AuthoringServiceCreatePackProcedure, procedure == rpc.AuthoringServiceImportLevelsProcedure:
		return maxZipBytes
	case strings.HasPrefix(procedure, "/"+rpc.AuthoringServiceName+"/"), procedure == rpc.AdminServiceCreateSendProcedure:
		return maxAuthoringBytes
	case strings.HasPrefix(procedure, "/"+rpc.StorageServiceName+"/"):
		return maxStorageBytes
	}
	return maxRequestBytes
}
