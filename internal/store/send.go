package store

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/google/uuid"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/waystone-games/waystone/ent"
	"github.com/waystone-games/waystone/ent/character"
	"github.com/waystone-games/waystone/ent/recipient"
	"github.com/waystone-games/waystone/ent/send"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack/sheet"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

var errNoSend = fault.New(pb.Reason_REASON_SEND_NOT_FOUND, "there is no such send")

// CreateSend fixes who a send is for, and leaves the rest to [Store.keepSending]. The roster is that of the audience's table, or nil.
func (tx *Tx) CreateSend(ctx context.Context, req *pb.CreateSendRequest, roster *sheet.Roster) (*pb.CreateSendResponse, error) {
	w, err := liveWorld(ctx, tx.db, req.GetPackId())
	if err != nil {
		return nil, err
	}
	if err := tx.checkGoods(ctx, w, req, roster); err != nil {
		return nil, err
	}
	chosen, err := tx.choose(ctx, w, req, roster)
	if err != nil {
		return nil, err
	}
	report := &pb.Send{
		PackId: w.PackID, Message: req.GetMessage(), Bundle: req.GetBundle(), Take: req.GetTake(), Note: req.GetNote(), Audience: chosen.describe(),
		Sender: tx.who.email(), CreateTime: timestamppb.New(tx.store.Now()),
	}
	reply := &pb.CreateSendResponse{Send: report, UnmatchedCount: int32(len(chosen.unmatched))}
	if req.GetValidateOnly() {
		reply.Unmatched = chosen.unmatched[:min(len(chosen.unmatched), unmatchedShown)]
		report.Recipients, report.Coin, err = tx.count(ctx, chosen)
		return reply, err
	}
	if len(chosen.unmatched) > 0 && !req.GetSkipUnmatched() {
		return nil, fault.New(pb.Reason_REASON_AUDIENCE_UNMATCHED, "{count} of the table's rows match nobody in this pack, the first on line {line}",
			"count", strconv.Itoa(len(chosen.unmatched)), "line", fmt.Sprint(chosen.unmatched[0].GetLine()))
	}
	return reply, tx.beginSend(ctx, w, report, chosen)
}

func (tx *Tx) checkGoods(ctx context.Context, w *ent.World, req *pb.CreateSendRequest, roster *sheet.Roster) error {
	goods := new(pb.Bundle)
	proto.Merge(goods, req.GetBundle())
	if roster != nil && roster.HasCoin {
		goods.Coin = 1
	}
	if len(goodsIn(goods)) == 0 && !req.GetTake() {
		return nil
	}
	live, err := tx.store.release(ctx, tx.db, w.ReleaseID)
	if err != nil {
		return err
	}
	return live.Content.CheckBundle(goods)
}

func (tx *Tx) beginSend(ctx context.Context, w *ent.World, report *pb.Send, chosen *audience) error {
	row, err := tx.db.Send.Create().SetWorldID(w.ID).SetEpoch(w.Epoch).SetReport([]byte{}).SetRunning(true).Save(ctx)
	if err != nil {
		return err
	}
	report.Id, report.State = row.ID.String(), pb.SendState_SEND_STATE_RUNNING
	if report.Recipients, report.Coin, err = tx.enlist(ctx, chosen, row.ID); err != nil {
		return err
	}
	if report.GetRecipients() == 0 {
		return fault.New(pb.Reason_REASON_AUDIENCE_UNMATCHED, "this would reach nobody")
	}
	if err := tx.saveSend(ctx, row, report); err != nil {
		return err
	}
	tx.wake(tx.store.sends)
	return tx.audit(ctx, sendEntry(map[bool]string{false: "send", true: "take from many"}[report.GetTake()], report))
}

func sendEntry(action string, report *pb.Send) AuditEntry {
	goods := goodsIn(&pb.Bundle{Items: report.GetBundle().GetItems(), RelicIds: report.GetBundle().GetRelicIds()})
	detail := fmt.Sprintf("%s: %d characters\n%s\n%q\n%s", report.GetAudience(), report.GetRecipients(),
		strings.Join(append(goods, fmt.Sprint(report.GetCoin(), " coin in all")), ", "), report.GetMessage(), report.GetNote())
	return AuditEntry{Action: action, Subject: "send " + report.GetId(), Detail: strings.TrimSpace(detail), PackID: report.GetPackId()}
}

