package main

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"google.golang.org/grpc"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/throng"
)

// sendPlayers is how many a send is for, besides the crowd.
const sendPlayers = 100_000

func (c *crowd) choreNamed(ctx context.Context, name, databaseURL string) (chore, error) {
	conn := c.players[0].conn
	switch name {
	case "diff":
		return diffing(conn), nil
	case "send":
		db, err := pgx.Connect(ctx, databaseURL)
		if err != nil {
			return nil, err
		}
		defer func() { _ = db.Close(ctx) }()
		if err := throng.Copy(ctx, db, c.players[0].character.GetId(), sendPlayers); err != nil {
			return nil, err
		}
		_, err = db.Exec(ctx, "CHECKPOINT") // Or writing the copies out would slow the round that is meant to be quiet.
		return sending(conn), err
	}
	return nil, fmt.Errorf("-beside takes diff or send, not %q", name)
}

// diffing asks for the default balance diff, each time on seeds that the lab has not kept.
func diffing(conn *grpc.ClientConn) chore {
	var seed int64
	return func(ctx context.Context) error {
		seed += 1000
		stream, err := pb.NewLabServiceClient(conn).CompareBalance(ctx, &pb.CompareBalanceRequest{
			PackId: packID, Plan: &pb.LabPlan{Seed: &seed}, Settings: map[string]float64{"realm.monsterStatMultiplier": 1.1},
		})
		for reply := new(pb.CompareBalanceResponse); err == nil && reply.GetComparison() == nil; {
			reply, err = stream.Recv()
		}
		return err
	}
}

// sending gives everyone coin.
func sending(conn *grpc.ClientConn) chore {
	admin := pb.NewAdminServiceClient(conn)
	return func(ctx context.Context) error {
		made, err := admin.CreateSend(ctx, &pb.CreateSendRequest{PackId: packID, Audience: new(pb.Audience), Message: "With our apologies", Bundle: &pb.Bundle{Coin: 50}})
		for send := made.GetSend(); err == nil && send.GetState() == pb.SendState_SEND_STATE_RUNNING; {
			time.Sleep(200 * time.Millisecond)
			var got *pb.GetSendResponse
			got, err = admin.GetSend(ctx, &pb.GetSendRequest{SendId: send.GetId()})
			send = got.GetSend()
		}
		return err
	}
}
