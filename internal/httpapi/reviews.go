package httpapi

import (
	"time"

	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/guard"
)

var reviewRoutes = []route{
	on("GET /v1/reviews", access.Admin, listReviews, "board", "limit", "cursor"),
	on("POST /v1/reviews/{review}/approve", access.Admin, approveReview),
	on("POST /v1/reviews/{review}/discard", access.Admin, discardReview),
	on("PUT /v1/boards/{board}/members/{member}", access.Admin, putCorrection, "partition", "period"),
	on("GET /v1/boards/{board}/secret", access.Admin, getSecret),
	on("PUT /v1/boards/{board}/secret", access.Admin, putSecret),
}

func listReviews(r *request) error {
	return sendPage(r, "reviews", asIs, func(cursor string, limit int) ([]guard.Report, string, error) {
		return r.service.Reviews(r.ctx, r.caller, r.query.text("board"), cursor, limit)
	})
}

func approveReview(r *request) error {
	return r.sendValue(r.service.SettleReview(r.ctx, r.caller, string(r.ids[0]), true))
}

func discardReview(r *request) error {
	return r.sendValue(r.service.SettleReview(r.ctx, r.caller, string(r.ids[0]), false))
}

var correctionKeys = []string{"score", "fields", "meta", "reason"}

func putCorrection(r *request) error {
	b, err := r.readBody()
	if err != nil {
		return err
	}
	correction, reason := board.Submission{Member: r.ids[1]}, ""
	b.object("a correction", correctionKeys, func(key string) {
		switch key {
		case "score":
			correction.Score = b.number(key)
		case "fields":
			correction.Fields = b.namedNumbers()
		case "meta":
			correction.Meta = b.meta()
		case "reason":
			reason = string(b.text(key))
		}
	})
	if err := b.finish(); err != nil {
		return err
	}
	if err := r.service.Correct(r.ctx, r.caller, r.address(), correction, reason, &r.receipt); err != nil {
		return err
	}
	return r.sendReceipt(correction.Member)
}

func getSecret(r *request) error { return r.sendSecret(r.service.Secret(r.ctx, r.caller, r.board())) }

var secretKeys = []string{"secret", "overlap"}

func putSecret(r *request) error {
	b, err := r.readBody()
	if err != nil {
		return err
	}
	var secret []byte
	var overlap time.Duration
	b.object("the body", secretKeys, func(key string) {
		if key == "overlap" {
			overlap = b.duration(key, 0, 0)
		} else if secret = b.text(key); secret != nil {
			b.passes(guard.CheckSecret(string(secret))) // an empty one is a mistake, not a wish for a random one
		}
	})
	if err := b.finish(); err != nil {
		return err
	}
	return r.sendSecret(r.service.SetSecret(r.ctx, r.caller, r.board(), string(secret), overlap))
}

func (r *request) sendSecret(secret string, err error) error {
	return r.sendValue(object{"secret": secret}, err)
}