func reportOf(row *ent.Send) (*pb.Send, error) {
	report := new(pb.Send)
	return report, proto.Unmarshal(row.Report, report)
}

func (tx *Tx) saveSend(ctx context.Context, row *ent.Send, report *pb.Send) error {
	running := report.GetState() == pb.SendState_SEND_STATE_RUNNING
	if !running {
		report.EndTime = timestamppb.New(tx.store.Now())
	}
	encoded, err := encode(report)
	if err != nil {
		return err
	}
	return tx.db.Send.UpdateOneID(row.ID).SetReport(encoded).SetRunning(running).Exec(ctx)
}

// CancelSend stops one, unless it is over.
func (tx *Tx) CancelSend(ctx context.Context, id uuid.UUID) (*pb.Send, error) {
	row, err := tx.db.Send.Query().Where(send.ID(id)).ForUpdate().Only(ctx)
	if err != nil {
		return nil, missing(err, errNoSend)
	}
	report, err := reportOf(row)
	if err != nil || !row.Running {
		return report, err
	}
	if _, err := tx.db.Recipient.Delete().Where(recipient.SendID(id), recipient.ProblemIsNil()).Exec(ctx); err != nil {
		return nil, err
	}
	report.State = pb.SendState_SEND_STATE_CANCELED
	if err := tx.saveSend(ctx, row, report); err != nil {
		return nil, err
	}
	return report, tx.audit(ctx, sendEntry("cancel send", report))
}

// Send returns one with its progress.
func (s *Store) Send(ctx context.Context, id uuid.UUID) (*pb.Send, error) {
	row, err := s.db.Send.Get(ctx, id)
	if err != nil {
		return nil, missing(err, errNoSend)
	}
	return reportOf(row)
}

// Sends returns a pack's, newest first, from the one before an id or, if that is zero, from the last.
func (s *Store) Sends(ctx context.Context, packID string, before uuid.UUID, limit int) ([]*pb.Send, error) {
	w, err := liveWorld(ctx, s.db, packID)
	if err != nil {
		return nil, err
	}
	query := s.db.Send.Query().Where(send.WorldID(w.ID))
	if before != uuid.Nil {
		query.Where(send.IDLT(before))
	}
	rows, err := query.Order(ent.Desc(send.FieldID)).Limit(limit).All(ctx)
	reports := make([]*pb.Send, len(rows))
	for i := 0; i < len(rows) && err == nil; i++ {
		reports[i], err = reportOf(rows[i])
	}
	return reports, err
}

// A SendProblem is one with its place in the list.
type SendProblem struct {
	*pb.SendProblem
	Place int
}

// SendProblems returns those after a place.
func (s *Store) SendProblems(ctx context.Context, id uuid.UUID, after, limit int) ([]SendProblem, error) {
	if _, err := s.Send(ctx, id); err != nil {
		return nil, err
	}
	rows, err := s.db.Recipient.Query().Where(recipient.SendID(id), recipient.IDGT(after), recipient.ProblemNotNil()).Order(ent.Asc(recipient.FieldID)).Limit(limit).All(ctx)
	if err != nil {
		return nil, err
	}
	characters, err := s.db.Character.Query().Where(character.IDIn(column(rows, characterOf)...)).Select(character.FieldName).All(ctx)
	names := map[uuid.UUID]string{}
	for _, c := range characters {
		names[c.ID] = c.Name
	}
	return column(rows, func(r *ent.Recipient) SendProblem {
		return SendProblem{&pb.SendProblem{CharacterId: r.CharacterID.String(), Name: names[r.CharacterID], Problem: r.Problem}, r.ID}
	}), err
}

// eraseFromSends leaves the rows that wait, which their send drops when it finds nobody.
func (tx *Tx) eraseFromSends(ctx context.Context, gone *ent.Character) error {
	_, err := tx.db.Recipient.Delete().Where(recipient.CharacterID(gone.ID), recipient.ProblemNotNil()).Exec(ctx)
	return err
}
