package httpapi

import "github.com/laurel/laurel/internal/rewards"

func describeReward(won rewards.Reward) object {
	reward := object{"id": won.ID, "board": won.Board, "rank": won.Rank, "grant": won.Grant, "issued_at": utc(won.IssuedAt), "claimed_at": nil}
	if won.ClaimedAt != 0 {
		reward["claimed_at"] = utc(won.ClaimedAt)
	}
	return with(with(reward, "period", won.Period), "partition", won.Partition)
}

func listRewards(r *request) error {
	return sendPage(r, "rewards", describeReward, func(cursor string, limit int) ([]rewards.Reward, string, error) {
		return r.service.Rewards(r.ctx, r.caller, r.ids[0], cursor, limit)
	})
}

func postClaim(r *request) error {
	requestID, err := r.optionalID()
	if err != nil {
		return err
	}
	reward, err := r.service.Claim(r.ctx, r.caller, r.ids[0], string(r.ids[1]), requestID)
	return r.sendValue(describeReward(reward), err)
}
