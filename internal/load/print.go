package load

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
)

// String is a table with a line for each RPC, then the totals and the first error of each.
func (r *Report) String() string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "RPC\tcalls\trefused\tfailed\tp50 ms\tp99 ms\tmax ms") // A builder never fails.
	for _, one := range append(slices.Clip(r.RPCs), RPCReport{RPC: "all", Figures: r.Figures}) {
		_, _ = fmt.Fprintf(table, "%s\t%d\t%d\t%d\t%.1f\t%.1f\t%.1f\n", one.RPC, one.Calls, one.Refused, one.Failed, one.P50Millis, one.P99Millis, one.MaxMillis)
	}
	_ = table.Flush()
	fmt.Fprintf(&text, "\n%.0f calls a second for %.0f s, of which %.0f were durable changes. %d events arrived on streams.\n",
		r.CallsPerSecond, r.Seconds, r.ChangesPerSecond, r.Events)
	for _, one := range r.RPCs {
		if one.FirstError != "" {
			fmt.Fprintf(&text, "%s: %q\n", one.RPC, one.FirstError)
		}
	}
	return text.String()
}
