package staff

import (
	"slices"

	"github.com/waystone-games/waystone/console/internal/chart"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/lab"
)

// How many of the soonest appointments the home page shows, and of the switches of each pack.
const listedAppointments, listedSwitches = 20, 5

// vitalOf returns the present figure of one of the overview's charts, and the time that it covers.
func vitalOf(now *pb.GetOverviewResponse, chartID string) (figure, when string) {
	switch chartID {
	case "players":
		return chart.Whole(int64(now.GetPlayersOnline())), "in the last five minutes"
	case "actions":
		return lab.Format(now.GetActionsPerSecond(), false), "just now"
	case "faults":
		return chart.Whole(now.GetFaultCount()), "in the last hour"
	}
	return chart.Whole(now.GetRefusalCount()), "in the last hour"
}

func restricted(p *pb.PackOverview) bool {
	c := p.GetControls()
	return c.GetMaintenance() != nil || c.GetClient() != nil || len(c.GetSwitches()) > 0
}

// An appointment is one of some pack's.
type appointment struct {
	*pb.Appointment
	pack *pb.PackOverview
}

func soonest(packs []*pb.PackOverview) (all []appointment) {
	for _, p := range packs {
		for _, a := range p.GetAppointments() {
			all = append(all, appointment{a, p})
		}
	}
	slices.SortStableFunc(all, func(a, b appointment) int { return a.GetTime().AsTime().Compare(b.GetTime().AsTime()) })
	return all[:min(len(all), listedAppointments)]
}

// appointmentWords also has the pack's page that each kind is changed on.
var appointmentWords = map[pb.AppointmentKind]struct{ what, page string }{
	pb.AppointmentKind_APPOINTMENT_KIND_DRAFT_PUBLISHED:     {"A draft goes live", "/releases"},
	pb.AppointmentKind_APPOINTMENT_KIND_MOD_STARTS:          {"A mod starts", "/content/mods"},
	pb.AppointmentKind_APPOINTMENT_KIND_MOD_ENDS:            {"A mod ends", "/content/mods"},
	pb.AppointmentKind_APPOINTMENT_KIND_ANNOUNCEMENT_STARTS: {"An announcement starts", "/controls"},
	pb.AppointmentKind_APPOINTMENT_KIND_ANNOUNCEMENT_ENDS:   {"An announcement ends", "/controls"},
}
